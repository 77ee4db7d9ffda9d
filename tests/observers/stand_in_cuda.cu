// Usage: stand_in_cuda SCENE, which main lists
//
// Plays the CUDA driver and CUPTI for the real tracer, so that it can be tested without a card. The
// functions here come before the library's, since the program exports them.
#include <cstdlib>
#include <cstring>
#include <cupti.h>
#include <dlfcn.h>
#include <nvtx3/nvToolsExt.h>
#include <string>
#include <unistd.h>
#include <vector>

namespace {

constexpr uint64_t MILLISECOND = 1000000, EPOCH = 1000 * MILLISECOND;

// A record is longer than any that the tracer knows, as in a later CUPTI.
union Record {
    CUpti_ActivityKernel4 kernel;
    CUpti_ActivityMemcpy copy;
    char bytes[512];
};

std::string scene;
CUpti_BuffersCallbackRequestFunc request;
CUpti_BuffersCallbackCompleteFunc complete;
uint8_t *buffer;
size_t room, filled;
CUpti_CallbackFunc on_call;
uint32_t calls;

// Tells the tracer of a call into the driver, and gives its number.
uint32_t call(CUpti_CallbackId id, const void *arguments = nullptr) {
    CUpti_CallbackData data = {};
    data.callbackSite = CUPTI_API_ENTER;
    data.correlationId = ++calls;
    data.functionParams = arguments;
    on_call(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
    return calls;
}

void hand_over() {
    if (buffer)
        complete(nullptr, 0, buffer, room, filled);
    buffer = nullptr;
    filled = 0;
}

Record *new_record() {
    size_t most_records;
    if (buffer && filled + sizeof(Record) > room)
        hand_over();
    if (!buffer)
        request(&buffer, &room, &most_records);
    filled += sizeof(Record);
    return static_cast<Record *>(memset(buffer + filled - sizeof(Record), 0, sizeof(Record)));
}

void launch(const char *symbol, uint64_t start_ns, uint64_t end_ns) {
    CUpti_ActivityKernel4 &kernel = new_record()->kernel;
    kernel.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
    kernel.name = symbol;
    kernel.correlationId = call(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel);
    kernel.start = EPOCH + start_ns;
    kernel.end = end_ns ? EPOCH + end_ns : 0;
}

void copy(uint8_t direction, uint64_t bytes, uint64_t start_ms, uint64_t end_ms) {
    CUpti_ActivityMemcpy &copy = new_record()->copy;
    copy.kind = CUPTI_ACTIVITY_KIND_MEMCPY;
    copy.copyKind = direction;
    copy.bytes = bytes;
    copy.correlationId = call(CUPTI_DRIVER_TRACE_CBID_cuMemcpy);
    copy.start = EPOCH + start_ms * MILLISECOND;
    copy.end = EPOCH + end_ms * MILLISECOND;
}

// Kernels cover 10 ms, though they add up to 13 and come out of order.
void plain_work() {
    copy(CUPTI_ACTIVITY_MEMCPY_KIND_HTOD, 5000000001, 0, 2);
    launch("_Z5scaleIfEvPT_i", 6 * MILLISECOND, 10 * MILLISECOND);
    launch("f", 2 * MILLISECOND, 9 * MILLISECOND);
    launch("_Z5scaleIfEvPT_i", 20 * MILLISECOND, 22 * MILLISECOND);
    copy(CUPTI_ACTIVITY_MEMCPY_KIND_DTOD, 999, 22, 23);
    copy(CUPTI_ACTIVITY_MEMCPY_KIND_DTOH, 4096, 23, 26);
}

// Of the work before the timed part, some is handed over before it and some after.
template <typename Begin, typename End> void marked_work(Begin begin, End end) {
    launch("autotune", 30 * MILLISECOND, 60 * MILLISECOND);
    hand_over();
    copy(CUPTI_ACTIVITY_MEMCPY_KIND_HTOD, 7, 60, 61);
    launch("warm_up", 61 * MILLISECOND, 90 * MILLISECOND);
    begin();
    plain_work();
    end();
    launch("verify", 90 * MILLISECOND, 95 * MILLISECOND);
}

void start_profiler() {
    call(CUPTI_DRIVER_TRACE_CBID_cuProfilerStart);
}

void stop_profiler() {
    call(CUPTI_DRIVER_TRACE_CBID_cuProfilerStop);
}

void pushed_range() {
    nvtxRangePushA("timed, almost");
    marked_work([] { nvtxRangePushA("timed"), nvtxRangePushW(L"inner"), nvtxRangePop(); },
                nvtxRangePop);
    launch("verify", 95 * MILLISECOND, 99 * MILLISECOND);
    nvtxRangePop();
}

void started_range() {
    nvtxRangeId_t id;
    marked_work([&] { id = nvtxRangeStartW(L"timed"); }, [&] { nvtxRangeEnd(id); });
}

// The default domain's range ends first, and is not the one that is wanted.
void range_in_domain() {
    nvtxDomainHandle_t domain = nvtxDomainCreateA("solver");
    nvtxEventAttributes_t range = {};
    range.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    range.message.registered = nvtxDomainRegisterStringA(domain, "timed");
    nvtxRangePushA("set-up");
    marked_work([&] { nvtxDomainRangePushEx(domain, &range), nvtxRangePop(); },
                [&] { nvtxDomainRangePop(domain); });
}

// 12 ms in tiny kernels, and after them the record of 5 ms that ran first.
void many_launches() {
    for (uint64_t i = 0; i < 1200000; i++)
        launch("tiny", 6 * MILLISECOND + 20 * i, 6 * MILLISECOND + 20 * i + 10);
    launch("early", 1, 5 * MILLISECOND + 1);
}

} // namespace

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *, CUpti_CallbackFunc callback, void *) {
    on_call = callback;
    return scene == "busy" ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED : CUPTI_SUCCESS;
}

