/* Drift within a run that fell on one side of a ratio more than on the other.
 *
 * Drift cancels if samples are spread evenly. But with "precision" a case's count grows as its
 * noise shows, and a budget can put a case off, so most of its samples can come after those of the
 * other side. An interval allows only for the imbalance of a shuffle. */
#pragma once

#include "analysis/summary.h"

typedef struct {
    const Summary *earlier; /* the side whose samples came first; NULL if there is no lag */
    double margin;          /* how far it may have moved the ratio, in logarithms */
} Lag;

/* There is a lag if one side's samples of the run came later than is usual in a shuffle, and its
 * median moves by more than chance when the last are left out until they do not. If even its first
 * came after the other's middle one, the drift is unknown and the margin is infinite. */
Lag summaries_lag(const Summary *a, MetricId a_metric, const Summary *b, MetricId b_metric,
                  const Run *run);
