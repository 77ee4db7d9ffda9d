/* Picks the line that best says why a process failed out of what it wrote to stderr. */
#ifndef MEASURE_COMPLAINT_H
#define MEASURE_COMPLAINT_H

#include "base/text.h"

/* The last line that is not blank, or "". Open MPI's notices, between rows of dashes, count only if
 * there is nothing else; and then the first that tells a cause does. */
const char *complaint_of(Arena *arena, const char *errors) NEVER_NULL;

#endif
