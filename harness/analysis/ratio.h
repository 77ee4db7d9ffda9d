/* The one comparison of two sets of samples: the ratio of their medians, its 95% interval, and the
 * test that is read off that interval. docs/statistics.md has the method. */
#pragma once

#include "analysis/estimate.h"

/* How much greater the machine's state made the numerator's values than the denominator's. Zeroed,
 * it says that both sides met the same machine. */
typedef struct {
    double log_factor;
    double margin; /* at 95%, in logarithms; NAN if it cannot be told */
} Shift;

#define NO_SHIFT ((Shift){0})
/* The sides are from different runs, and nothing measured the shift between those. The interval
 * then allows for each side's `drift`. */
#define UNKNOWN_SHIFT ((Shift){.margin = INFINITY})

/* The variance of a sum of logarithms of medians, with Satterthwaite's sum for its degrees of
 * freedom. */
typedef struct {
    double variance, squares_over_freedom;
} Spread;

typedef struct {
    Estimate estimate;
    unsigned flags; /* the reasons to trust it less, where its sides are cases */
    bool unlinked;  /* its interval allows for unknown drift */
    /* The part of the interval that is chance, and its degrees of
     * freedom. The rest is printed digits and unknown drift. */
    Margins noise;
    double freedom;
    Margins fixed;
    size_t pairs; /* that it is the median of, or 0 if it is a quotient of medians */
    /* For a mean of ratios: the variance that its sides' samples give its logarithm, and the part
     * of its interval that is not theirs. */
    Spread spread;
    Margins beyond_samples;
} Ratio;

#define NO_RATIO ((Ratio){.estimate = NO_ESTIMATE})

/* There is no ratio unless all values are above zero. It has an interval if each side has
 * MIN_SAMPLES_FOR_INTERVAL samples or a `scatter`. A distribution over itself is exactly 1. */
Ratio ratio_of(const Distribution *numerator, const Distribution *denominator, Shift shift);
/* The median of `quotients`, each of which is a sample of the numerator over its partner among the
 * denominator's. They met the same machine. */
Ratio ratio_of_pairs(Distribution quotients, const Distribution *numerator,
                     const Distribution *denominator);

/* The 95% margin of the median of `count` samples that have this scatter, in logarithms. */
double scatter_margin(Scatter scatter, size_t count);
/* Gives the distribution the scatter and, if its samples are too few for ranks, an interval. */
void distribution_set_scatter(Distribution *distribution, Scatter scatter);
/* What chance in this side adds to a ratio's interval; NAN if its samples are too few. */
Margins distribution_margins(const Distribution *side);

typedef enum {
    ORDER_UNKNOWN, /* there is no interval */
    ORDER_TIED,    /* it holds 1 */
    ORDER_BELOW,
    ORDER_ABOVE,
} Order;

/* The ratio with its sides swapped. */
Estimate ratio_inverse(Estimate ratio);
/* Where the interval lies against 1. Every tie and every lead is decided by this. */
Order ratio_order(Estimate ratio);
/* The two-sided p-value of a true ratio of 1: the level at which the interval reaches 1. So it is
 * below 0.05 exactly when the interval leaves 1 out. NAN without an interval. */
double ratio_p(const Ratio *ratio);

/* The geometric mean of ratios whose terms were measured independently. It has an interval if every
 * ratio has one. */
Estimate estimate_geometric_mean(const Ratio *ratios, size_t count);

/* The estimate alone, for two sides that met the same machine. */
static inline Estimate estimate_ratio(const Distribution *numerator,
                                      const Distribution *denominator) {
    return ratio_of(numerator, denominator, NO_SHIFT).estimate;
}
