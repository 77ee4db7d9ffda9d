/* The best tuning of a variant on one problem, and how the others stand against it. Nothing stores
 * a winner: every table, finding and export gets it from here, out of the samples as they are. */
#pragma once

#include "analysis/summary.h"

/* The variant's best case by that measure. NULL if none is ok, or `tunings` is NULL. */
const Summary *variant_fastest(const VariantSummary *tunings, MetricId measure);
/* The same among its cases that do this much work (see case_own_size). */
const Summary *variant_fastest_at(const VariantSummary *tunings, MetricId measure,
                                  const AxisValue *own_size);
/* The fastest of the cases, or NULL if there are none. One that was oversubscribed or disturbed
 * gives way to a cleaner one that is not far behind, and that no other is shown to beat. */
const Summary *fastest_clean_case(const SummaryRefs *cases, MetricId measure);
/* The best of some tunings of one variant on one problem, by the rule that chooses the best of them
 * all; NULL if none has the measure. The list must not be empty, and its items are overwritten. */
const Summary *best_tuning_among(SummaryRefs cases);
/* Whether its figures are from samples that `tune` took after it had chosen. */
bool summary_is_fresh(const Summary *summary);
/* Whether load could explain how far a cost is behind the best. A rate's cost is negative. */
bool may_owe_lag_to_load(bool is_disturbed, double cost, double best);

typedef struct {
    size_t tunings;       /* the number that can be compared with the best, itself included */
    const Summary *worst; /* NULL if none can */
    SummaryRefs ties; /* those that are not shown to be worse than the best, the fastest first */
    size_t unjudged;  /* others that have too few samples to tell */
    bool may_owe_to_drift; /* one that is not shown to be worse is from a run that nothing links */
} Tuning;

Tuning tuning_of(Arena *arena, const VariantSummary *tunings);
uint32_t axes_that_differ(const Sweep *sweep, const Case *a, const Case *b);
