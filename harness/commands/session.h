/* What the steps of `tune` share: the job, its targets, and the taking of one sample. */
#ifndef COMMANDS_SESSION_H
#define COMMANDS_SESSION_H

#include "job/job.h"
#include "schedule/tune/target.h"

/* What `tune` tells whoever shows its progress. */
typedef struct {
    void *context;
    void (*starting)(void *context, const Target *target, const Case *sweep_case, SampleRole role);
    /* The tuner has been told of the sample. `why_wrong` is NULL unless its answer is wrong. */
    void (*finished)(void *context, const Target *target, const Case *sweep_case,
                     const Sample *sample, const char *why_wrong);
    void (*ended)(void *context);
} TuneEvents;

typedef struct {
    Job job;
    Space space;
    Targets targets;
    LIST(PlannedCase) cases; /* by position; the job's plan has only those known at the start */
    TuneEvents events;
    double began_s, deadline_s; /* on CLOCK_BOOTTIME */
    bool budget_spent;          /* a sample was given up for lack of time */
    bool search_was_shortened;  /* so that the rest would fit the budget */
} TuneSession;

/* Gives the target's tuner all that the record has of it. */
void session_replay(TuneSession *session, Target *target);
/* The target that the case belongs to, or NULL. */
Target *session_target_of(const TuneSession *session, const Case *sweep_case);
const CaseVersion *session_version(const TuneSession *session, const Case *sweep_case);
/* How long one sample of the case has taken, or 0 if it has no good one. */
double session_cost_s(const TuneSession *session, const Case *sweep_case);
/* The case of the target's best tuning so far, or NULL. */
const Case *target_favourite(Target *target);

/* Gives the tuning's case, which gets a key if it is new, or NULL if the config does not allow it.
 */
bool session_case(TuneSession *session, Target *target, const size_t *tuning, Case **sweep_case,
                  Error *error);
/* Takes and stores a sample, and tells the tuner of it. `round` counts from 1 in each batch of
 * fresh samples. If time runs out, nothing is stored and `budget_spent` is set. */
bool session_sample(TuneSession *session, Target *target, const size_t *tuning, SampleRole role,
                    size_t round, Error *error);

#endif
