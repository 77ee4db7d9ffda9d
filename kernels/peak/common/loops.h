/* The inner loops of the CPU's peak programs. */
#ifndef KERNELS_PEAK_LOOPS_H
#define KERNELS_PEAK_LOOPS_H

#include "common/isa.h"
#include "peak/common/trials.h"

/* Takes `steps` steps on independent chains of FMAs and returns the flops done. */
typedef uint64_t run_chains_fn(int steps);
ISA_DECLARE(run_chains_fn, run_chains);

/* One pass of `traffic` over `count` doubles of each array, a multiple of 64. */
typedef void run_traffic_fn(enum traffic traffic, double *x, double *y, size_t count);
ISA_DECLARE(run_traffic_fn, run_traffic);

#endif
