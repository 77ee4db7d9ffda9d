/* What the CUDA Mandelbrot variants share: the run around the kernel, and the grid. */
#ifndef KERNELS_MANDELBROT_DEVICE_CUH
#define KERNELS_MANDELBROT_DEVICE_CUH

#include "common/gpu.cuh"
#include "mandelbrot/common/workload.h"

struct device_variant {
    dim3 default_block;
    enum step_flops step_flops;
    /* Queues everything that fills `image`, whose counts are in device memory. */
    void (*launch)(struct image image, dim3 block);
    /* Allocates and plans for `launch`, outside the timed region. May be NULL. */
    void (*prepare)(const struct image *image, dim3 block);
};

/* A whole run of a CUDA variant. */
void device_run(const struct device_variant *variant, struct kernel_result *result);

/* A grid that gives each row a thread for every `span` columns. A grid is at most 65,535 blocks
 * tall, so further rows of blocks go into its z dimension; block_row() undoes that. */
dim3 device_grid(const struct image *image, dim3 block, int span);

/* How many pixels a thread should take, up to `longest`. Several spread the cost of starting a
 * block, but enough blocks must be left to fill the GPU `waves` times over. */
int device_span(const struct image *image, int longest, int waves);

DEVICE unsigned block_row(void) {
    return blockIdx.z * gridDim.y + blockIdx.y;
}

DEVICE unsigned thread_row(void) {
    return block_row() * blockDim.y + threadIdx.y;
}

#endif
