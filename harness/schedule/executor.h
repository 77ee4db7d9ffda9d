/* All that a strategy may do to the world: read the clock, take a sample and store it. A job gives
 * the real executor, and the unit tests give one with a made-up clock that starts no process. */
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
    /* Puts the sample in the record, and adds it to the version. */
    bool (*store)(void *context, CaseVersion *version, SampleEntry *entry, Error *error);
} Executor;

#endif
