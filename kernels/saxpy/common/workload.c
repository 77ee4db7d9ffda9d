#include "saxpy/common/workload.h"

#include "common/checksum.h"
#include "common/memory.h"
#include "common/parse.h"

#define BYTES_PER_ELEMENT (3 * sizeof(float)) /* two reads and a write */
#define FLOPS_PER_ELEMENT 2
#define COPY_ALIGNMENT 1024 /* elements in a page, where prefetchers stop */
#define TIMED_BYTES ((size_t)1 << 30)
#define MAX_PASSES 256
#define MAX_SIZE (1LL << 48)

size_t saxpy_size;

static void set_size(const char *name, const char *text) {
    saxpy_size = (size_t)parse_count(name, text, MAX_SIZE);
}

const struct kernel_option SAXPY_OPTIONS[] = {
    {.name = "--size",
     .parse = set_size,
     .fallback = "16777216",
     .help = "elements in each vector"},
    {0},
};

struct vectors saxpy_allocate(size_t size) {
    size_t bytes = size * sizeof(float);
    memory_require(2 * bytes, "the vectors");
    return (struct vectors){memory_map(bytes, "x"), memory_map(bytes, "y"), size};
}

void saxpy_free(struct vectors vectors) {
    memory_unmap(vectors.x, vectors.size * sizeof(float));
    memory_unmap(vectors.y, vectors.size * sizeof(float));
}

/* The top 12 bits of a multiplicative hash, over 64. */
static float starting_value(uint32_t index, uint32_t multiplier) {
    return (float)(int32_t)((index + 1) * multiplier >> 20) / 64;
}

void saxpy_fill(struct vectors vectors, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        vectors.x[i] = starting_value((uint32_t)i, 2654435761U);
        vectors.y[i] = starting_value((uint32_t)i, 2246822519U);
    }
}

void saxpy_update(struct vectors vectors, size_t first, size_t end) {
    const float *restrict x = vectors.x;
    float *restrict y = vectors.y;
    for (size_t i = first; i < end; i++)
        y[i] = SAXPY_A * x[i] + y[i];
}

struct rotation saxpy_plan_rotation(size_t size, size_t beyond_cache_bytes) {
    size_t stride = (size + COPY_ALIGNMENT - 1) / COPY_ALIGNMENT * COPY_ALIGNMENT;
    size_t copy_bytes = 2 * stride * sizeof(float);
    size_t passes = TIMED_BYTES / (size * BYTES_PER_ELEMENT) + 1;
    return (struct rotation){.size = size,
                             .stride = stride,
                             .copies = (beyond_cache_bytes + copy_bytes - 1) / copy_bytes,
                             .passes = passes < MAX_PASSES ? passes : MAX_PASSES};
}

struct vectors saxpy_rotate(struct vectors pool, struct rotation rotation, size_t pass) {
    size_t first = pass % rotation.copies * rotation.stride;
    return (struct vectors){pool.x + first, pool.y + first, rotation.size};
}

void saxpy_finish(struct vectors vectors, struct kernel_result *result) {
    double mark = kernel_clock();
    checksum_array(vectors.y, vectors.size, ELEMENT_FLOAT, result);
    result->excluded_s += kernel_lap(&mark);
    result->flops = vectors.size * FLOPS_PER_ELEMENT;
    result->bytes = vectors.size * BYTES_PER_ELEMENT;
    saxpy_free(vectors);
}

static double time_cold_passes(struct host_variant variant, struct rotation rotation) {
    struct vectors pool = saxpy_allocate(rotation.stride * rotation.copies);
    /* Filling the later copies pushes the earlier ones out of the cache. Those that no pass will
     * reach do only that, and are filled as one. */
    size_t used = rotation.passes < rotation.copies ? rotation.passes : rotation.copies;
    for (size_t copy = 0; copy < used; copy++)
        variant.fill(saxpy_rotate(pool, rotation, copy));
    size_t rest = used * rotation.stride;
    variant.fill((struct vectors){pool.x + rest, pool.y + rest, pool.size - rest});

    double mark = kernel_clock();
    for (size_t pass = 0; pass < rotation.passes; pass++)
        variant.update(saxpy_rotate(pool, rotation, pass));
    double seconds = kernel_lap(&mark);
    saxpy_free(pool);
    return seconds / (double)rotation.passes;
}

void saxpy_run_on_host(struct host_variant variant, size_t size, struct kernel_result *result) {
    double mark = kernel_clock();
    struct vectors vectors = saxpy_allocate(size);
    variant.fill(vectors);
    result->setup_s += kernel_lap(&mark);

    variant.update(vectors);
    result->kernel_s = kernel_lap(&mark);

    /* Vectors that outgrow the cache by themselves have just been timed cold. */
    struct rotation rotation = saxpy_plan_rotation(size, memory_beyond_caches());
    if (rotation.copies > 1)
        result->kernel_s = time_cold_passes(variant, rotation);
    result->excluded_s = kernel_lap(&mark);
    saxpy_finish(vectors, result);
}
