/* What `tune` leaves among a case's samples. case_result.c reads them. */
#pragma once

#include "record/record.h"

/* The reason of a trial that was ended for being slow begins with this. */
#define CUT_SHORT "cut short"

/* Its wall time is the limit that it ran into, or NAN in a record of an earlier release. */
/* Under any other measure, a try that was cut short may have spent its time on a set-up. */
static inline bool measure_times_whole_process(MetricId measure) {
    return measure == METRIC_E2E || measure == METRIC_WALL;
}

static inline bool sample_was_cut_short(const Sample *sample) {
    return sample->status == STATUS_SKIPPED && string_starts_with(sample->reason, CUT_SHORT);
}

/* The latest batch of samples that `tune` took afresh, of a winner or a baseline. */
typedef struct {
    size_t count;               /* without those that were discarded */
    const Sample *first, *last; /* among the version's extras, or NULL */
} FreshBatch;

FreshBatch version_fresh_batch(const CaseVersion *version);
