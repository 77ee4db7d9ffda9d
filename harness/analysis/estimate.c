#include "analysis/estimate.h"

#include <stdlib.h>

static const double TAIL = 0.025;

static int compare_numbers(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* The largest k for which fewer than k of `count` fair coins show heads with a chance of at most
 * TAIL. Terms are kept as logarithms because 2^-count underflows. */
static size_t interval_rank(size_t count) {
    double log_term = -(double)count * M_LN2, chance = 0;
    for (size_t heads = 0;; heads++) {
        chance += exp(log_term);
        if (chance > TAIL)
            return heads;
        log_term += log((double)(count - heads) / (double)(heads + 1));
    }
}

Distribution distribution_of(double *values, size_t count) {
    Distribution distribution = {
        .sorted = values, .count = count, .median = NO_ESTIMATE, .drift = {NAN, NAN}};
    if (count == 0)
        return distribution;
    qsort(values, count, sizeof *values, compare_numbers);
    distribution.median.value = values[(count - 1) / 2] / 2 + values[count / 2] / 2;
    if (count >= MIN_SAMPLES_FOR_INTERVAL) {
        size_t rank = interval_rank(count);
        distribution.median.lo = values[rank - 1];
        distribution.median.hi = values[count - rank];
    }
    return distribution;
}

void distribution_set_step(Distribution *distribution, double step) {
    distribution->step = step;
    distribution->median.lo -= step / 2;
    distribution->median.hi += step;
}

double distribution_mean(const Distribution *distribution) {
    double sum = 0;
    for (size_t i = 0; i < distribution->count; i++)
        sum += distribution->sorted[i];
    return distribution->count ? sum / (double)distribution->count : NAN;
}

double distribution_deviation(const Distribution *distribution) {
    double mean = distribution_mean(distribution), squares = 0;
    for (size_t i = 0; i < distribution->count; i++)
        squares += (distribution->sorted[i] - mean) * (distribution->sorted[i] - mean);
    return distribution->count > 1 ? sqrt(squares / (double)(distribution->count - 1)) : NAN;
}

double distribution_unrest(const Distribution *distribution) {
    if (distribution->count < 2 || distribution->sorted[0] <= 0)
        return NAN;
    double sum = 0;
    for (size_t i = 0; i < distribution->count; i++)
        sum += fabs(log(distribution->sorted[i] / distribution->median.value));
    return sum / (double)distribution->count;
}

void scatter_add(Scatter *scatter, const Distribution *distribution) {
    if (distribution->count < 2 || distribution->sorted[0] <= 0)
        return;
    double count = (double)distribution->count, mean = 0;
    for (size_t i = 0; i < distribution->count; i++)
        mean += log(distribution->sorted[i]) / count;
    for (size_t i = 0; i < distribution->count; i++)
        scatter->squares += pow(log(distribution->sorted[i]) - mean, 2);
    scatter->freedom += count - 1;
}

Estimate estimate_scaled(Estimate estimate, double positive_factor) {
    return (Estimate){estimate.value * positive_factor, estimate.lo * positive_factor,
                      estimate.hi * positive_factor};
}
