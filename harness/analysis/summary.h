/* Everything that is worked out from a dataset, as plain values, and the questions that can be
 * asked of them. There are three levels: a Summary is one case, a VariantSummary is all tunings of
 * a variant on one problem, and a ProblemSummary is all variants on that problem.
 *
 * Cases are ranked by the first of Sweep.measures, which is kernel time unless the config names
 * another. A set of cases of which some do not report it is ranked by end-to-end time, but one that
 * reports a time of 0 only loses its own figure. "Fastest" means best by the measure, whether that
 * is its lowest or its highest value. */
#pragma once

#include "analysis/fit.h"
#include "analysis/run_levels.h"
#include "results/dataset.h"

typedef enum { RATE_FLOPS, RATE_BYTES, RATE_COUNT } RateKind;

/* Whether a measure allows for the amount of work; see work_count.h. */
typedef enum { WORK_LEFT_OUT, WORK_COUNTED, WORK_IN_DOUBT } WorkCount;

/* One case. Unless its status is ok it has no figures: they are NAN or empty. */
typedef struct Summary {
    const Sweep *sweep;
    const Case *sweep_case;
    const CaseResult *result;
    const struct VariantSummary *tunings; /* NULL for a limit */
    size_t samples;                       /* those that count */
    /* By MetricId. A distribution is empty unless every sample has a value. Of the built-in
     * metrics, only the measures are filled in. */
    Distribution *values;
    Samples *samples_by_metric; /* those behind `values` */

    const struct Summary *baseline;    /* may be NULL, or not ok */
    const struct Summary *counterpart; /* likewise; see Case.counterpart */
    const struct Summary
        *smaller; /* with "precision", its family's case on the next smaller problem */
    /* Those of its result, those of promise.h, `other-run` if a speedup or its times span runs,
     * and `old-version` if its baseline is stale. */
    unsigned flags;
    Estimate *speedup; /* by MetricId */

    const struct RunSpread **spreads; /* in which runs its values were taken; see run_links.h */

    /* The speedup over the variant's own case with the fewest workers. In weak scaling it is
     * Gustafson's scaled speedup. */
    Estimate own_speedup;
    Estimate efficiency;      /* that speedup, over the factor by which the workers have grown */
    double karp_flatt;        /* only in strong scaling */
    MetricId scaling_measure; /* what those three come from */
    unsigned scaling_flags;   /* those of their ratio */
    WorkCount work_count;     /* that of the measure */
    const struct Summary *reference; /* what they are against, or would be; NULL off any curve */
    /* A case with the sweep's fewest workers, if the reference has more; or NULL. */
    const struct Summary *missing_reference;

    Estimate rate[RATE_COUNT];               /* per second */
    const struct Summary *limit[RATE_COUNT]; /* what the rates are held to, or NULL */
    double limit_share;                      /* the larger of the two shares */
    RateKind bound;                          /* the rate that has the larger share */
    /* Of a limit: the fastest case that shows it to be too low, or NULL. */
    const struct Summary *exceeded_by;
    bool limit_is_unreliable; /* the case has no share, because some case exceeded its limit */
} Summary;

typedef LIST(Summary) Summaries;
typedef LIST(const Summary *) SummaryRefs;

/* One variant on one problem, at all its tunings. */
typedef struct VariantSummary {
    const Variant *variant;
    Summaries cases;
    MetricId measure;    /* the common measure of the ok cases */
    const Summary *best; /* by that measure, as tuning.h says; NULL if none is ok */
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
    /* The points are compared with this case. It is the first of them, unless the scaling axis is
     * derived from several: every curve of ranks by threads starts from one rank of one thread. */
    const Summary *reference;
    MetricId measure;
    Fit fit; /* Amdahl's law, or Gustafson's in weak scaling, in multiples of the reference's count
              */
} Curve;

typedef struct {
    const Dataset *dataset;
    const Sweep *sweep;
    Summaries cases, limits; /* parallel to the dataset's */
    VariantSummaries variants;
    LIST(ProblemSummary) problems;
    LIST(Curve) curves;    /* those with two points or more */
    RunLevels *run_levels; /* by MetricId */
    size_t ok_cases;
    MetricId measure; /* the common measure of the ok cases */
    Arena arena;
} Analysis;

bool summary_is_ok(const Summary *summary);
/* Its speedups rest on the baseline's samples too. This is 0 if it has no good baseline. */
static inline unsigned summary_baseline_flags(const Summary *summary) {
    const Summary *baseline = summary->baseline;
    return baseline && summary_is_ok(baseline) ? baseline->result->flags : 0;
}
/* Whether its figures are from samples of `run`, and not of `tune`. */
static inline bool summary_was_sampled_by_run(const Summary *summary) {
    const Sample *first = samples_reference(&summary->result->samples);
    return first && first->role == ROLE_TIMED;
}
/* Whether it, or its baseline if that is ok, has too few samples for an interval. */
bool summary_has_few_samples(const Summary *summary);
/* The sweep's measure if the case has it, else end-to-end time. */
MetricId summary_measure(const Summary *summary);
/* The common measure of two cases. */
MetricId summaries_measure(const Summary *a, const Summary *b);
/* The measure by which ok cases are ranked: the sweep's if all report it and one has a figure, else
 * end-to-end time. */
MetricId common_measure(const Summary *const *cases, size_t count);
/* Whether the case has the metric, or lacks it only because it reported a time of 0. */
bool summary_reports(const Summary *summary, MetricId metric);
/* The time that rates are worked out from: kernel time if the case has one, else end-to-end. */
MetricId summary_timer(const Summary *summary);
bool summaries_share_machine(const Summary *a, const Summary *b);
/* One case's median over another's, with the shift between their runs taken out or allowed for,
 * and the flags of both. They may be of two analyses. A side with too few samples for an interval
 * is lent the scatter, unless it has one. For cases that were paired, it is the median of the
 * pairs' ratios. */
Ratio summaries_quotient(const Summary *top, MetricId top_metric, const Summary *bottom,
                         MetricId bottom_metric, Scatter scatter);
/* How many times better `b` is than `a`: a's time over b's, or b's rate over a's. There is no ratio
 * unless both are ok and come from one class of machine. */
Ratio summaries_compare(const Summary *a, const Summary *b, MetricId measure);
Ratio summaries_compare_with(const Summary *a, const Summary *b, MetricId measure, Scatter scatter);
/* The estimate alone. */
Estimate summaries_ratio(const Summary *a, const Summary *b, MetricId measure);
/* Whether a's median is better than b's. Any median is better than none. */
bool summary_is_faster(const Summary *a, const Summary *b, MetricId measure);
/* Works out the case's distribution of a metric, in the arena. */
Distribution metric_distribution(Arena *arena, const Summary *summary, MetricId metric);
/* The case's median of any metric, whether or not `values` has it. NAN unless the case is ok and
 * all its samples have a value. */
double summary_median(const Summary *summary, MetricId metric);
/* The largest distance of a sample's `value` from the baseline's, as a fraction of the latter. It
 * is NAN unless both cases are ok and report a value, and for the baseline itself. */
double summary_answer_error(const Summary *summary);
/* The sample's value of the measure, or NAN if it has none above zero. */
double sample_time(const Sample *sample, MetricId measure);

/* NULL if the variant has no case on this problem. */
const VariantSummary *problem_variant(const ProblemSummary *on_problem, const Variant *variant);
/* A digest of `values` on the axes whose bits are set in `axes`. */
Hash values_key(Hash so_far, const Sweep *sweep, const AxisValue *const *values, uint32_t axes);
