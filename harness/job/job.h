/* A job is a config opened on this machine. `run`, `plan`, `try`, `status` and `submit` all begin
 * with one, and each takes as many of these steps as it needs, in this order:
 *
 * 1. job_read_config reads the config, and names the sweep's folders.
 * 2. job_expand probes the machine, and lists the cases for it.
 * 3. job_start_runner starts the launcher, and asks the variants for their versions.
 * 4. job_plan reads the record, and works out what is missing.
 * 5. job_begin_run starts a run in the record. From then on job_executor can store samples.
 *
 * Release the job after any step, whether or not it succeeded. */
#ifndef JOB_JOB_H
#define JOB_JOB_H

#include "job/activity.h"
#include "record/writer.h"
#include "results/location.h"
#include "schedule/executor.h"
#include "schedule/plan.h"

/* What the command line asks for. */
typedef struct {
    Location location;
    PlanChoices choices;
    bool tuning; /* the job is for `tune`, which binds a case only once it has a sample */
    /* Shows the user a warning or a remark, as soon as there is one. */
    void (*notice)(const char *format, ...) PRINTF_LIKE(1);
    /* Checks what only a later stage understands, before time is spent on measuring. May be NULL.
     */
    bool (*check)(const Sweep *sweep, Error *error);
} JobRequest;

typedef struct {
    JobRequest request;
    Sweep sweep;
    const char *results_folder, *reports_folder;
    Runner runner;
    Record record;
    Plan plan;
    Run run;
    Writer writer;
    ActivityLog activity; /* the executor notes its steps there, if the caller has begun it */
    bool waiting;         /* the last step that it noted was a wait */
} Job;

bool job_read_config(Job *job, JobRequest request, Error *error);
bool job_expand(Job *job, Error *error);
/* Without `keep_builds` nothing is left in the results folder. */
bool job_start_runner(Job *job, bool keep_builds, Error *error);
bool job_plan(Job *job, Error *error);
/* Binds the plan's cases to their keys, and writes that at once if it changes the report. */
bool job_begin_run(Job *job, Error *error);
void job_release(Job *job);

/* Takes the first three steps, for a command that stores nothing. */
bool job_open(Job *job, JobRequest request, Error *error);
/* Makes the sweep's folders, so that what could fail in the morning fails now, and locks out a
 * second run until `*lock` is closed. Slurm tasks share the folder, so they leave `*lock` alone. */
bool job_claim_folders(const Job *job, int *lock, Error *error);
/* Once the cases are listed, tells of what looks mistaken in the config or the environment. */
void job_show_warnings(Job *job);
/* Its clock is CLOCK_BOOTTIME. */
Executor job_executor(Job *job);

#endif
