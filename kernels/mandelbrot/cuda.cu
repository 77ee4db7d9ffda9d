/* The plain loop on the GPU, one thread a pixel. */
#include "mandelbrot/common/device.cuh"
#include "mandelbrot/common/orbit.h"

__global__ void mandelbrot_plain(struct image image) {
    unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned row = thread_row();
    if (column >= image.width || row >= image.height)
        return;
    int count = escape_count(column_x(&image, column), row_y(&image, row), image.iterations);
    image_set(&image, column, row, count);
}

static void launch(struct image image, dim3 block) {
    mandelbrot_plain<<<device_grid(&image, block, 1), block>>>(image);
}

static void run(struct kernel_result *result) {
    struct device_variant variant = {dim3(16, 16), STEP_FLOPS_FOUR_INSTRUCTIONS, launch};
    device_run(&variant, result);
}

const struct kernel_program kernel_program = {
    .summary = "The Mandelbrot set by the plain loop, one GPU thread a pixel.",
    .options = {IMAGE_OPTIONS, BLOCK_OPTIONS},
    .run = run,
    .check = gpu_require,
};
