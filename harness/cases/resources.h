/* How many processes, threads and CPUs a case asks for. */
#ifndef CASES_RESOURCES_H
#define CASES_RESOURCES_H

#include "model/sweep.h"

/* Whole numbers, from 1. */
typedef struct {
    int ranks;   /* from the variant's "ranks", or the -n of its mpirun, mpiexec or srun */
    int threads; /* of each rank: the `threads` axis, or else the OMP_NUM_THREADS of its "env" */
    /* Ranks times threads. Without ranks, a scaling axis of the user's is taken to count workers
     * that the program starts by itself, and takes their place. */
    int cpus;
    bool ranks_known; /* if not, `ranks` is 1 */
} Resources;

Resources case_resources(const Sweep *sweep, const Case *sweep_case);

/* The template that the variant's "env" has for this variable, or NULL. */
const char *variant_variable(const Variant *variant, const char *name);

#endif
