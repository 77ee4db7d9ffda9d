/* Asks Slurm about the cluster, sends it a sweep's jobs, and finds them in its queue again.
 *
 * For each job that sbatch accepts, the sweep's folder gets a list of the tasks that its array
 * indices stand for: JOB.tasks, or JOB@CLUSTER.tasks if it went to another cluster. The queue is
 * searched for those ids alone, since options can change a job's name, partition and all else. */
#pragma once

#include "measure/launch.h"
#include "slurm/script.h"

typedef struct {
    Launcher launcher;
    Arena arena;
    const char *name;    /* of the sweep's jobs */
    const char *folder;  /* results/NAME/slurm, absolute */
    const char *cluster; /* where sbatch said that the last job went; NULL for the local one */
} Slurm;

/* Starts no process; the first question to Slurm does. */
void slurm_begin(Slurm *slurm, const char *sweep_name, const char *results_folder);
void slurm_release(Slurm *slurm);

/* Returns the most tasks that one array may have. */
size_t slurm_array_limit(Slurm *slurm);
/* The size of the nodes in the partition that the jobs go to. It is zero if sinfo does not say. */
NodeSize slurm_node_size(Slurm *slurm, const SlurmSettings *settings);

typedef struct {
    size_t running, waiting; /* tasks */
    bool report_waiting;
    const char *reason; /* why some task waits, or NULL */
    Strings arrays;     /* the job ids that have tasks queued */
    Strings tasks;      /* the ids of those tasks */
} Queue;

/* Finds the sweep's jobs that are queued or running. Slurm is asked only if any were ever
 * submitted. The queue is held by the arena of `slurm`. */
bool slurm_read_queue(Slurm *slurm, Queue *queue, Error *error);
bool queue_has_task(const Queue *queue, const Task *task);

/* Submits the batch, which is the report job if it has no tasks. */
bool slurm_submit(Slurm *slurm, const Batch *batch, const Task *tasks, size_t count,
                  const char **job, Error *error);
/* Whether tasks were submitted that no report job has followed. */
bool slurm_report_is_due(Slurm *slurm);
