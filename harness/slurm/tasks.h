/* Splits what is missing into Slurm tasks, from a login node that cannot see the compute nodes. */
#ifndef SLURM_TASKS_H
#define SLURM_TASKS_H

#include "schedule/plan.h"

typedef struct {
    ShortText id; /* a case_task() */
    int cpus;     /* 0 for a whole node */
    int gpus;
} Task;

typedef LIST(Task) Tasks;

/* Returns the newest run that was a Slurm task, or NULL. */
const Run *cluster_last_run(const Record *record);
/* Expands the sweep with the thread counts of that run's node, and plans it against what the
 * cluster's nodes have measured. Where none has, every case is new: the task then finds out. */
bool cluster_plan(Plan *plan, Sweep *sweep, Record *record, const PlanChoices *choices,
                  Error *error);
/* Returns the tasks with work left, ordered so that those with equal needs are together. Cases that
 * a node skipped count as work only with `retry_skipped`. */
Tasks tasks_missing(Arena *arena, const Plan *plan, bool retry_skipped);

#endif
