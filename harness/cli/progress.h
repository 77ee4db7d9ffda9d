/* A run's progress on stderr: a bar on a terminal, plain lines in a log. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "schedule/forecast.h"
#include "schedule/rounds.h"

typedef struct {
    const Plan *plan;
    double deadline_s;
    bool quiet, terminal, bar_shown;
    size_t done_before;
    Outlook outlook;
    double outlook_at_s, drawn_at_s, started_at_s;
    const PlannedCase *current;
    bool warming_up;
    HashIndex said; /* the troubles told so far */
} Progress;

/* Hooks the progress into the rounds and their launcher. */
void progress_begin(Progress *progress, Rounds *rounds, bool quiet);
void progress_end(Progress *progress, Rounds *rounds);

/* "about 3m 20s", "at least 5 s" or "unknown", for the samples that remain. */
void outlook_add_time(Text *text, const Outlook *outlook);

#endif
