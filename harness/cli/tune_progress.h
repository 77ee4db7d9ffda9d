/* The progress of `tune` on stderr: one line that is redrawn on a terminal, and in a log a line for
 * each new best, each new kind of trouble and each stage. */
#ifndef CLI_TUNE_PROGRESS_H
#define CLI_TUNE_PROGRESS_H

#include "commands/session.h"

/* Set `quiet`, and leave the rest zero. */
typedef struct {
    bool quiet, line_shown;
    HashIndex said; /* what has been told once, and is not told again */
} TuneProgress;

TuneEvents tune_progress_events(TuneProgress *progress);

#endif
