/* How a process ended, as a sample. */
#ifndef MEASURE_ENDING_H
#define MEASURE_ENDING_H

#include "measure/launch.h"

/* The status, reason, times and memory. STATUS_OK here means only that it exited 0. */
Sample ending_to_sample(const Launch *launch, const Reply *reply, const Output *output,
                        Arena *arena);
/* The sample of a case that got no process. */
Sample sample_not_started(Status status, const char *reason);

#endif
