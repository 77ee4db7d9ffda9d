/* A ratio's interval has two parts. Chance comes from each side's median and from the shift between
 * their runs; these add in quadrature, and follow Student's t. Printed digits and unknown drift add
 * in full, since more samples do not average them away. */
#include "analysis/ratio.h"

#include "base/memory.h"

static const double NORMAL_QUANTILE = 1.959963984540054; /* at 97.5% */

/* Student's t at 97.5% by its series in 1/freedom, good to 0.1% from 7 degrees on. */
static double student_quantile(double freedom) {
    double z = NORMAL_QUANTILE, zz = z * z;
    double first = (zz + 1) / 4, second = ((5 * zz + 16) * zz + 3) / 96;
    double third = (((3 * zz + 19) * zz + 17) * zz - 15) / 384;
    return z * (1 + (first + (second + third / freedom) / freedom) / freedom);
}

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

/* Wallace's formula (1959) maps Student's t to a normal deviate and, unlike the series above, back
 * again, at any level and for as few as two degrees of freedom. It errs towards wider intervals. */
static double wallace_factor(double freedom) {
    return (8 * freedom + 1) / (8 * freedom + 3);
}

static double normal_from_student(double t, double freedom) {
    return wallace_factor(freedom) * sqrt(freedom * log1p(t * t / freedom));
}

static double student_from_normal(double z, double freedom) {
    return sqrt(freedom * expm1(pow(z / wallace_factor(freedom), 2) / freedom));
}

/* The factors are a median's variance over a mean's, for normal values. They tend to pi/2. */
static double variance_of_median(Scatter scatter, size_t count) {
    static const double factors[] = {1, 1, 1, 1.346, 1.193, 1.434};
    double factor = count < COUNT_OF(factors) ? factors[count] : M_PI / 2;
    return factor * scatter.squares / scatter.freedom / (double)count;
}

double scatter_margin(Scatter scatter, size_t count) {
    return sqrt(variance_of_median(scatter, count)) *
           student_from_normal(NORMAL_QUANTILE, scatter.freedom);
}

void distribution_set_scatter(Distribution *distribution, Scatter scatter) {
    distribution->scatter = scatter;
    if (distribution->count >= MIN_SAMPLES_FOR_INTERVAL)
        return;
    double factor = exp(scatter_margin(scatter, distribution->count));
    distribution->median.lo = distribution->median.value / factor;
    distribution->median.hi = distribution->median.value * factor;
    distribution_set_step(distribution, distribution->step);
}

/* How far chance may have moved a median, and how well that is known. */
typedef struct {
    Margins margins; /* NAN if the samples are too few */
    double freedom;
    Spread spread;
} Noise;

static Spread spread_of(double variance, double freedom) {
    return (Spread){variance, variance * variance / freedom};
}

static Spread spreads_added(Spread a, Spread b) {
    return (Spread){a.variance + b.variance, a.squares_over_freedom + b.squares_over_freedom};
}

/* Adding up 95% margins would cover 98% and more, since each already allows for knowing little of
 * its own spread. So for a mean of ratios the standard error comes from ranks nearer the middle,
 * which also keeps outliers out of it, and that allowance is made once, for the sum. */
static Spread spread_by_ranks(const Distribution *distribution) {
    static const double STANDARD_ERRORS = 1.4;
    double position = margin_position(distribution, STANDARD_ERRORS);
    Margins margins = margins_at(distribution, position);
    return spread_of(pow((margins.below + margins.above) / (2 * STANDARD_ERRORS), 2),
                     2 * ((double)distribution->count - 1 - 2 * position));
}

static Noise median_noise(const Distribution *side) {
    if (side->count >= MIN_SAMPLES_FOR_INTERVAL)
        return (Noise){median_margins(side), (double)side->count - 1, spread_by_ranks(side)};
    Scatter scatter = side->scatter;
    if (scatter.freedom < 1)
        return (Noise){{NAN, NAN}, .freedom = NAN};
    double margin = scatter_margin(scatter, side->count);
    return (Noise){{margin, margin},
                   scatter.freedom,
                   spread_of(variance_of_median(scatter, side->count), scatter.freedom)};
}

Margins distribution_margins(const Distribution *side) {
    return side->count && side->sorted[0] > 0 ? median_noise(side).margins : (Margins){NAN, NAN};
}

/* What more samples cannot narrow: the printed digits, and drift that nothing measured. */
static Margins fixed_margins(const Distribution *side, Shift shift) {
    double step = side->step / side->median.value;
    Margins drift = isinf(shift.margin) ? side->drift : (Margins){0};
    return (Margins){drift.below - log1p(-step / 2), drift.above + log1p(step)};
}

