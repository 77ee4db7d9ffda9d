/* Picks the line that best says why a process failed out of what it printed. */
#ifndef MEASURE_COMPLAINT_H
#define MEASURE_COMPLAINT_H

#include "base/text.h"

/* The last line of stderr that is not blank, or else the last of stdout that begins with "error",
 * or "". Open MPI's notices, between rows of dashes, count only if there is nothing else; and then
 * the first that tells a cause does. */
const char *complaint_of(Arena *arena, const char *output, const char *errors) NEVER_NULL;

#endif
