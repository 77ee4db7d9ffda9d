/* Every step on the GPU, with nearly all of the FP64 units' time spent on the steps themselves. */
#include "mandelbrot/common/device.cuh"
#include "mandelbrot/common/leap.cuh"

enum {
    OPENING_STEPS = 8,
    SHORT_LEAP = 16,
    LONG_LEAP = 128,
    /* A long leap wastes too much on an orbit younger than this. */
    LONG_LEAPS_FROM = OPENING_STEPS + LONG_LEAP,
    LONGEST_SPAN = 4,
};

static __device__ __forceinline__ int leaping_count(double x, double y, int iterations) {
    struct orbit orbit = {x, y, 0, 0, 0};
    if (!orbit_open<OPENING_STEPS>(&orbit))
        return min(orbit.count, iterations);
    if (orbit_can_leap(&orbit) &&
        orbit_leap_until<SHORT_LEAP>(&orbit, min(iterations, LONG_LEAPS_FROM))) {
        orbit_leap_until<LONG_LEAP>(&orbit, iterations);
        orbit_leap_until<SHORT_LEAP>(&orbit, iterations);
    }
    orbit_follow(&orbit, iterations);
    return min(orbit.count, iterations);
}

__global__ void mandelbrot_tuned(struct image image, int span) {
    unsigned row = thread_row();
    if (row >= image.height)
        return;
    double y = row_y(&image, row);
    unsigned column = blockIdx.x * span * blockDim.x + threadIdx.x;
    for (int i = 0; i < span && column < image.width; i++, column += blockDim.x)
        image_set(&image, column, row,
                  leaping_count(column_x(&image, column), y, image.iterations));
}

static void launch(struct image image, dim3 block) {
    int span = device_span(&image, LONGEST_SPAN);
    mandelbrot_tuned<<<device_grid(&image, block, span), block>>>(image, span);
}

static void run(struct kernel_result *result) {
    struct device_variant variant = {dim3(8, 16), STEP_FLOPS_THREE_INSTRUCTIONS, launch};
    device_run(&variant, result);
}

const struct kernel_program kernel_program = {
    .summary = "The Mandelbrot set on the GPU, tuned but taking every step.",
    .options = {IMAGE_OPTIONS, BLOCK_OPTIONS},
    .run = run,
    .check = gpu_require,
};
