/* What the commands that open a job have in common: their options, and how they end. */
#pragma once

#include "cli/source.h"
#include "commands/run.h"

/* The config is the first operand, and notices go to stderr. */
JobRequest job_request(const Options *options);
/* Without --budget, the budget is INFINITY. */
bool budget_option(const Options *options, double *budget_s, Error *error);
/* Reads an option's whole number. Without a `text`, it leaves the count as it is. */
bool count_option(const char *name, const char *text, int most, size_t *count, Error *error);

/* Carries out `run` or `tune`, with its progress, and reports on whatever was measured. After an
 * interrupt the status is 128 plus the signal's number, as a shell would give it. */
int measure_and_report(const Options *options, JobRequest job, ShowSource *report);
int status_unless_interrupted(int status);
