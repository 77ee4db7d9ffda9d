/* A ratio's interval has two parts. Chance comes from each side's median and from the shift between
 * their runs; these add in quadrature, and follow Student's t. Printed digits and unknown drift add
 * in full, since more samples do not average them away. */
#include "analysis/ratio.h"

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

/* How far chance may have moved a median, and how well that is known. */
typedef struct {
    Margins margins; /* NAN if the samples are too few */
    double freedom;
} Noise;

static Noise median_noise(const Distribution *side) {
    if (side->count >= MIN_SAMPLES_FOR_INTERVAL)
        return (Noise){median_margins(side), (double)side->count - 1};
    Scatter scatter = side->scatter;
    if (scatter.freedom < 1)
        return (Noise){{NAN, NAN}, NAN};
    /* The median of one or two values is their mean; that of more has up to pi/2 of its variance.
     */
    double variance =
        scatter.squares / scatter.freedom / (double)side->count * (side->count > 2 ? M_PI / 2 : 1);
    double margin = sqrt(variance) * student_from_normal(NORMAL_QUANTILE, scatter.freedom);
    return (Noise){{margin, margin}, scatter.freedom};
}

/* What more samples cannot narrow: the printed digits, and drift that nothing measured. */
static Margins fixed_margins(const Distribution *side, Shift shift) {
    double step = side->step / side->median.value;
    Margins drift = isinf(shift.margin) ? side->drift : (Margins){0};
    return (Margins){drift.below - log1p(-step / 2), drift.above + log1p(step)};
}

Ratio ratio_of(const Distribution *numerator, const Distribution *denominator, Shift shift) {
    double value = numerator->median.value / denominator->median.value * exp(-shift.log_factor);
    if (!isfinite(value) || value <= 0 || numerator->sorted[0] <= 0 || denominator->sorted[0] <= 0)
        return NO_RATIO;
    Ratio ratio = {.estimate = {value, NAN, NAN}, .unlinked = isinf(shift.margin)};
    Noise top = median_noise(numerator), bottom = median_noise(denominator);
    if (isnan(top.freedom) || isnan(bottom.freedom))
        return ratio;
    ratio.freedom = fmin(top.freedom, bottom.freedom);
    if (numerator == denominator) {
        ratio.estimate = (Estimate){1, 1, 1};
        return ratio;
    }
    double link = ratio.unlinked ? 0 : shift.margin;
    ratio.noise = (Margins){hypot(hypot(top.margins.below, bottom.margins.above), link),
                            hypot(hypot(top.margins.above, bottom.margins.below), link)};
    Margins top_fixed = fixed_margins(numerator, shift),
            bottom_fixed = fixed_margins(denominator, shift);
    double lo = value * exp(-ratio.noise.below - top_fixed.below - bottom_fixed.above);
    double hi = value * exp(ratio.noise.above + top_fixed.above + bottom_fixed.below);
    if (lo > 0 && isfinite(hi))
        ratio.estimate = (Estimate){value, lo, hi};
    return ratio;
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
