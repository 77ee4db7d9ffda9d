/* Pairs the cases of two sweeps, or of two variants in one, and judges each change. */
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "analysis/analysis.h"

typedef enum {
    VERDICT_UNCHANGED, /* no difference was shown */
    VERDICT_SMALL,     /* one was, but it is within the threshold */
    VERDICT_FASTER,
    VERDICT_SLOWER,       /* a regression */
    VERDICT_NO_POWER,     /* too few samples to have shown any */
    VERDICT_TOO_COARSE,   /* the timers' last digits could make or hide the change */
    VERDICT_BROKEN,       /* was ok; now failed, timed out or wrong: a regression */
    VERDICT_OTHER_ANSWER, /* both are ok, but disagree: a regression */
    VERDICT_STALE,        /* the new side has changed since it was measured */
    VERDICT_MENDED,
    VERDICT_UNMEASURED, /* a side is skipped, or both are bad */
    VERDICT_OTHER_MACHINE,
    VERDICT_RATIO_ONLY, /* machines are compared, and neither is a regression of the other */
    VERDICT_ONLY_OLD,
    VERDICT_ONLY_NEW,
    VERDICT_COUNT
} Verdict;

typedef struct {
    const Summary *before, *after; /* one is NULL if only the other side has the case */
    /* The metric that is compared, as each side's sweep numbers it: the new side's measure if both
     * have it, else end-to-end time. */
    MetricId measure, measure_before;
    Estimate ratio; /* new over old, whichever way is better */
    double p;       /* adjusted for the number of tests; NAN if not tested */
    Verdict verdict;
} Change;

typedef struct {
    const Sweep *before, *after;
    bool of_variants, of_machines;
    double threshold;
    LIST(Change) changes;
    size_t verdicts[VERDICT_COUNT];
    size_t tests;
    size_t across_runs;    /* tests whose two sides were not interleaved in one run */
    size_t samples_needed; /* on each side, for a test to have any power */
} Comparison;

/* Cases pair up if they have the same variant name and values. `threshold` is a fraction. */
Comparison compare_sweeps(const Analysis *before, const Analysis *after, double threshold);
/* Pairs them likewise, and gives a ratio whatever their classes of machine, but tests none. */
Comparison compare_machines(const Analysis *before, const Analysis *after);
/* Cases pair up if they agree on every axis that both variants use. */
Comparison compare_variants(const Analysis *analysis, const Variant *before, const Variant *after,
                            double threshold);
/* The cases that got no verdict either way. */
size_t comparison_unjudged(const Comparison *comparison);
size_t comparison_regressions(const Comparison *comparison);
void comparison_release(Comparison *comparison);

#endif
