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
    /* The rows of one block, whose list has to fit in shared memory. */
    TALLEST_BAND = 1024,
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

/* A row to compute, and the row that mirrors it or else itself. */
struct listed_row {
    double y;
    unsigned row, twin;
};

/* The block lists its band's rows, less those that an earlier row mirrors. Threads that merely
 * skipped such a row would idle beside the rest of their warp, and save nothing. */
static __device__ __forceinline__ unsigned list_rows(const struct image *image, unsigned band,
                                                     struct listed_row *rows) {
    __shared__ unsigned listed;
    unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
    if (thread == 0)
        listed = 0;
    __syncthreads();
    unsigned first = block_row() * band;
    for (unsigned i = thread; i < band && first + i < image->height; i += blockDim.x * blockDim.y) {
        unsigned row = first + i, twin = mirror_row(image, row);
        if (twin >= row)
            rows[atomicAdd(&listed, 1)] = {row_y(image, row), row, twin};
    }
    __syncthreads();
    return listed;
}

__global__ void mandelbrot_pruned(struct image image, unsigned band) {
    extern __shared__ double row_storage[];
    struct listed_row *rows = (struct listed_row *)row_storage;
    unsigned listed = list_rows(&image, band, rows);
    unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= image.width)
        return;
    double x = column_x(&image, column);
    for (unsigned i = threadIdx.y; i < listed; i += blockDim.y) {
        int count = pruned_count(x, rows[i].y, image.iterations);
        image_set(&image, column, rows[i].row, count);
        if (rows[i].twin != rows[i].row)
            image_set(&image, column, rows[i].twin, count);
    }
}

static void launch(struct image image, dim3 block) {
    unsigned band = min(block.y * device_span(&image, LONGEST_SPAN), (unsigned)TALLEST_BAND);
    dim3 grid = device_grid(&image, dim3(block.x, band), 1);
    mandelbrot_pruned<<<grid, block, band * sizeof(struct listed_row)>>>(image, band);
}

static void run(struct kernel_result *result) {
    struct device_variant variant = {dim3(8, 16), STEP_FLOPS_NONE, launch};
    device_run(&variant, result);
}

const struct kernel_program kernel_program = {
    .summary = "The Mandelbrot set on the GPU, skipping steps that cannot matter.",
    .options = {IMAGE_OPTIONS, BLOCK_OPTIONS},
    .run = run,
    .check = gpu_require,
};
