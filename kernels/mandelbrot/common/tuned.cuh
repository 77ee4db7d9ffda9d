/* The kernels of `cuda-tuned` and `cuda-float`, which take every step.
 *
 * Every orbit starts on a thread of its own, with a few tested steps and then short leaps. In
 * mandelbrot_single() it stays there to its end. In mandelbrot_batched() a warp works along a
 * segment of one row, and gathers the orbits that outlive their youth into batches (batch.cuh).
 * That is faster wherever there are enough long orbits to fill the GPU with batches. */
#ifndef KERNELS_MANDELBROT_TUNED_CUH
#define KERNELS_MANDELBROT_TUNED_CUH

#include "mandelbrot/common/batch.cuh"
#include "mandelbrot/common/coordinates.cuh"
#include "mandelbrot/common/device.cuh"

constexpr int OPENING_STEPS = 8;
constexpr int SHORT_LEAP = 16;
constexpr int LONG_LEAP = 128;
/* A long leap, or a place in a batch, is too often wasted on an orbit younger than this. */
constexpr int YOUTH_STEPS = 136;
constexpr int LONGEST_SPAN = 4;
constexpr int SPAN_WAVES = 16;

/* A warp's list takes another 32 orbits for as long as it has less than a batch. */
constexpr int LIST_ORBITS = BATCH_ORBITS + WARP;
/* The lists of this many warps fit in the shared memory that every GPU gives a block. */
constexpr int MOST_BATCHING_THREADS = 256;
/* Batches pay from this many iterations, and only if pixels times iterations come to this much for
 * each thread that the GPU holds. */
constexpr int FEWEST_BATCHED_ITERATIONS = 1000;
constexpr int FEWEST_BATCHED_STEPS = 30000;
/* A warp's segment is a batch long, or half of one where that leaves too few warps to keep the
 * GPU evenly busy. Longer segments gain nothing, and finish unevenly. */
constexpr int SEGMENT_WAVES = 6;

DEVICE int leaping_count(real x, real y, int iterations) {
    struct orbit orbit = {x, y};
    if (!orbit_open<OPENING_STEPS>(&orbit))
        return min(orbit.count, iterations);
    if (orbit_can_leap(&orbit) &&
        orbit_leap_until<SHORT_LEAP>(&orbit, min(iterations, YOUTH_STEPS))) {
        orbit_leap_until<LONG_LEAP>(&orbit, iterations);
        orbit_leap_until<SHORT_LEAP>(&orbit, iterations);
    }
    orbit_follow(&orbit, iterations);
    return min(orbit.count, iterations);
}

static __global__ void mandelbrot_single(struct image image, struct coordinates at, int span) {
    unsigned row = thread_row();
    if (row >= image.height)
        return;
    real y = y_of(&image, at, row);
    unsigned column = blockIdx.x * span * blockDim.x + threadIdx.x;
    for (int i = 0; i < span && column < image.width; i++, column += blockDim.x)
        image_set(&image, column, row,
                  leaping_count(x_of(&image, at, column), y, image.iterations));
}

/* Takes short leaps and then tested steps, to the orbit's escape or to `limit` steps in all. */
DEVICE void hurry_to(struct orbit *orbit, int limit) {
    if (orbit_can_leap(orbit))
        orbit_leap_until<SHORT_LEAP>(orbit, limit);
    orbit_follow(orbit, limit);
}

/* True if the orbit is to join a batch. Otherwise its count is final. */
DEVICE bool outlives_youth(struct orbit *orbit, int iterations) {
    if (!orbit_open<OPENING_STEPS>(orbit))
        return false;
    bool deferrable = orbit_can_defer(orbit);
    hurry_to(orbit, deferrable ? YOUTH_STEPS : iterations);
    return deferrable && orbit_is_bounded(orbit);
}

