#include "common/gpu.cuh"

#include "common/memory.h"
#include "common/parse.h"

#include <stdlib.h>

void gpu_check_status(cudaError_t status, const char *action) {
    if (status != cudaSuccess)
        kernel_fail(KERNEL_EXIT_FAILED, "%s: %s", action, cudaGetErrorString(status));
}

/* The card's compute capability, as CUDA_ARCH writes it. */
static int gpu_arch(void) {
    return 10 * gpu_attribute(cudaDevAttrComputeCapabilityMajor) +
           gpu_attribute(cudaDevAttrComputeCapabilityMinor);
}

void gpu_check_launch(void) {
    cudaError_t status = cudaGetLastError();
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion)
        kernel_fail(KERNEL_EXIT_CANNOT_RUN,
                    "not built for this GPU: run make on this machine, or with CUDA_ARCH=%d",
                    gpu_arch());
    gpu_check_status(status, "kernel launch");
}

void gpu_require(void) {
    /* These programs use one stream, and every further work queue slows context creation. */
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);

    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        kernel_fail(KERNEL_EXIT_CANNOT_RUN, "no NVIDIA driver is installed");
    int devices = 0;
    cudaError_t status = cudaGetDeviceCount(&devices);
    if (status == cudaErrorInsufficientDriver)
        kernel_fail(KERNEL_EXIT_CANNOT_RUN,
                    "the driver runs CUDA %d, and this was built with CUDA %d: update the driver, "
                    "or run make with NVCC= naming the nvcc of CUDA %d",
                    driver / 1000, CUDART_VERSION / 1000, driver / 1000);
    if (status != cudaSuccess)
        kernel_fail(KERNEL_EXIT_CANNOT_RUN, "no usable GPU: %s", cudaGetErrorString(status));
    if (devices == 0)
        kernel_fail(KERNEL_EXIT_CANNOT_RUN, "no GPU was found");
    if (gpu_arch() < OLDEST_CUDA_ARCH)
        kernel_fail(KERNEL_EXIT_CANNOT_RUN,
                    "CUDA %d cannot build for this GPU (compute capability %d.%d): "
                    "run make with NVCC= naming the nvcc of an older CUDA",
                    CUDART_VERSION / 1000, gpu_arch() / 10, gpu_arch() % 10);
}

void gpu_start(void) {
    gpu_require();
    CUDA_CHECK(cudaSetDevice(0));
    CUDA_CHECK(cudaFree(NULL));
}

int gpu_attribute(cudaDeviceAttr attribute) {
    int value = 0;
    CUDA_CHECK(cudaDeviceGetAttribute(&value, attribute, 0));
    return value;
}

size_t gpu_resident_threads(void) {
    return (size_t)gpu_attribute(cudaDevAttrMultiProcessorCount) *
           gpu_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
}

size_t gpu_beyond_cache(void) {
    return CACHE_MULTIPLE * (size_t)gpu_attribute(cudaDevAttrL2CacheSize);
}

void *gpu_allocate(size_t bytes, const char *what) {
    void *memory = NULL;
    cudaError_t status = cudaMalloc(&memory, bytes);
    if (status != cudaSuccess)
        kernel_fail(KERNEL_EXIT_FAILED, "cannot get %.1f MiB of GPU memory for %s: %s",
                    (double)bytes / (1 << 20), what, cudaGetErrorString(status));
    return memory;
}

static struct extent wanted_block, wanted_grid;

static struct extent parse_launch_shape(const char *name, const char *text) {
    struct extent shape = parse_extent(name, text);
    return {shape.x, shape.y > 0 ? shape.y : 1};
}

static void set_block(const char *name, const char *text) {
    wanted_block = parse_launch_shape(name, text);
}

static void set_grid(const char *name, const char *text) {
    wanted_grid = parse_launch_shape(name, text);
}

const struct kernel_option BLOCK_OPTIONS[] = {
    {.name = "--block",
     .parse = set_block,
     .placeholder = "XxY",
     .help = "threads in a block; N means Nx1"},
    {},
};

const struct kernel_option GRID_OPTIONS[] = {
    {.name = "--grid",
     .parse = set_grid,
     .placeholder = "XxY",
     .fallback = "32x16",
     .help = "blocks in the grid; N means Nx1"},
    {},
};

dim3 gpu_block(dim3 fallback) {
    struct extent block = wanted_block;
    if (block.x == 0)
        return fallback;
    long long threads = (long long)block.x * block.y;
    int limit = gpu_attribute(cudaDevAttrMaxThreadsPerBlock);
    if (threads > limit)
        kernel_fail(KERNEL_EXIT_USAGE,
                    "--block: %dx%d is %lld threads, but this GPU allows at most %d in a block",
                    block.x, block.y, threads, limit);
    return dim3(block.x, block.y);
}

dim3 gpu_grid(void) {
    struct extent grid = wanted_grid;
    int max_x = gpu_attribute(cudaDevAttrMaxGridDimX);
    int max_y = gpu_attribute(cudaDevAttrMaxGridDimY);
    if (grid.x > max_x || grid.y > max_y)
        kernel_fail(KERNEL_EXIT_USAGE, "--grid: %dx%d is beyond this GPU's largest grid, %dx%d",
                    grid.x, grid.y, max_x, max_y);
    return dim3(grid.x, grid.y);
}

struct gpu_timer gpu_timer_start(void) {
    struct gpu_timer timer;
    CUDA_CHECK(cudaEventCreate(&timer.start));
    CUDA_CHECK(cudaEventCreate(&timer.stop));
    CUDA_CHECK(cudaEventRecord(timer.start));
    return timer;
}

double gpu_timer_stop(struct gpu_timer timer) {
    float milliseconds = 0;
    CUDA_CHECK(cudaEventRecord(timer.stop));
    CUDA_CHECK(cudaEventSynchronize(timer.stop));
    CUDA_CHECK(cudaEventElapsedTime(&milliseconds, timer.start, timer.stop));
    CUDA_CHECK(cudaEventDestroy(timer.start));
    CUDA_CHECK(cudaEventDestroy(timer.stop));
    return milliseconds * 1e-3;
}
