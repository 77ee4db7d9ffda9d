/* Lists all the cases of a sweep. */
#ifndef CASES_EXPAND_H
#define CASES_EXPAND_H

#include "model/sweep.h"

/* Fills the sweep's cases and problems, once. "cores" and "max" become the counts given. */
bool sweep_expand(Sweep *sweep, int cores, int cpus, Error *error);

#endif