/* Finishes `length` orbits. Their pixels count as inside the set, so only escapes are written. */
DEVICE void finish_batch(const struct image *image, unsigned row, real y,
                         struct batched_orbit *orbits, int length) {
    __syncwarp();
    struct batch batch = {orbits, length, YOUTH_STEPS};
    batch_advance(&batch, y, image->iterations);
    for (int i = batch.running + lane_number(); i < length; i += WARP) {
        struct orbit orbit = {orbits[i].x, y, orbits[i].a, orbits[i].b, orbits[i].count};
        hurry_to(&orbit, image->iterations);
        image_set(image, orbits[i].column, row, orbit.count);
    }
    __syncwarp();
}

/* The shuffle shows the compiler that a warp's lanes share this, and whatever follows from it. */
DEVICE unsigned warp_in_block(void) {
    return __shfl_sync(ALL_LANES, threadIdx.x / WARP, 0);
}

/* Takes a pixel through its youth, unless its column is `end` or beyond. True if `orbit` is to join
 * a batch. */
DEVICE bool start_pixel(const struct image *image, struct coordinates at, unsigned column,
                        unsigned end, unsigned row, struct orbit *orbit) {
    orbit->x = column < end ? at.x[column] : ESCAPE_NORM;
    bool joins = outlives_youth(orbit, image->iterations);
    if (column < end)
        image_set(image, column, row, joins ? image->iterations : orbit->count);
    return joins;
}

static __global__ void __launch_bounds__(MOST_BATCHING_THREADS)
    mandelbrot_batched(struct image image, struct coordinates at, unsigned segment) {
    extern __shared__ struct batched_orbit lists[];
    unsigned warp = warp_in_block();
    unsigned row = block_row() * (blockDim.x / WARP) + warp;
    if (row >= image.height)
        return;
    real y = at.y[row];
    struct batched_orbit *list = lists + warp * LIST_ORBITS;
    unsigned next = blockIdx.x * segment;
    unsigned end = min(next + segment, image.width);

    for (int length = 0; next < end || length > 0;) {
        for (; next < end && length < BATCH_ORBITS; next += WARP) {
            unsigned column = next + lane_number();
            struct orbit orbit = {0, y};
            bool joins = start_pixel(&image, at, column, end, row, &orbit);
            unsigned joining = __ballot_sync(ALL_LANES, joins);
            if (joins)
                list[length + lanes_before(joining)] = {orbit.x, orbit.a, orbit.b, 0, column};
            length += __popc(joining);
        }
        int taken = min(length, BATCH_ORBITS);
        length -= taken;
        finish_batch(&image, row, y, list + length, taken);
    }
}

static struct {
    struct coordinates at;
    int span;
    unsigned segment; /* pixels for each warp, or 0 if the orbits are not to be batched */
} plan;

static bool can_batch(dim3 block) {
    unsigned threads = block.x * block.y;
    return threads % WARP == 0 && threads <= MOST_BATCHING_THREADS;
}

static void tuned_prepare(const struct image *image, dim3 block) {
    plan.span = device_span(image, LONGEST_SPAN, SPAN_WAVES);
    double steps = (double)image_pixels(image) * image->iterations;
    bool batched = can_batch(block) && image->iterations >= FEWEST_BATCHED_ITERATIONS &&
                   steps >= (double)FEWEST_BATCHED_STEPS * gpu_resident_threads();
    plan.segment = batched ? BATCH_ORBITS / 2 * device_span(image, 2, SEGMENT_WAVES) : 0;
    /* Floats are meant for GPUs on which a division in doubles is very slow. */
    if (batched || plan.span > 1 || sizeof(real) == sizeof(float))
        plan.at = coordinates_allocate(image);
}

static void tuned_launch(struct image image, dim3 block) {
    coordinates_fill(image, plan.at);
    if (plan.segment == 0) {
        mandelbrot_single<<<device_grid(&image, block, plan.span), block>>>(image, plan.at,
                                                                            plan.span);
        return;
    }
    unsigned warps = block.x * block.y / WARP;
    size_t list_bytes = warps * LIST_ORBITS * sizeof(struct batched_orbit);
    mandelbrot_batched<<<device_grid(&image, dim3(1, warps), plan.segment), warps * WARP,
                         list_bytes>>>(image, plan.at, plan.segment);
}

#endif
