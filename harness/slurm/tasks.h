/* Splits what is missing into Slurm tasks, from a login node that cannot see the compute nodes.
 * The sbatch options that the user wrote have a say in their size. */
#pragma once

#include "schedule/plan.h"

/* The nodes of a partition. What is not known is 0. */
typedef struct {
    int cores, cpus; /* of the node with the fewest cores */
    int most_cores;
} NodeSize;

/* What a task asks Slurm for. */
typedef struct {
    int nodes;         /* 0 leaves that to the user's options, and `ranks` is then the total */
    int ranks;         /* Slurm's tasks on each node; 0 in a sweep without ranks */
    int cpus_per_rank; /* 0 for whole nodes */
    int gpus;          /* on each node */
} Allocation;

typedef struct {
    ShortText id; /* a case_task() */
    Allocation allocation;
} Task;

typedef LIST(Task) Tasks;

/* Returns the newest run that was a Slurm task, or NULL. */
const Run *cluster_last_run(const Record *record);
/* Expands the sweep with the thread counts of that run's node, or else of `node`, and plans it
 * against what the cluster's nodes have measured. Where none has, every case is new: the task then
 * finds out. */
bool cluster_plan(Plan *plan, Sweep *sweep, Record *record, NodeSize node,
                  const PlanChoices *choices, Error *error);
/* Returns the tasks with work left, ordered so that those with equal needs are together. Cases that
 * a node skipped count as work only with `retry_skipped`. */
Tasks tasks_missing(Arena *arena, const Plan *plan, NodeSize node, bool retry_skipped);
/* Orders allocations, as strcmp does strings. */
int allocations_compare(const Allocation *a, const Allocation *b);

bool sweep_has_ranks(const Sweep *sweep);

/* Whether "--NAME" or "--NAME=VALUE" has one of the names, given as for string_matches. */
bool option_is(const char *option, const char *names);
/* The value of the user's last option with one of the names: "" if it has none, NULL if no such
 * option is there. */
const char *users_option(const SlurmSettings *settings, const char *names);
/* Whether the user's options say how many nodes or tasks a job has. */
bool user_sizes_jobs(const SlurmSettings *settings);
/* Refuses options with which a queued job could not be traced to its tasks. */
bool users_options_check(const SlurmSettings *settings, Error *error);
