/* Turns the launcher's reply into a status, and a reason that a person can read. */
#pragma once

#include "measure/launch.h"

/* Makes the sample of a process, with all that the launcher measured and no metric read from its
 * output. STATUS_OK means only that it exited well. */
Sample sample_of_process(Arena *arena, const Sweep *sweep, const Launch *launch, const Reply *reply,
                         const Output *output);
/* Makes the sample of a case that got no process, or whose process timed nothing. Every run tries
 * it again. */
Sample sample_not_started(Arena *arena, const Sweep *sweep, Status status, const char *reason);
/* Why a traced process that exited well is no sample, if it went on after a crash; or NULL. */
const char *crash_mistake(Arena *arena, const Variant *variant, const Sample *sample,
                          const TraceSummary *trace);

typedef struct {
    bool ok; /* it exited with status 0 */
    bool timed_out;
    bool kept_programs; /* see TraceSummary */
    bool make_failed;   /* and left old products */
    const char *reason; /* one line that says why it is not ok, or NULL */
    Output output;
} HelperResult;

/* Runs a helper, such as a compiler, a `version` command or squeue, to its end. It goes through the
 * launcher, so it has a timeout and cannot outlive the harness. A program that fails is a result;
 * only an interrupt or a lost launcher is an error. The result's text is in the arena. */
bool helper_run(Launcher *launcher, const Launch *launch, Arena *arena, HelperResult *result,
                Error *error);
