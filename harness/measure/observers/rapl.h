/* The energy counters of the CPU's sockets (RAPL), as Linux shows them in its powercap folder. */
#pragma once

#include "base/memory.h"

#define POWERCAP_FOLDER "/sys/class/powercap"

typedef struct {
    double joules; /* NAN if it cannot be read */
    double range;  /* the joules at which it goes back to 0 */
} RaplCounter;

typedef LIST(RaplCounter) RaplCounters;

RaplCounters rapl_read(Arena *arena, const char *powercap_folder);
/* The joules of all sockets between two readings `seconds` apart. Where those cannot be told, it
 * gives NAN and says why in `*gap`. */
double rapl_joules(const RaplCounters *before, const RaplCounters *after, double seconds,
                   const char **gap);
