/* Which cases make up one Slurm task. `submit` and the node work this out apart, from the task's id
 * alone, so an id depends neither on the machine nor on the config's other values.
 *
 * An id begins with the hash of a problem. In a sweep with ranks it goes on with "-2x24", and the
 * task has only those of the problem's cases that need 2 nodes of 24 cores. */
#pragma once

#include "model/sweep.h"

enum { TASK_PROBLEM_LENGTH = 16 };

/* With `node_cores` 0, the task has the whole problem. */
ShortText case_task(const Sweep *sweep, const Case *sweep_case, int node_cores);
bool task_has_case(const char *task, const Sweep *sweep, const Case *sweep_case);
/* Whether two tasks can have a case in common. */
bool tasks_overlap(const char *a, const char *b);

/* The CPUs that each of a case's ranks is given under Slurm. */
int case_cpus_per_rank(const Sweep *sweep, const Case *sweep_case);
/* The fewest nodes that hold the case's ranks. It is 1 if `node_cores` is 0. */
int case_nodes(const Sweep *sweep, const Case *sweep_case, int node_cores);
