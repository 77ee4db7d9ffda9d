/* Where a case's figure changes from one revision to the next. The ordinary samples only raise
 * suspicions. A step is confirmed by pairs of its two revisions, taken afterwards and back to back,
 * so that neither drift nor the luck that raised the suspicion is in them. The schedule and the
 * report both judge by this file. docs/revisions.md has the method. */
#pragma once

#include "analysis/summary.h"

/* The least step that a history reports, and that `bisect` looks for by default. */
#define STEP_THRESHOLD 0.02

/* Two samples with ROLE_PAIR. `from` is before `to`, and both are places in Lineage.working. */
typedef struct {
    size_t from, to;
    const Sample *before, *after;
} RevisionPair;

/* The cases that differ only in their revision, from the first to the last. */
typedef struct {
    const Sweep *sweep;
    LIST(const CaseResult *) all;
    const CaseResult *const *by_position; /* those of every lineage, and of none */
    /* Stale samples count only if it has no others, as in the report of a config just edited. */
    bool has_current;
    LIST(const CaseResult *) working; /* they are ok, or not measured yet */
    LIST(const CaseResult *) passed_over;
    LIST(RevisionPair) pairs;
    size_t places_tested; /* between neighbours, by any of those pairs */
    MetricId measure; /* the sweep's if all pairs (or revisions) have it, else end-to-end time */
} Lineage;

typedef LIST(Lineage *) Lineages;

Lineages lineages_of(Arena *arena, const Dataset *dataset);
/* Whether the case has samples that count in its lineage. */
bool lineage_has_measured(const Lineage *lineage, const CaseResult *result);
/* The pairs that one step may have before it is left undecided. */
size_t lineage_most_pairs(const Lineage *lineage);
/* How much worse the later side was, in logarithms. */
double pair_loss(const Lineage *lineage, const RevisionPair *pair);

/* What the pairs of two revisions say. */
typedef struct {
    const Lineage *lineage;
    const CaseResult *before, *after;
    size_t pairs;
    Ratio ratio;   /* after over before, whichever way is better */
    Estimate loss; /* the same, turned so that above 1 is worse */
    double odds;   /* that they have won; see steps.c */
} RevisionStep;

typedef LIST(RevisionStep) RevisionSteps;

typedef struct {
    RevisionSteps confirmed;
    RevisionSteps open;      /* suspected, and more pairs would tell */
    RevisionSteps undecided; /* suspected, and max_repeats pairs have not told */
    double unseen; /* the noise may keep a step below this fraction from being suspected */
} HistorySteps;

/* A sweep with fewer than three revisions has none. */
bool sweep_has_history(const Sweep *sweep);
HistorySteps history_steps(Arena *arena, const Analysis *analysis, const Lineages *lineages);

typedef enum {
    BISECT_NONE,  /* the last revision is not worse than the first by the threshold */
    BISECT_OPEN,  /* the pairs so far do not tell */
    BISECT_WORSE, /* it is worse, and no one step is confirmed */
    BISECT_FOUND,
    BISECT_BROKEN, /* the last revision is bad, and an earlier one works */
} BisectState;

typedef struct {
    BisectState state;
    /* The largest confirmed loss that has not been undone, or else the same as `whole`. */
    RevisionStep step;
    /* With a broken last revision, the step goes from the last that is known to work to the next
     * that is known to break so. This is the one to try next, or NULL if none is left. It is the
     * step's own `after` while that may have failed by chance, and a revision's baseline if only
     * that can show whether its answer is wrong. */
    const CaseResult *untried;
    RevisionStep whole; /* from the first revision that works to the last */
    bool needs_ends;    /* more pairs of those two must show how much of the loss has lasted */
} Bisection;

typedef struct {
    size_t all, failed;
} RunCount;

RunCount runs_of(const CaseResult *result);
/* The step has no sides if there are not two revisions to compare. */
Bisection lineage_bisection(const Lineage *lineage, double threshold);
/* The last of two or more working revisions that is known to be no worse than the first, if a loss
 * is known before it; or else 0. That loss has been mended, though no pairs may say where. */
size_t lineage_recovery(const Lineage *lineage, double threshold);
/* For each of two or more working revisions, the sum of the known steps up to it that `bisect` will
 * not blame, in logarithms. Those are the gains, and the losses that were undone. It says nothing
 * of those between the first and the recovery. */
double *lineage_cleared_levels(Arena *arena, const Lineage *lineage, double threshold);
