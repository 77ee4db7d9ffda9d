/* Sends a sweep's jobs to Slurm, and finds them in its queue again.
 *
 * For each job that sbatch accepts, the sweep's folder gets a list of the tasks that its array
 * indices stand for: JOB.tasks, or JOB@CLUSTER.tasks if it went to another cluster. The queue is
 * searched for those ids alone, since options can change a job's name, partition and all else. */
#ifndef SLURM_QUEUE_H
#define SLURM_QUEUE_H

#include "slurm/commands.h"
#include "slurm/script.h"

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

#endif
