/* One GPU thread an element. */
#include "saxpy/common/device.cuh"

__global__ void saxpy_plain(struct vectors vectors) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < vectors.size)
        vectors.y[i] = fmaf(SAXPY_A, vectors.x[i], vectors.y[i]);
}

static void launch(struct vectors vectors, unsigned threads) {
    saxpy_plain<<<saxpy_blocks(vectors.size, threads), threads>>>(vectors);
}

static void run(struct kernel_result *result) {
    saxpy_run_on_device(launch, result);
}

const struct kernel_program kernel_program = {
    .summary = "y = a x + y on floats, one GPU thread an element.",
    .options = {SAXPY_OPTIONS, BLOCK_OPTIONS},
    .run = run,
    .check = gpu_require,
};
