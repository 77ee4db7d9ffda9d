/* The GPU's FP64 limit: nothing but independent FMAs. Tensor cores are not counted. */
#include "common/gpu.cuh"
#include "peak/common/trials.h"

enum { CHAINS = 8, STEPS = 4096, THREADS = 256, BLOCKS_PER_MULTIPROCESSOR = 64 };

struct setup {
    unsigned blocks;
    double *sums; /* one a thread, so that the compiler keeps the work */
};

__global__ void peak_fma(double *sums, double factor) {
    double chains[CHAINS];
    for (int chain = 0; chain < CHAINS; chain++)
        chains[chain] = threadIdx.x + chain;
#pragma unroll 32
    for (int taken = 0; taken < STEPS; taken++)
        for (int chain = 0; chain < CHAINS; chain++)
            chains[chain] = fma(chains[chain], factor, 1.0);

    double sum = 0;
    for (int chain = 0; chain < CHAINS; chain++)
        sum += chains[chain];
    sums[blockIdx.x * THREADS + threadIdx.x] = sum;
}

static struct trial time_chains(int, const void *context) {
    const struct setup *setup = (const struct setup *)context;
    struct gpu_timer timer = gpu_timer_start();
    peak_fma<<<setup->blocks, THREADS>>>(setup->sums, 0.999999);
    gpu_check_launch();
    struct trial trial = {(uint64_t)setup->blocks * THREADS * CHAINS * STEPS * 2,
                          gpu_timer_stop(timer)};
    return trial;
}

static void run(struct kernel_result *result) {
    gpu_start();
    struct setup setup;
    setup.blocks = gpu_attribute(cudaDevAttrMultiProcessorCount) * BLOCKS_PER_MULTIPROCESSOR;
    setup.sums = (double *)gpu_allocate(sizeof(double) * setup.blocks * THREADS, "the sums");
    struct trial best = best_trial(time_chains, 1, &setup);
    result->flops = best.work;
    result->kernel_s = best.seconds;
    CUDA_CHECK(cudaFree(setup.sums));
}

const struct kernel_program kernel_program = {
    .summary = "The GPU's highest FP64 rate, counting an FMA as two flops.",
    .run = run,
    .check = gpu_require,
};
