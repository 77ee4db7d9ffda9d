#include "peak/common/loops.h"

#include "common/vector.h"

/* More than any CPU's FMA latency times its FMA units, and few enough to stay in registers. */
#define CHAINS (VEC_REGISTERS == 32 ? 24 : 12)

/* Stops the compiler from dropping the work that led to `v`. */
static void keep(vec v) {
    volatile vec kept = v;
    (void)kept;
}

/* Every `adding`-th chain adds; the others, or all if it is 0, are FMAs. */
static inline __attribute__((always_inline)) void step_chains(int steps, int adding) {
    /* Unknown to the compiler, which could otherwise work out the chains or merge their lanes. */
    volatile vec seed = vec_all(0.999999);
    vec factor = seed;
    vec chains[CHAINS];
    UNROLLED
    for (int chain = 0; chain < CHAINS; chain++)
        chains[chain] = factor * (double)chain;

    for (int taken = 0; taken < steps; taken++) {
        UNROLLED
        for (int chain = 0; chain < CHAINS; chain++)
            chains[chain] = adding > 0 && chain % adding == 0
                                ? chains[chain] + factor
                                : vec_fma(chains[chain], factor, factor);
    }

    UNROLLED
    for (int chain = 0; chain < CHAINS; chain++)
        keep(chains[chain]);
}

uint64_t ISA_NAME(run_chains)(enum mix mix, int steps) {
    if (mix == MIX_FMA_ONLY)
        step_chains(steps, 0);
    else
        step_chains(steps, 4);
    return (uint64_t)steps * CHAINS * VEC_LANES * 2;
}

static void read_both(const double *x, const double *y, size_t count) {
    typedef uint64_t words __attribute__((vector_size(sizeof(vec))));
    words seen = {0};
    for (size_t i = 0; i < count; i += VEC_LANES)
        seen |= (words)vec_load(x + i) ^ (words)vec_load(y + i);
    keep((vec)seen);
}

static void update_one(const double *x, double *y, size_t count) {
    for (size_t i = 0; i < count; i += VEC_LANES)
        vec_store(y + i, vec_load(y + i) + vec_load(x + i));
}

static void scale_both(double *x, double *y, size_t count) {
    for (size_t i = 0; i < count; i += VEC_LANES) {
        vec_store(x + i, -vec_load(x + i));
        vec_store(y + i, -vec_load(y + i));
    }
}

void ISA_NAME(run_traffic)(enum traffic traffic, double *x, double *y, size_t count) {
    if (traffic == TRAFFIC_READ)
        read_both(x, y, count);
    else if (traffic == TRAFFIC_UPDATE)
        update_one(x, y, count);
    else
        scale_both(x, y, count);
}
