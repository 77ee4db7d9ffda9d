/* The GPU's memory limit, in 16-byte accesses over arrays that outgrow its cache. */
#include "common/gpu.cuh"
#include "peak/common/trials.h"

enum { THREADS = 256, LAUNCHES = 4 };

/* Long launches hide the ramp at each end of one. */
#define ARRAY_BYTES ((size_t)1 << 30)

struct setup {
    float4 *x, *y;
    unsigned blocks;
};

DEVICE size_t thread_index(void) {
    return (size_t)blockIdx.x * THREADS + threadIdx.x;
}

DEVICE float4 added(float4 a, float4 b) {
    return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

DEVICE float4 negated(float4 a) {
    return make_float4(-a.x, -a.y, -a.z, -a.w);
}

__global__ void peak_fill(float4 *x, float4 *y) {
    size_t i = thread_index();
    float value = (float)(i % 1021);
    x[i] = y[i] = make_float4(value, value + 1, value + 2, value + 3);
}

__global__ void peak_traffic(enum traffic traffic, float4 *__restrict__ x, float4 *__restrict__ y) {
    size_t i = thread_index();
    float4 from = x[i];
    float4 to = y[i];
    float4 sum = added(from, to);
    if (traffic == TRAFFIC_SCALE) {
        x[i] = negated(from);
        y[i] = negated(to);
    } else if (traffic == TRAFFIC_UPDATE || isnan(sum.x + sum.y + sum.z + sum.w)) {
        /* No sum is NaN, but the compiler cannot know, so TRAFFIC_READ keeps its loads. */
        y[i] = sum;
    }
}

static struct trial time_traffic(int pattern, const void *context) {
    const struct setup *setup = (const struct setup *)context;
    enum traffic traffic = (enum traffic)pattern;
    struct gpu_timer timer = gpu_timer_start();
    for (int launch = 0; launch < LAUNCHES; launch++) {
        peak_traffic<<<setup->blocks, THREADS>>>(traffic, setup->x, setup->y);
        gpu_check_launch();
    }
    size_t array_bytes = sizeof(float4) * setup->blocks * THREADS;
    struct trial trial = {LAUNCHES * traffic_bytes(traffic, array_bytes), gpu_timer_stop(timer)};
    return trial;
}

static size_t choose_array_bytes(void) {
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    CUDA_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
    size_t bytes = free_bytes / 4 < ARRAY_BYTES ? free_bytes / 4 : ARRAY_BYTES;
    return 2 * bytes > gpu_beyond_cache() ? bytes : gpu_beyond_cache() / 2;
}

static void run(struct kernel_result *result) {
    gpu_start();
    struct setup setup;
    setup.blocks = (unsigned)divide_up(choose_array_bytes(), sizeof(float4) * THREADS);
    size_t bytes = sizeof(float4) * setup.blocks * THREADS;
    setup.x = (float4 *)gpu_allocate(bytes, "x");
    setup.y = (float4 *)gpu_allocate(bytes, "y");
    peak_fill<<<setup.blocks, THREADS>>>(setup.x, setup.y);
    gpu_check_launch();

    struct trial best = best_trial(time_traffic, TRAFFIC_COUNT, &setup);
    result->bytes = best.work;
    result->kernel_s = best.seconds;
    CUDA_CHECK(cudaFree(setup.x));
    CUDA_CHECK(cudaFree(setup.y));
}

const struct kernel_program kernel_program = {
    .summary = "The GPU's highest memory bandwidth, counting bytes read and written.",
    .run = run,
    .check = gpu_require,
};
