/* The inner loops of the CPU's peak programs. */
#ifndef KERNELS_PEAK_LOOPS_H
#define KERNELS_PEAK_LOOPS_H

#include "common/isa.h"
#include "peak/common/trials.h"

/* Some CPUs have adders beside their FMA units, and so finish more instructions of a mix. */
enum mix {
    MIX_FMA_ONLY,
    MIX_WITH_ADDITIONS, /* one addition to three FMAs, as in a step of Mandelbrot */
    MIX_COUNT,
};

/* Takes `steps` steps on independent chains. Returns the flops done, at two an instruction in each
 * lane, which is how the kernels count theirs. */
typedef uint64_t run_chains_fn(enum mix mix, int steps);
ISA_DECLARE(run_chains_fn, run_chains);

/* One pass of `traffic` over `count` doubles of each array, a multiple of 64. */
typedef void run_traffic_fn(enum traffic traffic, double *x, double *y, size_t count);
ISA_DECLARE(run_traffic_fn, run_traffic);

#endif
