/* The kernels of `cuda-tuned` for images of middling size.
 *
 * Such an image has only a few batches for each multiprocessor, so the order in which blocks start
 * shares them out unevenly, and a segment's last batch is part empty. Here mandelbrot_gather()
 * first lists the long orbits of each whole row, and queues them in chunks of one batch. The warps
 * of mandelbrot_drain() then take chunks until none is left. The last chunks are taken in halves
 * and then in quarters, so that all warps end together. */
#ifndef KERNELS_MANDELBROT_ROW_QUEUE_CUH
#define KERNELS_MANDELBROT_ROW_QUEUE_CUH

#include "mandelbrot/common/tuned.cuh"

/* The queue pays from this many iterations, and for rows that can fill a few batches. */
constexpr int FEWEST_QUEUED_ITERATIONS = 2000;
constexpr int NARROWEST_QUEUED_ROW = 3 * BATCH_ORBITS;
/* These bound the pixels for each thread that the GPU holds. With fewer, the queue can lose. */
constexpr double FEWEST_QUEUED_PIXELS = 1.9, MOST_QUEUED_PIXELS = 24;
/* A picture of short orbits would not earn back the further launch and the lists. So at least this
 * share of a coarse grid over it must be known to lie in the set. */
constexpr double LEAST_INSIDE = 0.1;
constexpr int GRID_SIDE = 32;
/* With up to this many pixels for each thread, and only one of them inside, there are too few
 * chunks for any to be taken whole. It then takes more warps to keep the arithmetic units busy. */
constexpr double MOST_QUARTERED_PIXELS = 4;
constexpr int DRAIN_WARPS = 4, DRAIN_BLOCKS = 3, QUARTERED_DRAIN_BLOCKS = 5;

struct chunk {
    unsigned row, first;
};

/* The first two are in cache lines of their own, since every warp adds to them. */
enum { CHUNKS_QUEUED = 0, TICKETS_TAKEN = 32, ROW_LENGTHS = 64 };

struct row_queue {
    struct batched_orbit *orbits; /* a list for each row, as long as the row */
    struct chunk *chunks;
    unsigned *counters;
    unsigned last_quartered, last_halved; /* how many chunks are split so */
};

static __global__ void __launch_bounds__(MOST_BATCHING_THREADS)
    mandelbrot_gather(struct image image, struct coordinates at, struct row_queue queue) {
    unsigned row = block_row() * (blockDim.x / WARP) + warp_in_block();
    if (row >= image.height)
        return;
    unsigned column = blockIdx.x * WARP + lane_number();
    struct orbit orbit = {0, at.y[row]};
    bool joins = start_pixel(&image, at, column, image.width, row, &orbit);
    unsigned joining = __ballot_sync(ALL_LANES, joins), place = 0;
    if (!joining)
        return;
    if (lane_number() == 0)
        place = atomicAdd(&queue.counters[ROW_LENGTHS + row], __popc(joining));
    place = __shfl_sync(ALL_LANES, place, 0) + lanes_before(joining);
    if (!joins)
        return;
    queue.orbits[image_index(&image, place, row)] = {orbit.x, orbit.a, orbit.b, 0, column};
    if (place % BATCH_ORBITS == 0)
        queue.chunks[atomicAdd(&queue.counters[CHUNKS_QUEUED], 1)] = {row, place};
}

/* What a ticket stands for, counted in quarters of a chunk, which are one orbit for each lane. */
struct portion {
    unsigned first, quarters;
};

DEVICE struct portion portion_of(unsigned ticket, unsigned whole, unsigned halved) {
    if (ticket < whole)
        return {4 * ticket, 4};
    if (ticket - whole < 2 * halved)
        return {4 * whole + 2 * (ticket - whole), 2};
    return {3 * whole + 2 * halved + ticket, 1};
}

