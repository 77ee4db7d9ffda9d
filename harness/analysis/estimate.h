/* Medians and ratios of medians with their 95% intervals. docs/statistics.md has the method. */
#ifndef ANALYSIS_ESTIMATE_H
#define ANALYSIS_ESTIMATE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* With fewer, even the smallest and largest sample enclose the median under 95% of the time. */
enum { MIN_SAMPLES_FOR_INTERVAL = 6 };

/* `value` is NAN when there is none; `lo` and `hi` are NAN when it has no interval. */
typedef struct {
    double value, lo, hi;
} Estimate;

#define NO_ESTIMATE ((Estimate){NAN, NAN, NAN})

/* Repeated measurements of one quantity. */
typedef struct {
    const double *sorted;
    size_t count;
    Estimate median;
    double step; /* what one in the last printed digit is worth; 0 for exact values */
} Distribution;

/* Sorts `values`, which must be finite and outlive the result. `count` may be 0. */
Distribution distribution_of(double *values, size_t count);
/* Widens the interval for values that were printed in steps. A printed value may have been rounded
 * or cut off, so the true one lies from half a step below it to a whole step above. */
void distribution_set_step(Distribution *distribution, double step);
double distribution_mean(const Distribution *distribution);
/* The sample standard deviation; NAN for fewer than two values. */
double distribution_deviation(const Distribution *distribution);

/* The ratio of the medians of independent, positive measurements. A distribution divided by
 * itself is exactly 1. */
Estimate estimate_ratio(const Distribution *numerator, const Distribution *denominator);
/* The same ratio, with the range that the printed steps alone leave open. */
Estimate estimate_ratio_within_steps(const Distribution *numerator,
                                     const Distribution *denominator);
typedef struct {
    const Distribution *numerator, *denominator;
    Estimate ratio; /* as it is reported, which may allow for a shift between runs */
} RatioTerms;

/* The geometric mean of ratios whose terms were measured independently. It has an interval if every
 * ratio has one. */
Estimate estimate_geometric_mean(const RatioTerms *ratios, size_t count);
Estimate estimate_scaled(Estimate estimate, double positive_factor);

static inline bool estimate_exists(Estimate estimate) {
    return !isnan(estimate.value);
}

static inline bool estimate_has_interval(Estimate estimate) {
    return !isnan(estimate.lo);
}

#endif
