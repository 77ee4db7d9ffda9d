/* Reads the cores that this process may use from hwloc, and the shape of its job from Slurm. */
#ifndef MEASURE_MACHINE_TOPOLOGY_H
#define MEASURE_MACHINE_TOPOLOGY_H

#include "model/topology.h"

#include <hwloc.h>

/* On success, the caller ends with hwloc_topology_destroy. */
bool hardware_load(hwloc_topology_t *hardware, Error *error);
/* The CPUs of this process's affinity mask. The caller frees the bitmap. */
hwloc_bitmap_t hardware_usable_cpus(hwloc_topology_t hardware);
/* The core after `core`, or the first for NULL. Where cores are not known, each CPU is one. */
hwloc_obj_t hardware_next_core(hwloc_topology_t hardware, hwloc_obj_t core);
Topology topology_read(hwloc_topology_t hardware, hwloc_const_bitmap_t usable, Arena *arena);

/* A set of CPUs as "0-3,8". */
const char *cpu_set_text(Arena *arena, hwloc_const_bitmap_t cpus);

#endif
