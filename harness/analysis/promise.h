/* What "precision" promises, and how it gives slow cases an interval from few samples. */
#pragma once

#include "analysis/summary.h"

enum { MOST_BORROWED_FREEDOM = 20 };

/* Whether the precision chooses the case's number of samples. */
static inline bool case_is_promised(const Sweep *sweep, const Case *sweep_case) {
    return sweep->sampling.precision > 0 && !sweep_case->excepted && !sweep_case->variant->limit;
}

static inline int samples_for_interval(const Sweep *sweep) {
    return sweep->sampling.precision > 0 ? MIN_SAMPLES_WITH_SCATTER : MIN_SAMPLES_FOR_INTERVAL;
}

/* The case's speedup over `divisor` by their common measure or, if that is NULL, its own median as
 * a ratio to an exact 1. */
Ratio promised_ratio(const Summary *summary, const Summary *divisor);
/* Whether the figure has an interval, and one as narrow as the sweep's precision asks. */
bool is_precise(const Sweep *sweep, Estimate figure);

/* Finds each case's next smaller problem, and gives its measures the scatter pooled with that. */
void promise_lend_scatter(Analysis *analysis);
/* Flags the cases whose promised figure is not precise. It needs their baselines. */
void promise_flag_misses(Analysis *analysis);
