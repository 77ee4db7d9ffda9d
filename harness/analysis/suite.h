/* Geometric means of speedups over the benchmarks of a suite. */
#pragma once

#include "analysis/summary.h"

typedef struct {
    Estimate speedup;
    SummaryRefs covered; /* the cases that have a speedup, and so are in the mean */
    unsigned flags;      /* of all those */
} SuiteMean;

/* The axis that lists separate benchmarks, or -1. It is Sweep.suite_axis if the config names one,
 * and otherwise the first problem axis whose several values are the user's words. Findings go by
 * this axis, but tables get a geometric mean only if the config asks for a suite. */
int benchmark_axis(const Sweep *sweep);
/* How many different benchmarks the cases are of. */
size_t suite_benchmarks_among(const SummaryRefs *cases);
/* `cases` has at most one for each benchmark. */
SuiteMean suite_mean(Arena *arena, const SummaryRefs *cases, MetricId measure);
/* Another metric's mean over the same benchmarks, or none if some of them lack it. */
Estimate suite_mean_beside(Arena *arena, const SuiteMean *mean, MetricId metric);
/* The benchmarks that the mean does not cover, with commas between; it may be empty. */
const char *suite_left_out(Arena *arena, const Sweep *sweep, const SuiteMean *mean);
