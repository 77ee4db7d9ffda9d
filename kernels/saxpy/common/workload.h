/* SAXPY, y = a x + y: its data, and how a pass too short to time alone is timed. */
#ifndef KERNELS_SAXPY_WORKLOAD_H
#define KERNELS_SAXPY_WORKLOAD_H

#include "kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SAXPY_A 2.5F

/* SAXPY_OPTIONS fill `saxpy_size`, the number of elements in each vector. */
extern const struct kernel_option SAXPY_OPTIONS[];
extern size_t saxpy_size;

struct vectors {
    float *x, *y;
    size_t size;
};

/* Host vectors with their pages untouched. Exits if there is not enough memory. */
struct vectors saxpy_allocate(size_t size);
void saxpy_free(struct vectors vectors);

/* Sets elements `first` up to `end` to their starting values. These are small multiples of 1/64,
 * so a x + y and the sum of all y are exact, with or without FMA and in any order. */
void saxpy_fill(struct vectors vectors, size_t first, size_t end);

/* The plain loop over elements `first` up to `end`. */
void saxpy_update(struct vectors vectors, size_t first, size_t end);

/* Timed passes go through a pool of separate copies of the problem, too large for the cache, so
 * that each pass finds its data in memory however often it is repeated. */
struct rotation {
    size_t size;   /* elements in a copy */
    size_t stride; /* elements from one copy to the next */
    size_t copies;
    size_t passes; /* enough for the clock to resolve */
};
struct rotation saxpy_plan_rotation(size_t size, size_t beyond_cache_bytes);

/* The copy that pass number `pass` works on, in a pool of `stride * copies` elements. */
struct vectors saxpy_rotate(struct vectors pool, struct rotation rotation, size_t pass);

/* Completes the result from the updated vectors, and frees them. */
void saxpy_finish(struct vectors vectors, struct kernel_result *result);

/* A whole run of a CPU variant, given how it fills and how it updates whole vectors. */
struct host_variant {
    void (*fill)(struct vectors vectors);
    void (*update)(struct vectors vectors);
};
void saxpy_run_on_host(struct host_variant variant, size_t size, struct kernel_result *result);

#ifdef __cplusplus
}
#endif

#endif
