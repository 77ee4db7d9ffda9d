/* Stand-ins that time a rank's calls of MPI. */
#pragma once

#include <stdbool.h>

/* Whether a function of this name is one of MPI's, and can be timed. */
bool call_is_timed(const char *name);
/* A function that times `real`, or NULL if there is no room for another. One thread at a time may
 * ask. */
void *call_stand_in(const char *name, void *real);
