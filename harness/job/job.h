/* A job is a config opened on this machine. `run`, `tune`, `plan`, `try`, `status` and `submit` all
 * begin with job_read_config, and go on with job_open if they need the cases.
 *
 * Release the job after either, whether or not it succeeded. */
#pragma once

#include "job/activity.h"
#include "record/writer.h"
#include "results/location.h"
#include "results/source.h"
#include "schedule/tune.h"

/* What the command line asks for. */
typedef struct {
    Location location;
    PlanChoices choices;
    size_t max_trials;       /* for `tune`, the most tunings of each target; otherwise 0 */
    double bisect_threshold; /* for `bisect`, the least loss to look for; otherwise 0 */
    size_t jobs;             /* the most builds at a time, or 0 to go by the machine */
    double patience_s;       /* becomes the sweep's SweepSampling.patience_s */
    bool is_brief; /* for `time`: the progress is a bar or nothing, and the same command resumes
                      nothing */
    /* Shows the user a warning or a remark, as soon as there is one. */
    void (*notice)(const char *format, ...) PRINTF_LIKE(1);
    /* Checks what only a later stage understands, before time is spent. May be NULL. */
    bool (*check)(const Sweep *sweep, Error *error);
    /* These are for a run that plans again, since a file has changed under it. */
    Strings products; /* the files that its processes have written so far */
    bool is_last_pass;
} JobRequest;

typedef struct {
    JobRequest request;
    Sweep sweep;
    const char *results_folder, *reports_folder;
    Space space;
    Targets targets; /* if the cases are left for a search to list */
    Runner runner;
    Record record;
    Plan plan;
    Run run;
    Writer writer;
    ActivityLog activity; /* the executor notes its steps there, if the caller has begun it */
    bool waiting;         /* the last step that it noted was a wait */
} Job;

/* How far a job is opened. Each takes the steps of those before it. */
typedef enum {
    JOB_TO_TRY,    /* looks at the machine, lists the cases and starts the launcher */
    JOB_TO_PLAN,   /* reads the record, and works out what is missing */
    JOB_TO_MEASURE /* begins a run in the record, so that job_executor can store samples */
} JobUse;

/* Reads the config, and names the sweep's folders. */
bool job_read_config(Job *job, JobRequest request, Error *error);
/* Only JOB_TO_MEASURE leaves anything on the disk. Given a `lock`, it makes the sweep's folders, so
 * that what could fail in the morning fails now, and keeps out a second run until `*lock` is
 * closed. Slurm tasks share the folder, so they leave `*lock` alone. */
bool job_open(Job *job, JobUse use, int *lock, Error *error);
/* Has builds and cases traced from now on, as JOB_TO_MEASURE does by itself. */
void job_begin_watch(Job *job);
void job_release(Job *job);

/* Learns the files of stored cases that have no list, as those of release 0.2.0. If one is newer
 * than the samples, it sets Schedule.files_changed. */
bool job_trace_stored_cases(Job *job, Schedule *schedule, Error *error);

/* Its clock is CLOCK_BOOTTIME. */
Executor job_executor(Job *job);

/* Finds the keys that `run` would use now, so that a report can tell which samples are stale. It
 * starts no process but the variants' `version` commands. */
FindPrograms find_present_programs;