/* A ratio is at its lowest when the numerator is low and the denominator is high. */
static Noise noise_of_quotient(Noise top, Noise bottom) {
    return (Noise){{hypot(top.margins.below, bottom.margins.above),
                    hypot(top.margins.above, bottom.margins.below)},
                   isnan(top.freedom + bottom.freedom) ? NAN : fmin(top.freedom, bottom.freedom),
                   spreads_added(top.spread, bottom.spread)};
}

static bool has_ratio(double value, const Distribution *numerator,
                      const Distribution *denominator) {
    return isfinite(value) && value > 0 && numerator->sorted[0] > 0 && denominator->sorted[0] > 0;
}

static Ratio ratio_around(double value, Noise own, const Distribution *numerator,
                          const Distribution *denominator, Shift shift) {
    Ratio ratio = {.estimate = {value, NAN, NAN}, .unlinked = isinf(shift.margin)};
    if (isnan(own.freedom))
        return ratio;
    ratio.freedom = own.freedom;
    if (numerator == denominator) {
        ratio.estimate = (Estimate){1, 1, 1};
        return ratio;
    }
    double link = ratio.unlinked ? 0 : shift.margin;
    Margins top = fixed_margins(numerator, shift), bottom = fixed_margins(denominator, shift);
    ratio.noise = (Margins){hypot(own.margins.below, link), hypot(own.margins.above, link)};
    ratio.fixed = (Margins){top.below + bottom.above, top.above + bottom.below};
    Margins whole = {ratio.noise.below + ratio.fixed.below, ratio.noise.above + ratio.fixed.above};
    ratio.spread = own.spread;
    ratio.beyond_samples =
        (Margins){whole.below - own.margins.below, whole.above - own.margins.above};
    double lo = value * exp(-whole.below), hi = value * exp(whole.above);
    if (lo > 0 && isfinite(hi))
        ratio.estimate = (Estimate){value, lo, hi};
    return ratio;
}

Ratio ratio_of(const Distribution *numerator, const Distribution *denominator, Shift shift) {
    double value = numerator->median.value / denominator->median.value * exp(-shift.log_factor);
    if (!has_ratio(value, numerator, denominator))
        return NO_RATIO;
    Noise own = noise_of_quotient(median_noise(numerator), median_noise(denominator));
    return ratio_around(value, own, numerator, denominator, shift);
}

/* The middle two meet in logarithms, so that swapping the sides gives just the inverse. Pairs that
 * are too few for ranks are taken to scatter as if their two samples were far apart. */
Ratio ratio_of_pairs(Distribution quotients, const Distribution *numerator,
                     const Distribution *denominator) {
    size_t count = quotients.count;
    double value = sqrt(quotients.sorted[(count - 1) / 2] * quotients.sorted[count / 2]);
    if (!has_ratio(value, numerator, denominator))
        return NO_RATIO;
    Scatter top = numerator->scatter, bottom = denominator->scatter;
    double freedom = count < MIN_SAMPLES_WITH_SCATTER ? 0 : fmin(top.freedom, bottom.freedom);
    quotients.median.value = value;
    quotients.scatter =
        (Scatter){freedom * (top.squares / top.freedom + bottom.squares / bottom.freedom), freedom};
    Ratio ratio = ratio_around(value, median_noise(&quotients), numerator, denominator, NO_SHIFT);
    ratio.pairs = count;
    return ratio;
}

Estimate ratio_inverse(Estimate ratio) {
    return (Estimate){1 / ratio.value, 1 / ratio.hi, 1 / ratio.lo};
}

Order ratio_order(Estimate ratio) {
    if (!estimate_has_interval(ratio))
        return ORDER_UNKNOWN;
    return ratio.lo > 1 ? ORDER_ABOVE : ratio.hi < 1 ? ORDER_BELOW : ORDER_TIED;
}

double ratio_p(const Ratio *ratio) {
    Estimate estimate = ratio->estimate;
    if (!estimate_has_interval(estimate))
        return NAN;
    /* How far the value lies from 1, less what digits and drift could account for. */
    double noise = estimate.value > 1 ? ratio->noise.below : ratio->noise.above;
    double gap = noise + (estimate.value > 1 ? log(estimate.lo) : -log(estimate.hi));
    if (gap <= 0)
        return 1;
    double t = gap / noise * student_from_normal(NORMAL_QUANTILE, ratio->freedom);
    return erfc(normal_from_student(t, ratio->freedom) / M_SQRT2);
}

/* Printed steps and shifts between runs need not average out over a suite, so they add in full. */
Estimate estimate_geometric_mean(const Ratio *ratios, size_t count) {
    double sum = 0;
    Spread spread = {0};
    Margins beyond = {0};
    bool has_interval = true;
    for (const Ratio *ratio = ratios; ratio < ratios + count; ratio++) {
        sum += log(ratio->estimate.value);
        has_interval = has_interval && estimate_has_interval(ratio->estimate);
        spread = spreads_added(spread, ratio->spread);
        beyond.below += ratio->beyond_samples.below;
        beyond.above += ratio->beyond_samples.above;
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
