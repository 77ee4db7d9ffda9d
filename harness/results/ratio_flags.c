#include "results/ratio_flags.h"

#include <math.h>

/* Adds, for each run, the share of the case's samples that it took, times `sign`. */
static void add_run_shares(const CaseResult *result, double sign, double *shares) {
    double count = 0;
    LIST_EACH (sample, result->samples)
        count += sample_counts(sample);
    LIST_EACH (sample, result->samples)
        if (sample_counts(sample))
            shares[sample->run->number] += sign / count;
}

/* Adds up the positive shares of the runs that took the case's samples, and zeroes them all. */
static double take_surplus(const CaseResult *result, double *shares) {
    double surplus = 0;
    LIST_EACH (sample, result->samples) {
        surplus += fmax(0, shares[sample->run->number]);
        shares[sample->run->number] = 0;
    }
    return surplus;
}

/* A resumed sweep has both sides of a ratio in both runs, and that is fair. A case is marked when
 * half or more of its samples have no counterpart from the same run in its baseline. `shares` is
 * indexed by run number, and is zero before and after. */
static bool is_from_other_runs(const CaseResult *result, double *shares) {
    add_run_shares(result, 1, shares);
    add_run_shares(result->baseline, -1, shares);
    double unmatched = take_surplus(result, shares);
    take_surplus(result->baseline, shares);
    return unmatched > 0.499;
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
        if (is_from_other_runs(result, shares))
            result->flags |= 1u << FLAG_OTHER_RUN;
    }
    free(shares);
}
