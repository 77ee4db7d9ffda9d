/* Every step on the GPU, in doubles. The kernels are in common/tuned.cuh and row_queue.cuh. */
#include "mandelbrot/common/row_queue.cuh"

static void run(struct kernel_result *result) {
    struct device_variant variant = {dim3(8, 16), STEP_FLOPS_THREE_INSTRUCTIONS, queue_launch,
                                     queue_prepare};
    device_run(&variant, result);
}

const struct kernel_program kernel_program = {
    .summary = "The Mandelbrot set on the GPU, tuned but taking every step.",
    .options = {IMAGE_OPTIONS, BLOCK_OPTIONS},
    .run = run,
    .check = gpu_require,
};
