/* Reads the cores that this process may use from hwloc, and the shape of its job from Slurm. */
#pragma once

#include "base/text.h"
#include "model/topology.h"

#include <hwloc.h>

/* On success, the caller ends with hwloc_topology_destroy. */
bool hardware_load(hwloc_topology_t *hardware, Error *error);
/* The CPUs of this process's affinity mask. The caller frees the bitmap. */
hwloc_bitmap_t hardware_usable_cpus(hwloc_topology_t hardware);
Topology topology_read(hwloc_topology_t hardware, hwloc_const_bitmap_t usable, Arena *arena);

/* A set of CPUs as "0-3,8". */
const char *cpu_set_text(Arena *arena, hwloc_const_bitmap_t cpus);

/* The CPUs that a process has been given, as the line that `doctor --cpus` prints:
 *
 *     node2: CPUs 2-3,26-27, cores 2-3, Slurm step 4
 *
 * A core is named by its first CPU. The step is left out where there is none. */
typedef struct {
    const char *host, *step; /* the step may be NULL */
    hwloc_bitmap_t cpus, cores;
} OwnCpus;

/* Appends the line for this process. */
bool own_cpus_describe(Text *text, Error *error);
/* Finds those words at the end of `line`, which it changes and points into. */
bool own_cpus_parse(char *line, OwnCpus *own);
void own_cpus_release(OwnCpus *own);
