#include "cases/task_id.h"

#include "cases/cases.h"
#include "cases/resources.h"

#include <stdio.h>
#include <string.h>

int case_cpus_per_rank(const Sweep *sweep, const Case *sweep_case) {
    Resources wanted = case_resources(sweep, sweep_case);
    if (sweep->slurm.cpus)
        return sweep->slurm.cpus;
    return wanted.ranks_known ? wanted.threads : wanted.cpus;
}

int case_nodes(const Sweep *sweep, const Case *sweep_case, int node_cores) {
    if (!node_cores)
        return 1;
    int ranks = case_resources(sweep, sweep_case).ranks;
    int per_node = node_cores / case_cpus_per_rank(sweep, sweep_case);
    return per_node ? (ranks + per_node - 1) / per_node : ranks;
}

ShortText case_task(const Sweep *sweep, const Case *sweep_case, int node_cores) {
    /* Weak scaling divides times on different problems, so there the sweep counts as one. */
    uint32_t mask = sweep->scaling.weak ? 0 : sweep->baseline->axes & axes_of_problem(sweep);
    ShortText id = hash_text(values_digest(sweep, sweep_case->values, mask));
    if (node_cores)
        snprintf(id.string + TASK_PROBLEM_LENGTH, sizeof id.string - TASK_PROBLEM_LENGTH, "-%dx%d",
                 case_nodes(sweep, sweep_case, node_cores), node_cores);
    return id;
}

static int node_cores_of(const char *task) {
    const char *times = strchr(task, 'x');
    long cores = times ? strtol(times + 1, NULL, 10) : 0;
    return cores > 0 && cores <= INT32_MAX ? (int)cores : 0;
}

bool task_has_case(const char *task, const Sweep *sweep, const Case *sweep_case) {
    return string_equal(task, case_task(sweep, sweep_case, node_cores_of(task)).string);
}

bool tasks_overlap(const char *a, const char *b) {
    return strncmp(a, b, TASK_PROBLEM_LENGTH) == 0 &&
           (string_equal(a, b) || node_cores_of(a) != node_cores_of(b));
}
