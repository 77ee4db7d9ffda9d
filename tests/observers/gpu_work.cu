// Usage: gpu_work copies|streams|graph|reset|unfinished|abrupt|steady|profiled|ranged|device-graph
//
// CUDA programs whose launches, bytes and kernel time are known.
#include <cstdint>
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>
#include <string>
#include <unistd.h>
#include <vector>

namespace {

constexpr uint64_t MILLISECOND = 1000000;

__device__ uint64_t now_ns() {
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

} // namespace

template <int milliseconds> __global__ void hold() {
    for (uint64_t end = now_ns() + milliseconds * MILLISECOND; now_ns() < end;)
        continue;
}

// 3,000,000 bytes in, 50 ms in three launches, and 1,000,001 bytes out.
static void copies() {
    std::vector<char> host(3000000);
    char *device = nullptr;
    cudaMalloc(&device, host.size());
    cudaMemcpy(device, host.data(), host.size(), cudaMemcpyHostToDevice);
    hold<5><<<1, 1>>>();
    hold<40><<<1, 1>>>();
    hold<5><<<1, 1>>>();
    cudaMemcpy(host.data(), device, 1000001, cudaMemcpyDeviceToHost);
}

// Four launches of 40 ms side by side.
static void streams() {
    cudaStream_t streams[4];
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    for (cudaStream_t stream : streams)
        hold<40><<<1, 1, 0, stream>>>();
}

// Ten launches of 5 ms.
static void graph() {
    cudaStream_t stream;
    cudaGraph_t captured;
    cudaGraphExec_t runnable;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    hold<5><<<1, 1, 0, stream>>>();
    hold<5><<<1, 1, 0, stream>>>();
    cudaStreamEndCapture(stream, &captured);
    cudaGraphInstantiateWithFlags(&runnable, captured, 0);
    for (int i = 0; i < 5; i++)
        cudaGraphLaunch(runnable, stream);
}

// 100 ms in 13 launches are marked. The warm-up is still running when the mark opens.
template <typename Begin, typename End> static void marked(Begin begin, End end) {
    copies();
    hold<40><<<1, 1>>>();
    begin();
    copies();
    graph();
    end();
    hold<40><<<1, 1>>>();
}

__global__ void launch_graph(cudaGraphExec_t child) {
    cudaGraphLaunch(child, cudaStreamGraphTailLaunch);
}

template <typename Launch>
static cudaGraphExec_t graph_for_device(cudaStream_t stream, Launch launch) {
    cudaGraph_t captured;
    cudaGraphExec_t runnable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    launch();
    cudaStreamEndCapture(stream, &captured);
    cudaGraphInstantiateWithFlags(&runnable, captured, cudaGraphInstantiateFlagDeviceLaunch);
    cudaGraphUpload(runnable, stream);
    return runnable;
}

// A kernel launches a graph of 40 ms.
static void device_graph() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    auto child = graph_for_device(stream, [&] { hold<40><<<1, 1, 0, stream>>>(); });
    cudaGraphLaunch(graph_for_device(stream, [&] { launch_graph<<<1, 1, 0, stream>>>(child); }),
                    stream);
}

int main(int argc, char **argv) {
    std::string name = argc > 1 ? argv[1] : "";
    if (name == "streams")
        streams();
    else if (name == "graph")
        graph();
    else if (name == "profiled")
        marked(cudaProfilerStart, cudaProfilerStop);
    else if (name == "ranged")
        marked([] { nvtxRangePushA("timed"); }, nvtxRangePop);
    else if (name == "device-graph")
        device_graph();
    else if (name == "steady")
        hold<10000><<<1024, 64>>>();
    else if (name != "unfinished")
        copies();
    if (cudaDeviceSynchronize() != cudaSuccess)
        return 1;
    if (name == "unfinished")
        hold<2000><<<1, 1>>>();
    if (name == "reset")
        cudaDeviceReset();
    if (name == "abrupt")
        _exit(0);
}
