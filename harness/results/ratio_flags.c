#include "results/ratio_flags.h"

#include "results/metric_samples.h"

#include <math.h>

/* Adds, for each run, the share of the samples that it took, times `sign`. */
static void add_run_shares(const Samples *samples, double sign, double *shares) {
    LIST_EACH (sample, *samples)
        shares[sample->run->number] += sign / (double)samples->count;
}

/* Adds up the positive shares of the runs that took the samples, and zeroes them all. */
static double take_surplus(const Samples *samples, double *shares) {
    double surplus = 0;
    LIST_EACH (sample, *samples) {
        surplus += fmax(0, shares[sample->run->number]);
        shares[sample->run->number] = 0;
    }
    return surplus;
}

/* A resumed sweep has both sides of a ratio in both runs, and that is fair. A case is marked when
 * half or more of its samples have no counterpart from the same run in its baseline. `shares` is
 * indexed by run number, and is zero before and after. */
static bool is_from_other_runs(const Sweep *sweep, const CaseResult *result, MetricId measure,
                               double *shares) {
    Arena arena = {0};
    Samples own = samples_for_metric(&arena, sweep, result, measure);
    Samples baselines = samples_for_metric(&arena, sweep, result->baseline, measure);
    add_run_shares(&own, 1, shares);
    add_run_shares(&baselines, -1, shares);
    double unmatched = take_surplus(&own, shares);
    take_surplus(&baselines, shares);
    arena_release(&arena);
    return baselines.count && unmatched > 0.499;
}

void dataset_flag_ratios(Dataset *dataset) {
    if (!dataset->runs.count)
        return;
    size_t last_run = (size_t)dataset->runs.items[dataset->runs.count - 1]->number;
    double *shares = memory_zeroed(last_run + 1, sizeof *shares);
    LIST_EACH (result, dataset->cases) {
        const CaseResult *baseline = result->baseline;
        if (!baseline || baseline == result || result->status != STATUS_OK ||
            baseline->status != STATUS_OK)
            continue;
        if (baseline->stale)
            result->flags |= 1u << FLAG_OLD_VERSION;
        LIST_EACH (measure, dataset->sweep->measures)
            if (is_from_other_runs(dataset->sweep, result, *measure, shares))
                result->flags |= 1u << FLAG_OTHER_RUN;
    }
    free(shares);
}
