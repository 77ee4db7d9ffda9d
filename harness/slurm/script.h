/* Job scripts and their sbatch options. Config text reaches sbatch as arguments and the script as
 * quoted words, so only the "setup" lines are ever shell. */
#pragma once

#include "slurm/tasks.h"

/* What all jobs of one `submit` share. Paths are absolute. */
typedef struct {
    const SlurmSettings *settings;
    const char *name;    /* the jobs' */
    const char *folder;  /* for logs and lists of tasks */
    Strings run, report; /* the commands, without --task */
} Submission;

typedef struct {
    Strings options; /* for sbatch */
    const char *script;
    const char *withheld; /* as in a Launch: variables that would act as further options */
} Batch;

/* Makes an array of `count` tasks with equal needs, to start once the jobs in `after` have ended.
 */
Batch batch_for_tasks(Arena *arena, const Submission *submission, const Task *tasks, size_t count,
                      const Strings *after);
/* A `small` report job has none of the user's options that ask for time, memory or devices. */
Batch batch_for_report(Arena *arena, const Submission *submission, const Strings *after,
                       bool small);
/* Appends the script with its options as #SBATCH lines, for reading or for submitting by hand. */
void batch_describe(Text *text, const Batch *batch);
