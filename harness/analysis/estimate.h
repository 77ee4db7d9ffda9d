/* Medians with their 95% intervals. docs/statistics.md has the method. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* With fewer, even the smallest and largest sample enclose the median under 95% of the time. */
enum { MIN_SAMPLES_FOR_INTERVAL = 6 };
/* With fewer, a case could not show that it scatters more than the one that lends it a scatter. */
enum { MIN_SAMPLES_WITH_SCATTER = 3 };

/* `value` is NAN when there is none; `lo` and `hi` are NAN when it has no interval. */
typedef struct {
    double value, lo, hi;
} Estimate;

#define NO_ESTIMATE ((Estimate){NAN, NAN, NAN})

/* How far logarithms lie from their own set's mean, summed over sets that are alike in noise. */
typedef struct {
    double squares, freedom;
} Scatter;

/* Distances below and above a value, in logarithms. */
typedef struct {
    double below, above;
} Margins;

/* Repeated measurements of one quantity. */
typedef struct {
    const double *sorted;
    size_t count;
    Estimate median;
    double step; /* what one in the last printed digit is worth; 0 for exact values */
    /* Where the samples are too few to show their own noise, a caller may lend them this. */
    Scatter scatter;
    bool is_borrowed; /* its interval rests on a scatter that is partly a smaller problem's */
    /* How far the median might lie from this one in another run; NAN if that is not known. */
    Margins drift;
} Distribution;

/* Sorts `values`, which must be finite and outlive the result. `count` may be 0. */
Distribution distribution_of(double *values, size_t count);
/* Widens the interval for values that were printed in steps. A printed value may have been rounded
 * or cut off, so the true one lies from half a step below it to a whole step above. */
void distribution_set_step(Distribution *distribution, double step);
double distribution_mean(const Distribution *distribution);
/* The sample standard deviation; NAN for fewer than two values. */
double distribution_deviation(const Distribution *distribution);

/* The mean distance of the values from their median, in logarithms; NAN unless there are two or
 * more, all above zero. */
double distribution_unrest(const Distribution *distribution);
/* Pools the distribution's scatter with what `scatter` has so far. */
void scatter_add(Scatter *scatter, const Distribution *distribution);

Estimate estimate_scaled(Estimate estimate, double positive_factor);

static inline bool estimate_exists(Estimate estimate) {
    return !isnan(estimate.value);
}

/* As a share of the value. It is NAN without an interval. */
static inline double estimate_half_width(Estimate estimate) {
    return (estimate.hi - estimate.lo) / 2 / fabs(estimate.value);
}

static inline bool estimate_has_interval(Estimate estimate) {
    return !isnan(estimate.lo);
}
