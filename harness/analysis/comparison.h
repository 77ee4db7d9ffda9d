/* Pairs the cases of two sweeps, or of two variants or revisions in one, and judges each change. */
#pragma once

#include "analysis/analysis.h"
#include "results/two_configs.h"

/* From this many samples a side, a pair can be tested on its own scatter. */
enum { MIN_SAMPLES_FOR_VERDICT = 4 };

/* The least change that matters, unless the user names another. */
#define DEFAULT_THRESHOLD 0.05

/* The first five are read off the ratio's interval. */
typedef enum {
    VERDICT_UNCHANGED, /* it holds 1, and nothing beyond the threshold */
    VERDICT_SMALL,     /* it leaves out 1, but the change is within the threshold */
    VERDICT_FASTER,
    VERDICT_SLOWER,       /* a regression */
    VERDICT_INCONCLUSIVE, /* it leaves a change beyond the threshold open, or there is none */
    VERDICT_BROKEN,       /* was ok; now failed, timed out or wrong: a regression */
    VERDICT_OTHER_ANSWER, /* both are ok, but disagree: a regression */
    VERDICT_STALE,        /* the new side has changed since it was measured */
    VERDICT_MENDED,
    VERDICT_UNMEASURED, /* a side is skipped or lacks its figure, or both are bad */
    VERDICT_OTHER_MACHINE,
    VERDICT_RATIO_ONLY, /* machines are compared, and neither is a regression of the other */
    VERDICT_ONLY_OLD,
    VERDICT_ONLY_NEW,
    VERDICT_COUNT
} Verdict;

typedef struct {
    const Summary *before, *after; /* one is NULL if only the other side has the case */
    bool has_figures;              /* both have values of one metric, in units that convert */
    /* The metric that is compared, as each side's sweep numbers it: the new side's measure if both
     * have it and mean the same by it, else end-to-end time. */
    MetricId measure, measure_before;
    ReadingDifference reading; /* of the new side's measure, between two configs */
    bool is_of_two_problems;   /* the two configs link or derive other numbers for it */
    double unit_factor; /* brings the old side's values to the new side's unit; NAN if none does */
    Ratio ratio;        /* new over old, whichever way is better */
    double p;           /* adjusted for the number of tests; NAN if not tested */
    bool widened;       /* its interval says slower or faster, but the adjusted test does not */
    Verdict verdict;
} Change;

typedef struct {
    const Sweep *before, *after;
    bool of_variants, of_machines, of_revisions;
    double threshold;
    LIST(Change) changes;
    size_t verdicts[VERDICT_COUNT];
} Comparison;

/* Cases pair up if they have the same variant name and values. `threshold` is a fraction. */
Comparison compare_sweeps(const Analysis *before, const Analysis *after, double threshold);
/* Pairs them likewise, and gives a ratio whatever their classes of machine, but tests none. */
Comparison compare_machines(const Analysis *before, const Analysis *after);
/* Cases pair up if they agree on every axis that both variants use, and do the same work. */
Comparison compare_variants(const Analysis *analysis, const Variant *before, const Variant *after,
                            double threshold);
/* Holds each case at the sweep's last revision against itself at the first. */
Comparison compare_revisions(const Analysis *analysis, double threshold);
/* Judges one case against another of the same sweep, as if they were the only pair. */
Change compare_cases(const Summary *before, const Summary *after, double threshold);
/* The cases that got no verdict either way. */
size_t comparison_unjudged(const Comparison *comparison);
size_t comparison_regressions(const Comparison *comparison);
void comparison_release(Comparison *comparison);
