/* Four elements a GPU thread: 16-byte accesses keep enough bytes in flight to fill the bus. */
#include "saxpy/common/device.cuh"

__global__ void saxpy_tuned(const float *__restrict__ x, float *__restrict__ y, size_t size) {
    size_t first = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * 4;
    if (first + 4 <= size) {
        float4 from = *(const float4 *)(x + first);
        float4 to = *(const float4 *)(y + first);
        *(float4 *)(y + first) =
            make_float4(fmaf(SAXPY_A, from.x, to.x), fmaf(SAXPY_A, from.y, to.y),
                        fmaf(SAXPY_A, from.z, to.z), fmaf(SAXPY_A, from.w, to.w));
        return;
    }
    for (size_t i = first; i < size; i++)
        y[i] = fmaf(SAXPY_A, x[i], y[i]);
}

static void launch(struct vectors vectors, unsigned threads) {
    unsigned blocks = saxpy_blocks(divide_up(vectors.size, 4), threads);
    saxpy_tuned<<<blocks, threads>>>(vectors.x, vectors.y, vectors.size);
}

static void run(struct kernel_result *result) {
    saxpy_run_on_device(launch, result);
}

const struct kernel_program kernel_program = {
    .summary = "y = a x + y on floats, four elements a GPU thread.",
    .options = {SAXPY_OPTIONS, BLOCK_OPTIONS},
    .run = run,
    .check = gpu_require,
};
