/* Every step on the GPU, in floats. The kernels are in common/tuned.cuh. */
#define SINGLE_PRECISION
#include "mandelbrot/common/precision.h"
#include "mandelbrot/common/tuned.cuh"

static void run(struct kernel_result *result) {
    require_floats_to_resolve();
    struct device_variant variant = {dim3(8, 16), STEP_FLOPS_FOUR_INSTRUCTIONS, tuned_launch,
                                     tuned_prepare};
    device_run(&variant, result);
}

const struct kernel_program kernel_program = {
    .summary = "The Mandelbrot set on the GPU in single precision, taking every step.",
    .options = {IMAGE_OPTIONS, BLOCK_OPTIONS},
    .run = run,
    .check = gpu_require,
};
