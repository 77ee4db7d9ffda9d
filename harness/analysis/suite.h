/* Geometric means of speedups over the benchmarks of a suite. */
#ifndef ANALYSIS_SUITE_H
#define ANALYSIS_SUITE_H

#include "analysis/summary.h"

/* One variant with one value on every axis but the suite's. */
typedef struct {
    SummaryRefs cases; /* one for each benchmark that it has, in the config's order */
} SuiteRow;

typedef LIST(SuiteRow) SuiteRows;

typedef struct {
    Estimate speedup;
    SummaryRefs covered; /* the cases that have a speedup, and so are in the mean */
} SuiteMean;

/* The axis that lists separate benchmarks: the one that the config names, or else the first problem
 * axis whose several values are the user's words. It is -1 if there is none. */
int suite_axis(const Sweep *sweep);
/* There are none without such an axis. */
SuiteRows suite_rows(Arena *arena, const Analysis *analysis);
SuiteMean suite_mean(Arena *arena, const SummaryRefs *cases, MetricId measure);

#endif
