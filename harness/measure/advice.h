/* Advice for what trips up a command that works in the user's shell: a sample starts in another
 * folder, and inherits none of OpenMP's settings. */
#ifndef MEASURE_ADVICE_H
#define MEASURE_ADVICE_H

#include "measure/launch.h"

/* Adds a warning for each OpenMP setting that is exported here and that a variant will not get. */
void advise_on_environment(Sweep *sweep);

/* The reason for which a process failed, with advice if an argument names a file that is beside the
 * config and not in the folder where the process ran. */
const char *advise_on_failure(Arena *arena, const char *reason, const Variant *variant,
                              const Step *step, const char *folder);

#endif
