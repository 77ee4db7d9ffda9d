/* Runs Slurm's commands, and asks them about the cluster. */
#ifndef SLURM_COMMANDS_H
#define SLURM_COMMANDS_H

#include "measure/launch.h"
#include "slurm/tasks.h"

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

/* Runs words[0] from the PATH, with `input` on its stdin and without the variables that
 * `withheld` matches. A refusal is passed on in its own words. */
bool slurm_ask(Slurm *slurm, Strings words, const char *input, const char *withheld, char **answer,
               Error *error);

/* Returns the most tasks that one array may have. */
size_t slurm_array_limit(Slurm *slurm);
/* The size of the nodes in the partition that the jobs go to. It is zero if sinfo does not say. */
NodeSize slurm_node_size(Slurm *slurm, const SlurmSettings *settings);

#endif
