/* A config opened on this machine: what `run`, `plan`, `try`, `status` and `submit` begin with. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "cli/command.h"
#include "measure/runner.h"
#include "results/location.h"
#include "schedule/plan.h"

typedef struct {
    Sweep sweep;
    const char *results_folder, *reports_folder;
    Runner runner;
    Record record;
    Plan plan;
} Job;

/* The steps, in order. Release the job after any of them. */
bool job_read_config(Job *job, const Options *options, Error *error);
/* Expands the sweep for this machine, and prints the config's warnings. */
bool job_expand(Job *job, Error *error);
/* The first step that starts a process. Without `keep_builds` nothing is left in the results
 * folder. */
bool job_start_runner(Job *job, bool keep_builds, Error *error);
/* Prints the record's notices. */
bool job_plan(Job *job, const Options *options, Error *error);
void job_release(Job *job);

#endif