/* With a larger launch bound, nvcc 13 no longer keeps y in a register that the warp shares. */
static __global__ void __launch_bounds__(MOST_BATCHING_THREADS)
    mandelbrot_drain(struct image image, struct coordinates at, struct row_queue queue) {
    unsigned chunks = queue.counters[CHUNKS_QUEUED];
    unsigned unquartered = chunks - min(chunks, queue.last_quartered);
    unsigned halved = min(unquartered, queue.last_halved);
    for (unsigned ticket = blockIdx.x * DRAIN_WARPS + warp_in_block();;) {
        struct portion portion = portion_of(ticket, unquartered - halved, halved);
        if (portion.first >= 4 * chunks)
            return;
        struct chunk chunk = queue.chunks[portion.first / 4];
        unsigned row = __shfl_sync(ALL_LANES, chunk.row, 0);
        int first = chunk.first + portion.first % 4 * WARP;
        int left = (int)queue.counters[ROW_LENGTHS + row] - first;
        int length = __shfl_sync(ALL_LANES, min((int)portion.quarters * WARP, left), 0);
        if (length > 0)
            finish_batch(&image, row, at.y[row], queue.orbits + image_index(&image, first, row),
                         length);
        if (lane_number() == 0)
            ticket = atomicAdd(&queue.counters[TICKETS_TAKEN], 1);
        ticket = __shfl_sync(ALL_LANES, ticket, 0) + gridDim.x * DRAIN_WARPS;
    }
}

/* This only chooses the kernels. They take every step of those pixels all the same. */
static double share_known_inside(const struct image *image) {
    struct image grid = *image;
    grid.width = grid.height = GRID_SIDE;
    int inside = 0;
    for (int row = 0; row < GRID_SIDE; row++)
        for (int column = 0; column < GRID_SIDE; column++)
            inside += is_known_inside(column_x(&grid, column), row_y(&grid, row));
    return (double)inside / (GRID_SIDE * GRID_SIDE);
}

static struct {
    struct coordinates at;
    struct row_queue queue;
    unsigned drain_blocks; /* 0 if the image is not for the queue */
} queue_plan;

/* Plans for the queue where that is faster, and else for the kernels of tuned.cuh. */
static void queue_prepare(const struct image *image, dim3 block) {
    double pixels = (double)image_pixels(image) / gpu_resident_threads();
    double inside = share_known_inside(image);
    if (!can_batch(block) || image->iterations < FEWEST_QUEUED_ITERATIONS ||
        image->width < NARROWEST_QUEUED_ROW || inside < LEAST_INSIDE ||
        pixels < FEWEST_QUEUED_PIXELS || pixels > MOST_QUEUED_PIXELS) {
        tuned_prepare(image, block);
        return;
    }
    bool all_quartered = pixels <= MOST_QUARTERED_PIXELS && pixels * inside <= 1;
    queue_plan.drain_blocks = gpu_attribute(cudaDevAttrMultiProcessorCount) *
                              (all_quartered ? QUARTERED_DRAIN_BLOCKS : DRAIN_BLOCKS);
    queue_plan.at = coordinates_allocate(image);
    unsigned warps = queue_plan.drain_blocks * DRAIN_WARPS;
    size_t chunks = divide_up(image->width, BATCH_ORBITS) * image->height;
    queue_plan.queue = {
        (struct batched_orbit *)gpu_allocate(image_pixels(image) * sizeof(struct batched_orbit),
                                             "the long orbits"),
        (struct chunk *)gpu_allocate(chunks * sizeof(struct chunk), "the queue"),
        (unsigned *)gpu_allocate((ROW_LENGTHS + image->height) * sizeof(unsigned), "the queue"),
        all_quartered ? (unsigned)chunks : warps / 4, warps / 2};
}

static void queue_launch(struct image image, dim3 block) {
    if (queue_plan.drain_blocks == 0) {
        tuned_launch(image, block);
        return;
    }
    struct coordinates at = queue_plan.at;
    struct row_queue queue = queue_plan.queue;
    unsigned warps = block.x * block.y / WARP;
    coordinates_fill(image, at, queue.counters, ROW_LENGTHS + image.height);
    mandelbrot_gather<<<device_grid(&image, dim3(WARP, warps), 1), warps * WARP>>>(image, at,
                                                                                   queue);
    mandelbrot_drain<<<queue_plan.drain_blocks, DRAIN_WARPS * WARP>>>(image, at, queue);
}

#endif
