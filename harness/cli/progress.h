/* The progress of `run` or `tune` on stderr: one line that is redrawn on a terminal, and plain
 * lines in a log. A search logs only each new best, each new kind of trouble and each stage. */
#pragma once

#include "job/job.h"

/* Set `quiet`, and leave the rest zero. */
typedef struct {
    bool quiet, terminal, bar_shown;
    const Schedule *schedule;
    Job *job;
    size_t done_before;
    Outlook outlook;
    double outlook_at_s, drawn_at_s, started_at_s;
    const Case *current; /* the case whose process is running, or NULL */
    SampleRole role;
    bool waiting;   /* the current case is held back until the machine is quiet */
    HashIndex said; /* what has been told once, and is not told again */
} Progress;

/* These are the hooks of a RunRequest whose context is a Progress. */
void progress_begin(void *context, Schedule *schedule, Job *job);
void progress_end(void *context);

/* Appends "about 3m 20s", "at least 5 s" or "unknown", for the samples that remain. */
void outlook_add_time(Text *text, const Outlook *outlook);
