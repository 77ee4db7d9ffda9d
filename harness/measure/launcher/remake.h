/* Has make compile afresh. It goes by dates, so it would keep a program that was built by hand, or
 * for another case, with other flags. So when it asks for the date of a compiled file that this
 * build has not made, the tracer tells it one in 1970. No file is touched, and make's own rules
 * still decide what it writes. */
#pragma once

#include "measure/launcher/touch.h"

#include <sys/types.h>

typedef enum {
    REMAKE_NOTHING,
    REMAKE_ALL,
    /* The same build again. The programs that make kept last time get their true dates. */
    REMAKE_REST,
} Remaking;

/* Call it before each traced child. Returns false if it has no room for its notes. */
bool remake_begin(Remaking remaking);
/* A process is about to write the file, to read it or to run it. */
void remake_note_write(pid_t pid, const char *path, TraceSummary *summary);
void remake_note_read(const char *path, TraceSummary *summary);
void remake_note_run(const char *path, TraceSummary *summary);
/* A descendant has ended, as wait4 says. */
void remake_note_end(pid_t pid, int status, TraceSummary *summary);
/* The process is about to ask for the file's stat data. Returns whether it must get an old date. */
bool remake_wants_old_date(pid_t pid, const char *path, TraceSummary *summary);
/* Changes the answer, which is at `address` in the stopped process. */
bool remake_give_old_date(pid_t pid, uint64_t address);
