/* All that a strategy may do to the world: read the clock, take a sample, store it, or wait. A job
 * gives the real executor, and the unit tests give one with a made-up clock that starts no process.
 */
#ifndef SCHEDULE_EXECUTOR_H
#define SCHEDULE_EXECUTOR_H

#include "measure/sampler.h"
#include "record/record.h"

typedef struct {
    void *context;
    /* Seconds on the clock that deadlines are given in. */
    double (*now)(void *context);
    /* Does what sampler_take does. */
    bool (*take)(void *context, Attempt *attempt, Error *error);

    /* The rest may be NULL, for an executor that cannot do them. */
    /* Puts the sample in the record, and adds it to the version. */
    bool (*store)(void *context, CaseVersion *version, SampleEntry *entry, Error *error);
    /* Does what runner_find_obstacle does. */
    bool (*find_obstacle)(void *context, const Variant *variant, const char **obstacle,
                          Error *error);
    /* Whether other people's work would disturb a sample of the case now. */
    bool (*is_busy)(void *context, const Case *sweep_case);
    /* Lets the time pass, and fails only on an interrupt. It is set if `is_busy` is. */
    bool (*sleep)(void *context, double seconds, Error *error);
} Executor;

#endif
