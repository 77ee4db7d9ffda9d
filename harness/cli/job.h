/* Turns the options that several commands share into what the schedule asks for. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "cli/command.h"
#include "schedule/job.h"

/* The config is the first operand, and notices go to stderr. */
JobRequest job_request(const Options *options);
/* Without --budget, the budget is INFINITY. */
bool budget_option(const Options *options, double *budget_s, Error *error);

#endif
