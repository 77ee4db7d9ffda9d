/* Runs a helper program, such as a compiler, a `version` command or squeue, and captures what it
 * prints. It goes through the launcher, so it has a timeout and cannot outlive the harness. */
#ifndef MEASURE_HELPER_H
#define MEASURE_HELPER_H

#include "measure/launch.h"

typedef struct {
    bool ok; /* it exited with status 0 */
    bool timed_out;
    const char *reason; /* one line that says why it is not ok, or NULL */
    Output output;
} HelperResult;

/* Waits for the program to end. A program that fails is a result; only an interrupt or a lost
 * launcher is an error. The result's text is in the arena. */
bool helper_run(Launcher *launcher, const Launch *launch, Arena *arena, HelperResult *result,
                Error *error);

#endif
