/* Starts, times and reaps one child, and leaves none of its descendants behind. */
#pragma once

#include "measure/launcher/protocol.h"

typedef struct {
    const char *folder, *stdin_path;
    char **argv, **envp;
    Request request;
} Child;

/* `signals` is a signalfd for SIGCHLD and SIGCONT. The reply must be in shared memory, where a
 * forked child can write to it. Returns false if the harness went away. */
bool child_run(const Child *child, int signals, Reply *reply);
