/* What the commands that open a job have in common: their options, and how they end. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "cli/command.h"
#include "commands/run.h"

/* The config is the first operand, and notices go to stderr. */
JobRequest job_request(const Options *options);
/* Without --budget, the budget is INFINITY. */
bool budget_option(const Options *options, double *budget_s, Error *error);

/* Says why measuring has failed, unless it was interrupted, and how to go on. Returns the error's
 * exit status, or 0 after an interrupt. */
int tell_of_stop(const Options *options, const RunOutcome *outcome, const Error *error);
/* After an interrupt it is 128 plus the signal's number, as a shell would report it. */
int status_unless_interrupted(int status);

#endif
