/* The plain loop on a grid of fixed size, whose threads stride over the image. */
#include "mandelbrot/common/device.cuh"
#include "mandelbrot/common/orbit.h"

__global__ void mandelbrot_stride(struct image image) {
    size_t first_column = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t column_stride = (size_t)gridDim.x * blockDim.x;
    for (unsigned row = thread_row(); row < image.height; row += gridDim.y * blockDim.y) {
        double y = row_y(&image, row);
        for (size_t column = first_column; column < image.width; column += column_stride) {
            int count = escape_count(column_x(&image, (int)column), y, image.iterations);
            image_set(&image, (int)column, row, count);
        }
    }
}

static void launch(struct image image, dim3 block) {
    mandelbrot_stride<<<gpu_grid(), block>>>(image);
}

static void run(struct kernel_result *result) {
    struct device_variant variant = {dim3(32, 8), STEP_FLOPS_FOUR_INSTRUCTIONS, launch};
    device_run(&variant, result);
}

const struct kernel_program kernel_program = {
    .summary = "The Mandelbrot set on a fixed GPU grid, many pixels a thread.",
    .options = {IMAGE_OPTIONS, BLOCK_OPTIONS, GRID_OPTIONS},
    .run = run,
    .check = gpu_require,
};
