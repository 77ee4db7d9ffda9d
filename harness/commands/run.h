/* The whole of `run` or `tune` up to the report: opens a job, measures what its plan lacks, and
 * begins again if a program was rebuilt meanwhile. */
#pragma once

#include "job/job.h"

typedef struct {
    JobRequest job;
    double budget_s; /* or INFINITY */

    /* These are called around each pass of measuring, so that the caller can show its progress. */
    void *context;
    void (*began)(void *context, Schedule *schedule, Job *job);
    void (*ended)(void *context);
} RunRequest;

typedef struct {
    const char *results_folder; /* NULL if there is nothing to report on */
    bool task_had_bad_case;
    int lock; /* held until the outcome is released, so that it covers the report too */
    Arena arena;
} RunOutcome;

/* Whether or not this succeeds, the outcome is filled in and must be released. */
bool run_sweep(const RunRequest *request, RunOutcome *outcome, Error *error);
void run_outcome_release(RunOutcome *outcome);

/* The part of a budget that is for measuring. The rest is kept for writing the report. */
double budget_for_measuring(double budget_s);