CUptiResult cuptiEnableDomain(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain) {
    return scene == "no-calls" ? CUPTI_ERROR_NOT_SUPPORTED : CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc on_request,
                                           CUpti_BuffersCallbackCompleteFunc on_complete) {
    request = on_request;
    complete = on_complete;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
    return kind == CUPTI_ACTIVITY_KIND_KERNEL ? CUPTI_ERROR_NOT_COMPATIBLE : CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *records, size_t size, CUpti_Activity **record) {
    uint8_t *next = *record ? reinterpret_cast<uint8_t *>(*record) + sizeof(Record) : records;
    *record = reinterpret_cast<CUpti_Activity *>(next);
    return next < records + size ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext, uint32_t, size_t *dropped) {
    *dropped = scene == "dropped";
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t) {
    hand_over();
    return CUPTI_SUCCESS;
}

int main(int argc, char **argv) {
    scene = argc > 1 ? argv[1] : "";
    usleep(50000); // The work that is made up below must fit into the process's time.
    const char *injection = getenv("CUDA_INJECTION64_PATH");
    void *tracer = injection ? dlopen(injection, RTLD_NOW) : nullptr;
    if (tracer)
        reinterpret_cast<int (*)()>(dlsym(tracer, "InitializeInjection"))();
    if (!request)
        return 0;
    if (scene == "many")
        many_launches();
    else if (scene == "profiled")
        marked_work(start_profiler, stop_profiler);
    else if (scene == "pushed")
        pushed_range();
    else if (scene == "started")
        started_range();
    else if (scene == "domain")
        range_in_domain();
    else
        plain_work();
    if (scene == "stop-only")
        stop_profiler();
    cuGraphInstantiateWithFlags_params graph = {};
    graph.flags = scene == "device-graph" ? CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH : 0;
    call(CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithFlags, &graph);
    if (scene == "unfinished")
        launch("f", 30 * MILLISECOND, 0);
    if (scene == "abrupt")
        _exit(0);
}
