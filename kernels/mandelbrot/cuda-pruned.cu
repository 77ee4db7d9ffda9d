/* The same image on the GPU by the exact shortcuts: interior tests, cycles and mirrored rows. */
#include "mandelbrot/common/device.cuh"
#include "mandelbrot/common/leap.cuh"

enum {
    OPENING_STEPS = 8,
    /* Cycles are looked for between leaps, so leaps are multiples of the commonest periods. */
    SHORT_LEAP = 12,
    LONG_LEAP = 60,
    LONG_LEAPS_FROM = OPENING_STEPS + LONG_LEAP,
    LONGEST_SPAN = 8,
};

static __device__ __forceinline__ bool in_cardioid_or_bulb(double x, double y) {
    double from_cusp = x - 0.25;
    double q = squared_modulus(from_cusp, y);
    return fma(q, q + from_cusp, INTERIOR_MARGIN) <= 0.25 * y * y ||
           squared_modulus(x + 1.0, y) <= 0.0625 - INTERIOR_MARGIN;
}

/* Leaps until the orbit is about to escape, runs out of steps, or repeats; true if it repeats.
 * Brent's method: the gap between remembered points grows, so any period fits in one. */
static __device__ __forceinline__ bool leap_to_cycle(struct orbit *orbit, int iterations) {
    struct orbit earlier = *orbit;
#pragma unroll 1
    while (orbit->count <= iterations - LONG_LEAP && orbit_leap<LONG_LEAP>(orbit)) {
        if (orbit->a == earlier.a && orbit->b == earlier.b)
            return true;
        if (orbit->count - earlier.count > earlier.count / 4)
            earlier = *orbit;
    }
    return false;
}

static __device__ __forceinline__ int pruned_count(double x, double y, int iterations) {
    struct orbit orbit = {x, y, 0, 0, 0};
    if (!orbit_open<OPENING_STEPS>(&orbit))
        return min(orbit.count, iterations);
    if (in_cardioid_or_bulb(x, y))
        return iterations;
    if (orbit_can_leap(&orbit) &&
        orbit_leap_until<SHORT_LEAP>(&orbit, min(iterations, LONG_LEAPS_FROM))) {
        if (leap_to_cycle(&orbit, iterations))
            return iterations;
        orbit_leap_until<SHORT_LEAP>(&orbit, iterations);
    }
    orbit_follow(&orbit, iterations);
    return min(orbit.count, iterations);
}

__global__ void mandelbrot_pruned(struct image image, int span) {
    unsigned row = thread_row();
    if (row >= image.height)
        return;
    unsigned twin = mirror_row(&image, row);
    if (twin < row)
        return;
    double y = row_y(&image, row);
    unsigned column = blockIdx.x * span * blockDim.x + threadIdx.x;
    for (int i = 0; i < span && column < image.width; i++, column += blockDim.x) {
        int count = pruned_count(column_x(&image, column), y, image.iterations);
        image_set(&image, column, row, count);
        if (twin != row)
            image_set(&image, column, twin, count);
    }
}

static void launch(struct image image, dim3 block, const struct kernel_options *) {
    int span = device_span(&image, LONGEST_SPAN);
    mandelbrot_pruned<<<device_grid(&image, block, span), block>>>(image, span);
}

static void run(const struct kernel_options *options, struct kernel_result *result) {
    struct device_variant variant = {dim3(8, 16), STEP_FLOPS_NONE, launch};
    device_run(&variant, options, result);
}

const struct kernel_program kernel_program = {
    .summary = "The Mandelbrot set on the GPU, skipping steps that cannot matter.",
    .uses = USES_IMAGE | USES_BLOCK,
    .run = run,
    .check = gpu_require,
};
