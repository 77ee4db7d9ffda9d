#include "analysis/estimate.h"

#include <stdlib.h>

static const double TAIL = 0.025;
static const double NORMAL_QUANTILE = 1.959963984540054; /* at 1 - TAIL */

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
    Distribution distribution = {values, count, NO_ESTIMATE, 0};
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

/* Student's t at 1 - TAIL by its series in 1/freedom, good to 0.1% from 7 degrees on. */
static double student_quantile(double freedom) {
    double z = NORMAL_QUANTILE, zz = z * z;
    double first = (zz + 1) / 4, second = ((5 * zz + 16) * zz + 3) / 96;
    double third = (((3 * zz + 19) * zz + 17) * zz - 15) / 384;
    return z * (1 + (first + (second + third / freedom) / freedom) / freedom);
}

typedef struct {
    double below, above;
} Margins;

/* How far the true median may lie from the sample's, in logarithms. Whole ranks would make a
 * ratio's interval cover 99%, so the rank is fractional: the share of a population that lies
 * below its sample median follows Beta((n+1)/2, (n+1)/2), whose quantile comes from Student's. */
static double margin_position(const Distribution *distribution, double t) {
    double count = (double)distribution->count;
    return count * (1 - t / sqrt(count + 1 + t * t)) / 2 - 0.5;
}

static Margins margins_at(const Distribution *distribution, double position) {
    size_t rank = (size_t)position;
    double weight = position - (double)rank, median = distribution->median.value;
    const double *low = distribution->sorted + rank;
    const double *high = distribution->sorted + distribution->count - 1 - rank;
    return (Margins){(1 - weight) * log(median / low[0]) + weight * log(median / low[1]),
                     (1 - weight) * log(high[0] / median) + weight * log(high[-1] / median)};
}

static Margins median_margins(const Distribution *distribution) {
    double t = student_quantile((double)distribution->count + 1);
    return margins_at(distribution, margin_position(distribution, t));
}

Estimate estimate_ratio_within_steps(const Distribution *numerator,
                                     const Distribution *denominator) {
    double top = numerator->median.value, bottom = denominator->median.value;
    return (Estimate){top / bottom, (top - numerator->step / 2) / (bottom + denominator->step),
                      (top + numerator->step) / (bottom - denominator->step / 2)};
}

Estimate estimate_ratio(const Distribution *numerator, const Distribution *denominator) {
    Estimate ratio = {numerator->median.value / denominator->median.value, NAN, NAN};
    if (!isfinite(ratio.value) || ratio.value <= 0 || numerator->sorted[0] <= 0 ||
        denominator->sorted[0] <= 0)
        return NO_ESTIMATE;
    if (!estimate_has_interval(numerator->median) || !estimate_has_interval(denominator->median))
        return ratio;
    if (numerator == denominator)
        return (Estimate){1, 1, 1};
    Margins top = median_margins(numerator), bottom = median_margins(denominator);
    /* More samples do not average a step away, so its range and the noise's are not combined as
     * chances. */
    Estimate printed = estimate_ratio_within_steps(numerator, denominator);
    double lo = printed.lo * exp(-hypot(top.below, bottom.above));
    double hi = printed.hi * exp(hypot(top.above, bottom.below));
    return lo > 0 && isfinite(hi) ? (Estimate){ratio.value, lo, hi} : ratio;
}

/* The variance of a sum of logarithms of medians, with Satterthwaite's sum for its degrees of
 * freedom. */
typedef struct {
    double variance, squares_over_freedom;
} Spread;

/* Adding up 95% margins would cover 98% and more, since each already allows for knowing little of
 * its own spread. So the standard error comes from ranks nearer the middle, which also keeps
 * outliers out of it, and that allowance is made once, for the sum. */
static void add_spread(Spread *spread, const Distribution *distribution) {
    static const double STANDARD_ERRORS = 1.4;
    double position = margin_position(distribution, STANDARD_ERRORS);
    Margins margins = margins_at(distribution, position);
    double variance = pow((margins.below + margins.above) / (2 * STANDARD_ERRORS), 2);
    double freedom = 2 * ((double)distribution->count - 1 - 2 * position);
    spread->variance += variance;
    spread->squares_over_freedom += variance * variance / freedom;
}

/* What a reported ratio's interval has beyond the noise of its two terms: the printed steps, and
 * any shift between runs. Neither need average out over a suite. */
static Margins margins_beyond_noise(const RatioTerms *terms) {
    Margins top = median_margins(terms->numerator), bottom = median_margins(terms->denominator);
    Estimate ratio = terms->ratio;
    return (Margins){fmax(0, log(ratio.value / ratio.lo) - hypot(top.below, bottom.above)),
                     fmax(0, log(ratio.hi / ratio.value) - hypot(top.above, bottom.below))};
}

Estimate estimate_geometric_mean(const RatioTerms *ratios, size_t count) {
    double sum = 0;
    Spread spread = {0};
    Margins beyond = {0};
    bool has_interval = true;
    for (const RatioTerms *terms = ratios; terms < ratios + count; terms++) {
        sum += log(terms->ratio.value);
        has_interval = has_interval && estimate_has_interval(terms->ratio);
        if (!has_interval || terms->numerator == terms->denominator)
            continue;
        add_spread(&spread, terms->numerator);
        add_spread(&spread, terms->denominator);
        Margins own = margins_beyond_noise(terms);
        beyond.below += own.below;
        beyond.above += own.above;
    }
    if (!count || !has_interval)
        return count ? (Estimate){exp(sum / (double)count), NAN, NAN} : NO_ESTIMATE;
    double noise =
        spread.squares_over_freedom > 0
            ? sqrt(spread.variance) *
                  student_quantile(spread.variance * spread.variance / spread.squares_over_freedom)
            : 0;
    return (Estimate){exp(sum / (double)count), exp((sum - noise - beyond.below) / (double)count),
                      exp((sum + noise + beyond.above) / (double)count)};
}

Estimate estimate_scaled(Estimate estimate, double positive_factor) {
    return (Estimate){estimate.value * positive_factor, estimate.lo * positive_factor,
                      estimate.hi * positive_factor};
}
