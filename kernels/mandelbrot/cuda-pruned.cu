/* The same image on the GPU by the exact shortcuts: interior tests, cycles and mirrored rows.
 *
 * mandelbrot_pruned() settles nearly every pixel within a few steps. The few orbits that are left
 * take anything up to the limit to escape or repeat, so it puts them in a queue. In
 * mandelbrot_queued() a lane whose orbit has ended then takes another and does not wait for the
 * slowest of its warp. */
#include "mandelbrot/common/coordinates.cuh"
#include "mandelbrot/common/device.cuh"
#include "mandelbrot/common/leap.cuh"

constexpr int OPENING_STEPS = 8;
/* Cycles are looked for between leaps, so leaps are multiples of the commonest periods. */
constexpr int SHORT_LEAP = 12;
constexpr int LONG_LEAP = 60;
constexpr int YOUTH_STEPS = OPENING_STEPS + 2 * LONG_LEAP;
constexpr int LONGEST_SPAN = 8;
constexpr int SPAN_WAVES = 16;
/* The rows of one block, whose list has to fit in shared memory. */
constexpr int TALLEST_BAND = 1024;

/* The queue has room for one pixel in this many, twice what the whole set needs. An orbit that
 * finds it full is finished by its own thread. */
constexpr int PIXELS_PER_QUEUED = 32;
constexpr int FEWEST_QUEUE_PLACES = 1 << 20;
/* With fewer iterations, no orbit keeps its warp waiting for long. */
constexpr int FEWEST_QUEUED_ITERATIONS = 500;
constexpr int QUEUE_THREADS = 256;
constexpr int QUEUE_BLOCKS_PER_MULTIPROCESSOR = 2;
/* A warp stops to serve its idle lanes once it has this many. */
constexpr int IDLE_LANES = 8;

static_assert(LONG_LEAP % SHORT_LEAP == 0 && FEWEST_QUEUED_ITERATIONS > YOUTH_STEPS,
              "short leaps bring an orbit to exactly YOUTH_STEPS");

/* An orbit that has taken YOUTH_STEPS steps. */
struct queued_orbit {
    double a, b;
    unsigned column, row;
};

struct queue {
    struct queued_orbit *orbits;
    unsigned long long *offered; /* how many asked for a place, which can exceed `capacity` */
    unsigned capacity;
};

/* mirror_row(), from the tables. */
DEVICE unsigned twin_row(const struct image *image, struct coordinates at, unsigned row) {
    unsigned opposite = image->height - 1 - row;
    return y_of(image, at, opposite) == -y_of(image, at, row) ? opposite : row;
}

DEVICE void set_twins(const struct image *image, unsigned column, unsigned row, unsigned twin,
                      int count) {
    image_set(image, column, row, count);
    if (twin != row)
        image_set(image, column, twin, count);
}

/* Takes one long leap and returns whether another is due. If not, the orbit is either about to end,
 * or has repeated and is given the full count. This is Brent's method: the gap between remembered
 * points grows, so any period fits in one. */
DEVICE bool leap_towards_cycle(struct orbit *orbit, struct orbit *earlier, int iterations) {
    if (orbit->count > iterations - LONG_LEAP || !orbit_leap<LONG_LEAP>(orbit))
        return false;
    if (orbit->a == earlier->a && orbit->b == earlier->b) {
        orbit->count = iterations;
        return false;
    }
    if (orbit->count - earlier->count > earlier->count / 4)
        *earlier = *orbit;
    return true;
}

