/* Which of a case's samples a metric is taken from. Most come from the timed samples, and an
 * observer's come from the samples that it watched. */
#pragma once

#include "model/observed.h"
#include "results/dataset.h"

/* The good samples that count towards the metric, in the order taken. Where "kernel_from" has an
 * observer's metric stand in for it, they are copies with that value in its place. The list is in
 * the arena, or is the result's own. */
Samples samples_for_metric(Arena *arena, const Sweep *sweep, const CaseResult *result,
                           MetricId metric);
/* The good samples to which the observer gave a value. */
Samples samples_seen_by(Arena *arena, const Sweep *sweep, const CaseResult *result,
                        ObserverKind kind);
/* Whether other work disturbed the case's timed samples, or any of those. */
bool load_disturbed(Arena *arena, const Sweep *sweep, const CaseResult *result, ObserverKind kind);
/* The one of those whose end-to-end time is the median, or the lower of the middle two; or NULL. */
const Sample *median_seen_by(Arena *arena, const Sweep *sweep, const CaseResult *result,
                             ObserverKind kind);
/* Why some or all of the observer's values are missing from a case that is ok, or NULL. */
const char *observer_gap(Arena *arena, const Sweep *sweep, const CaseResult *result,
                         ObserverKind kind);
