/* A run's progress on stderr: a bar on a terminal, plain lines in a log. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "schedule/schedule.h"

/* Set `quiet`, and leave the rest zero. */
typedef struct {
    bool quiet, terminal, bar_shown;
    const Schedule *schedule;
    Launcher *launcher;
    size_t done_before;
    Outlook outlook;
    double outlook_at_s, drawn_at_s, started_at_s;
    const Case *current; /* the case whose process is running, or NULL */
    SampleRole role;
    bool waiting;   /* the current case is held back until the machine is quiet */
    HashIndex said; /* the troubles told so far */
} Progress;

/* These are the hooks of a RunRequest whose context is a Progress. */
void progress_begin(void *context, Schedule *schedule, Launcher *launcher);
void progress_end(void *context);

/* Appends "about 3m 20s", "at least 5 s" or "unknown", for the samples that remain. */
void outlook_add_time(Text *text, const Outlook *outlook);

#endif