/* The count of a pixel, or the full count for now if its orbit went into the queue. */
DEVICE int pruned_count(struct orbit orbit, int iterations, struct queue queue, unsigned column,
                        unsigned row) {
    if (!orbit_open<OPENING_STEPS>(&orbit))
        return min(orbit.count, iterations);
    if (is_known_inside(orbit.x, orbit.y))
        return iterations;
    if (orbit_can_leap(&orbit) &&
        orbit_leap_until<SHORT_LEAP>(&orbit, min(iterations, YOUTH_STEPS))) {
        unsigned long long place = queue.capacity > 0 ? atomicAdd(queue.offered, 1) : 0;
        if (place < queue.capacity) {
            queue.orbits[place] = {orbit.a, orbit.b, column, row};
            return iterations;
        }
        struct orbit earlier = orbit;
        while (leap_towards_cycle(&orbit, &earlier, iterations))
            continue;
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
DEVICE unsigned list_rows(const struct image *image, struct coordinates at, unsigned band,
                          struct listed_row *rows) {
    __shared__ unsigned listed;
    unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
    if (thread == 0)
        listed = 0;
    __syncthreads();
    unsigned first = block_row() * band;
    for (unsigned i = thread; i < band && first + i < image->height; i += blockDim.x * blockDim.y) {
        unsigned row = first + i, twin = twin_row(image, at, row);
        if (twin >= row)
            rows[atomicAdd(&listed, 1)] = {y_of(image, at, row), row, twin};
    }
    __syncthreads();
    return listed;
}

/* A short run has neither tables nor a queue, and gets a copy that does not ask for them. */
template <bool SHORT_RUN>
static __global__ void mandelbrot_pruned(struct image image, struct coordinates at,
                                         struct queue queue, unsigned band) {
    extern __shared__ struct listed_row rows[];
    if (SHORT_RUN) {
        at = {};
        queue = {};
    }
    unsigned listed = list_rows(&image, at, band, rows);
    unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= image.width)
        return;
    double x = x_of(&image, at, column);
    for (unsigned i = threadIdx.y; i < listed; i += blockDim.y) {
        int count = pruned_count({x, rows[i].y}, image.iterations, queue, column, rows[i].row);
        set_twins(&image, column, rows[i].row, rows[i].twin, count);
    }
}

/* Each block takes every gridDim.x-th orbit of the queue, which gives all much the same work. */
static __global__ void __launch_bounds__(QUEUE_THREADS)
    mandelbrot_queued(struct image image, struct coordinates at, struct queue queue) {
    __shared__ unsigned taken;
    if (threadIdx.x == 0)
        taken = 0;
    __syncthreads();
    unsigned length = (unsigned)min(*queue.offered, (unsigned long long)queue.capacity);

    struct queued_orbit queued;
    struct orbit orbit, earlier;
    bool leaping = false, drained = false;
    for (;;) {
        if (!leaping && !drained) {
            unsigned place = atomicAdd(&taken, 1) * gridDim.x + blockIdx.x;
            drained = place >= length;
            leaping = !drained;
            if (leaping) {
                queued = queue.orbits[place];
                orbit = {at.x[queued.column], at.y[queued.row], queued.a, queued.b, YOUTH_STEPS};
                earlier = orbit;
            }
        }
        int working = __popc(__ballot_sync(~0U, leaping));
        if (working == 0)
            return;
        /* Once the queue is drained there is nothing to stop for. */
        int fewest = working < warpSize ? 0 : warpSize - IDLE_LANES;
        do
            leaping = leaping && leap_towards_cycle(&orbit, &earlier, image.iterations);
        while (__popc(__ballot_sync(~0U, leaping)) > fewest);

        if (!leaping && !drained && orbit.count < image.iterations) {
            orbit_leap_until<SHORT_LEAP>(&orbit, image.iterations);
            orbit_follow(&orbit, image.iterations);
            set_twins(&image, queued.column, queued.row, twin_row(&image, at, queued.row),
                      orbit.count);
        }
    }
}

static struct {
    struct coordinates at;
    struct queue queue;
    unsigned band, queue_blocks;
} plan;

static void prepare(const struct image *image, dim3 block) {
    int span = device_span(image, LONGEST_SPAN, SPAN_WAVES);
    plan.band = min(block.y * span, (unsigned)TALLEST_BAND);
    bool queued = image->iterations >= FEWEST_QUEUED_ITERATIONS;
    if (queued || span > 1)
        plan.at = coordinates_allocate(image);
    if (!queued)
        return;
    plan.queue_blocks =
        gpu_attribute(cudaDevAttrMultiProcessorCount) * QUEUE_BLOCKS_PER_MULTIPROCESSOR;
    size_t places = max(image_pixels(image) / PIXELS_PER_QUEUED, (size_t)FEWEST_QUEUE_PLACES);
    plan.queue.capacity = (unsigned)min(places, (size_t)INT32_MAX);
    plan.queue.orbits = (struct queued_orbit *)gpu_allocate(
        plan.queue.capacity * sizeof(struct queued_orbit), "the queue");
    plan.queue.offered =
        (unsigned long long *)gpu_allocate(sizeof *plan.queue.offered, "the queue");
}

static void launch(struct image image, dim3 block) {
    if (plan.queue.capacity > 0)
        CUDA_CHECK(cudaMemsetAsync(plan.queue.offered, 0, sizeof *plan.queue.offered));
    coordinates_fill(image, plan.at);
    dim3 grid = device_grid(&image, dim3(block.x, plan.band), 1);
    auto kernel = plan.at.x ? mandelbrot_pruned<false> : mandelbrot_pruned<true>;
    kernel<<<grid, block, plan.band * sizeof(struct listed_row)>>>(image, plan.at, plan.queue,
                                                                   plan.band);
    if (plan.queue.capacity > 0)
        mandelbrot_queued<<<plan.queue_blocks, QUEUE_THREADS>>>(image, plan.at, plan.queue);
}

static void run(struct kernel_result *result) {
    struct device_variant variant = {dim3(8, 16), STEP_FLOPS_NONE, launch, prepare};
    device_run(&variant, result);
}

const struct kernel_program kernel_program = {
    .summary = "The Mandelbrot set on the GPU, skipping steps that cannot matter.",
    .options = {IMAGE_OPTIONS, BLOCK_OPTIONS},
    .run = run,
    .check = gpu_require,
};
