/* Everything that is worked out from a dataset, as plain values. */
#ifndef ANALYSIS_ANALYSIS_H
#define ANALYSIS_ANALYSIS_H

#include "analysis/estimate.h"
#include "analysis/fit.h"
#include "results/dataset.h"

typedef enum { RATE_FLOPS, RATE_BYTES, RATE_COUNT } RateKind;

/* One case. Unless its status is ok it has no figures: they are NAN or empty. */
typedef struct Summary {
    const Case *sweep_case;
    const CaseResult *result;
    const struct VariantSummary *tunings; /* NULL for a limit */
    size_t samples;                       /* those that count */
    /* By MetricId. It is empty unless every sample has a value, and for the built-in metrics that
     * are no measures. */
    Distribution *values;

    const struct Summary *baseline; /* may be NULL, or not ok */
    Estimate *speedup;              /* by MetricId */

    /* Against the first point of its Curve; in weak scaling, Gustafson's scaled speedup. */
    Estimate own_speedup;
    Estimate efficiency; /* only if that point has one thread */
    double karp_flatt;   /* likewise, and only in strong scaling */

    Estimate rate[RATE_COUNT];               /* per second */
    const struct Summary *limit[RATE_COUNT]; /* what the rates are held to, or NULL */
    double limit_share;                      /* the larger of the two shares */
    RateKind bound;                          /* which that is */
} Summary;

typedef LIST(Summary) Summaries;
typedef LIST(const Summary *) SummaryRefs;

/* One variant on one problem, at all its tunings. */
typedef struct VariantSummary {
    const Variant *variant;
    Summaries cases;
    MetricId measure;    /* kernel time if every ok case has one */
    const Summary *best; /* the fastest by that measure; NULL if none is ok */
} VariantSummary;

typedef LIST(VariantSummary) VariantSummaries;

/* All variants on one problem. */
typedef struct {
    const Problem *problem;
    VariantSummaries variants;
} ProblemSummary;

/* The ok cases of a variant that differ only on the scaling axis (and the axis that grows with
 * it), by rising count. */
typedef struct {
    SummaryRefs points;
    MetricId measure;
    Fit fit; /* Amdahl's law, or Gustafson's in weak scaling; needs a point with one thread */
} Curve;

typedef struct {
    const Dataset *dataset;
    const Sweep *sweep;
    Summaries cases, limits; /* parallel to the dataset's */
    VariantSummaries variants;
    LIST(ProblemSummary) problems;
    LIST(Curve) curves; /* those with two points or more */
    size_t ok_cases;
    bool has_kernel_times; /* some case has one */
    MetricId measure;      /* kernel time if every ok case has one */
    Arena arena;
} Analysis;

/* The dataset must outlive the analysis. Takes time in proportion to the number of samples. */
void analysis_build(Analysis *analysis, const Dataset *dataset);
void analysis_release(Analysis *analysis);

bool summary_is_ok(const Summary *summary);
/* Kernel time if the case has one, else end-to-end time. */
MetricId summary_measure(const Summary *summary);
/* Kernel time if both have one. */
MetricId summaries_measure(const Summary *a, const Summary *b);
bool summaries_share_machine(const Summary *a, const Summary *b);
/* a's time over b's; none unless both are ok and from one class of machine. */
Estimate summaries_ratio(const Summary *a, const Summary *b, MetricId measure);
/* NAN if the sample has no such time above zero. */
double sample_time(const Sample *sample, MetricId measure);

/* The variant's fastest case by that measure. NULL if there is none, or `tunings` is NULL. */
const Summary *variant_fastest(const VariantSummary *tunings, MetricId measure);
/* NULL if the variant has no case on this problem. */
const VariantSummary *problem_variant(const ProblemSummary *on_problem, const Variant *variant);
/* A digest of `values` on the axes whose bits are set in `axes`. */
Hash values_key(Hash so_far, const Sweep *sweep, const AxisValue *const *values, uint32_t axes);

#endif
