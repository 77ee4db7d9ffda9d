/* Talks to Slurm through sbatch, squeue and scontrol. */
#ifndef SLURM_QUEUE_H
#define SLURM_QUEUE_H

#include "measure/launch.h"
#include "slurm/script.h"

typedef struct {
    Launcher launcher;
    Arena arena;
    const char *name;   /* of the sweep's jobs */
    const char *folder; /* results/NAME/slurm, absolute */
} Slurm;

typedef struct {
    size_t running, waiting; /* tasks */
    bool report_waiting;
    const char *reason; /* why some task waits, or NULL */
    Strings arrays;     /* the job ids that have tasks queued */
    HashIndex tasks;    /* by hash_string(0, id) */
} Queue;

/* Starts no process; the first question to Slurm does. */
void slurm_begin(Slurm *slurm, const char *sweep_name, const char *results_folder);
void slurm_release(Slurm *slurm);

/* Finds the sweep's jobs that are queued or running. Slurm is asked only if any were ever
 * submitted. Release `queue->tasks`. */
bool slurm_read_queue(Slurm *slurm, Queue *queue, Error *error);
/* Returns the most tasks that one array may have. */
size_t slurm_array_limit(Slurm *slurm);
/* Submits the batch, and notes which tasks its array indices stand for. */
bool slurm_submit(Slurm *slurm, const Batch *batch, const Task *tasks, size_t count,
                  const char **job, Error *error);

#endif
