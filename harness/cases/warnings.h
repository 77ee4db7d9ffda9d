/* Warnings about a valid config whose cases are probably not what its author meant. */
#ifndef CASES_WARNINGS_H
#define CASES_WARNINGS_H

#include "cases/space.h"

/* Adds them to Sweep.warnings. */
void space_warn(Space *space);

#endif
