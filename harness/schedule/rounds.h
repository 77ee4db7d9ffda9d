/* A round gives one turn to each case that has the fewest samples, in a seeded shuffle, so that
 * drift in the machine's speed falls on all cases alike. */
#ifndef SCHEDULE_ROUNDS_H
#define SCHEDULE_ROUNDS_H

#include "schedule/schedule.h"

/* Every one of the cases must still want a sample. */
bool round_run(Schedule *schedule, const PlannedCases *cases, Error *error);

#endif
