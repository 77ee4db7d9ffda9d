/* The CPUs that a process has been given, as the line that `doctor --cpus` prints:
 *
 *     node2: CPUs 2-3,26-27, cores 2-3, Slurm step 4
 *
 * A core is named by its first CPU. The step is left out where there is none. */
#ifndef MEASURE_MACHINE_OWN_CPUS_H
#define MEASURE_MACHINE_OWN_CPUS_H

#include "base/text.h"

#include <hwloc.h>

typedef struct {
    const char *host, *step; /* the step may be NULL */
    hwloc_bitmap_t cpus, cores;
} OwnCpus;

/* Appends the line for this process. */
bool own_cpus_describe(Text *text, Error *error);
/* Finds those words at the end of `line`, which it changes and points into. */
bool own_cpus_parse(char *line, OwnCpus *own);
void own_cpus_release(OwnCpus *own);

#endif
