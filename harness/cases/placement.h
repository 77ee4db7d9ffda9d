/* Puts a case's threads and ranks on this machine's cores.
 *
 * A recipe starts out with OMP_PLACES=cores, which means the same on any machine and is what its
 * key holds. That leaves the choice of cores to the OpenMP runtime and to mpirun, whose defaults
 * can put a whole team on one socket or one core. So once the topology is known:
 *
 * - a single process gets a list of places, one for each thread;
 * - mpirun or srun is told where the ranks go (rank_places.h).
 *
 * Whatever the user has chosen, in "env" or in the launcher, stands. */
#pragma once

#include "model/sweep.h"
#include "model/topology.h"

/* Changes a case's command and its NAME=VALUE variables. */
void placement_apply(const Sweep *sweep, const Case *sweep_case, const Topology *topology,
                     Arena *arena, Strings *argv, Strings *env);

/* A CPU for each thread of a single process, in the order of its places; none if they do not fit.
 */
CpuIds team_cpus(Arena *arena, const Topology *topology, Placement placement, int threads);

/* Whether the variant's command has a program, such as taskset or mpirun, that sets its CPUs. */
bool variant_sets_its_cpus(const Variant *variant);
