/* The whole of `sweepbench tune` up to the report. It opens a job as `run` does, but lists only the
 * cases that are stored and those that the search comes to.
 *
 * 1. Each baseline is sampled once, so that every answer can be checked as it comes.
 * 2. Each target in turn has its search and its race, within a share of the budget.
 * 3. All winners and their baselines are measured afresh, in shuffled rounds. */
#ifndef COMMANDS_TUNE_H
#define COMMANDS_TUNE_H

#include "commands/run.h"
#include "commands/session.h"

typedef struct {
    JobRequest job;
    double budget_s; /* or INFINITY */
    size_t max_trials;
    TuneEvents events;
} TuneRequest;

/* Whether or not this succeeds, the outcome is filled in and must be released. */
bool tune_sweep(const TuneRequest *request, RunOutcome *outcome, Error *error);

#endif
