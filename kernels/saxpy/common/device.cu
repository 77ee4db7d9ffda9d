#include "saxpy/common/device.cuh"

#include <limits.h>

#define DEFAULT_THREADS 256
/* Events resolve about a microsecond, and the first launch of a batch waits several more. */
#define MIN_LAUNCHES 8

unsigned saxpy_blocks(size_t items, unsigned threads) {
    size_t blocks = divide_up(items, threads);
    if (blocks > INT_MAX)
        kernel_fail(KERNEL_EXIT_USAGE, "--block: blocks of %u threads are too small for this size",
                    threads);
    return (unsigned)blocks;
}

static struct vectors allocate_on_device(size_t size) {
    struct vectors vectors = {(float *)gpu_allocate(size * sizeof(float), "x"),
                              (float *)gpu_allocate(size * sizeof(float), "y"), size};
    return vectors;
}

static void free_on_device(struct vectors vectors) {
    CUDA_CHECK(cudaFree(vectors.x));
    CUDA_CHECK(cudaFree(vectors.y));
}

/* Repeats the problem through the pool from front to back, which leaves only the back cached. */
__global__ void saxpy_fill_pool(struct vectors pool, struct vectors source) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < pool.size) {
        pool.x[i] = source.x[i % source.size];
        pool.y[i] = source.y[i % source.size];
    }
}

/* Seconds for one pass over data that is not in the cache. May overwrite `device.y`. */
static double time_cold_passes(saxpy_launch_fn *launch, struct vectors device, unsigned threads) {
    struct rotation rotation = saxpy_plan_rotation(device.size, gpu_beyond_cache());
    struct vectors pool = device;
    if (rotation.copies > 1) {
        pool = allocate_on_device(rotation.stride * rotation.copies);
        saxpy_fill_pool<<<saxpy_blocks(pool.size, DEFAULT_THREADS), DEFAULT_THREADS>>>(pool,
                                                                                       device);
        gpu_check_launch();
    }

    size_t passes = rotation.passes > MIN_LAUNCHES ? rotation.passes : MIN_LAUNCHES;
    struct gpu_timer timer = gpu_timer_start();
    for (size_t pass = 0; pass < passes; pass++) {
        launch(saxpy_rotate(pool, rotation, pass), threads);
        gpu_check_launch();
    }
    double seconds = gpu_timer_stop(timer);
    if (rotation.copies > 1)
        free_on_device(pool);
    return seconds / (double)passes;
}

void saxpy_run_on_device(saxpy_launch_fn *launch, struct kernel_result *result) {
    double mark = kernel_clock();
    gpu_start();
    dim3 block = gpu_block(dim3(DEFAULT_THREADS));
    unsigned threads = block.x * block.y;
    size_t bytes = saxpy_size * sizeof(float);
    struct vectors host = saxpy_allocate(saxpy_size);
    struct vectors device = allocate_on_device(saxpy_size);
    saxpy_fill(host, 0, host.size);
    result->setup_s = kernel_lap(&mark);

    CUDA_CHECK(cudaMemcpy(device.x, host.x, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(device.y, host.y, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaDeviceSynchronize());
    result->h2d_s = kernel_lap(&mark);

    /* This pass gives the answer, and loads the kernel's code ahead of the timed ones. */
    launch(device, threads);
    gpu_check_launch();
    CUDA_CHECK(cudaDeviceSynchronize());

    mark = kernel_clock();
    CUDA_CHECK(cudaMemcpy(host.y, device.y, bytes, cudaMemcpyDeviceToHost));
    result->d2h_s = kernel_lap(&mark);

    result->kernel_s = time_cold_passes(launch, device, threads);
    result->excluded_s = kernel_lap(&mark);
    free_on_device(device);
    saxpy_finish(host, result);
}
