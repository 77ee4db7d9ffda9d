/* Logs the files that a child and its descendants name. A seccomp filter stops them at the system
 * calls that take a path, and ptrace lets the launcher read it. Neither needs root. */
#pragma once

#include "measure/launcher/remake.h"

#include <sys/types.h>

/* The launcher calls the first, and then the child the second. Both set errno if they fail. */
bool trace_attach(pid_t child, Remaking remaking);
bool trace_filter_self(bool with_links);

/* Deals with a process or thread that wait4 says has stopped, and lets it go on. Returns whether it
 * was stopped by a signal, as it would have been without us. */
bool trace_handle_stop(pid_t pid, int status, int log, TraceSummary *summary);
/* Notes a descendant that wait4 says has ended, if it crashed. */
void trace_handle_end(pid_t pid, int status, TraceSummary *summary);
