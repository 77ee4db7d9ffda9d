/* What a running sweep tells `status` about itself. The run writes it into the lock file, which it
 * holds open anyway, so it is believed only while the lock is held. The first line is JSON, with
 * the deadline and the options. The second is overwritten at each step: a time, a space and a
 * phrase. */
#pragma once

#include "schedule/plan.h"

/* Zeroed, it writes nothing. A write that fails is passed over, since the run does not need it. */
typedef struct {
    int fd;
    size_t step_offset;
} ActivityLog;

/* `seconds_left` may be INFINITY. `run` is the run's number in the record. */
ActivityLog activity_begin(int lock, double seconds_left, const Strings *overrides,
                           const PlanChoices *choices, int run);
/* Notes a step such as "measuring", which the case's name follows. The case may be NULL. */
void activity_note(const ActivityLog *log, const char *doing, const Sweep *sweep,
                   const Case *sweep_case);

void activity_end(int lock);

/* Times are seconds since 1970. */
typedef struct {
    double deadline_s; /* NAN if there is none */
    Strings overrides;
    PlanChoices choices; /* those that a plan needs to see what the run has still to do */
    const char *step;    /* NULL if none has been noted */
    double step_began_s;
} Activity;

/* Returns whether the sweep in the folder is running. The activity's text is in the arena. */
bool activity_read(const char *results_folder, Arena *arena, Activity *activity);
