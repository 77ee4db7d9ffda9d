/* "wait_for_quiet": holds a sample back while other people's work would disturb it. */
#ifndef SCHEDULE_QUIET_H
#define SCHEDULE_QUIET_H

#include "schedule/executor.h"
#include "schedule/forecast/forecast.h"

/* Zeroed, it is ready. */
typedef struct {
    bool has_looked;  /* the load has been watched for long enough to be known */
    double resumes_s; /* a wait was in vain, and there is no other before this time */
} QuietWait;

/* Sets `*until_s` to the time until which the case should be held back at most, or to 0 if it
 * should start now. Fails only on an interrupt, as does quiet_wait. */
bool quiet_limit(QuietWait *wait, const Executor *executor, const Forecast *forecast,
                 const Case *sweep_case, double deadline_s, double *until_s, Error *error);
/* Returns when the machine is quiet enough for the case, or at `until_s`. */
bool quiet_wait(QuietWait *wait, const Executor *executor, const Case *sweep_case, double until_s,
                Error *error);

#endif
