/* Chooses the cores for a team of threads.
 *
 * Cores are handed out in laps: the fast cores, then the efficiency cores, then a second thread for
 * each core that has a second hardware thread, and so on. Only the last lap has a choice to make.
 * `close` takes its first cores. `spread` shares its threads evenly among the sockets, each
 * socket's among its NUMA nodes, and spaces each node's out over its cores. */
#ifndef CASES_TEAM_PLACES_H
#define CASES_TEAM_PLACES_H

#include "base/text.h"
#include "model/topology.h"
#include "model/variant.h"

/* How many threads each core gets, by position in Topology.cores. NULL if they do not fit. */
const int *team_on_cores(Arena *arena, const Topology *topology, Placement placement, int threads);
/* Appends a value for OMP_PLACES with one place, a whole core, for each thread. */
void team_describe(Text *text, const Topology *topology, const int *team);

#endif
