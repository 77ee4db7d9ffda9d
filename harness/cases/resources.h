/* How many processes, threads and CPUs a case asks for, and what its MPI launcher is told. */
#pragma once

#include "model/sweep.h"

/* Whole numbers, from 1. */
typedef struct {
    int ranks;   /* from the variant's "ranks", or the -n of its mpirun, mpiexec or srun */
    int threads; /* of each rank: the `threads` axis, or else the OMP_NUM_THREADS that it is given
                  */
    /* Ranks times threads. Without ranks, a scaling axis of the user's is taken to count workers
     * that the program starts by itself, and takes their place. */
    int cpus;
    bool ranks_known, threads_known; /* a count that is not known is 1 */
} Resources;

Resources case_resources(const Sweep *sweep, const Case *sweep_case);

/* The template that the variant's "env" has for this variable, or NULL. */
const char *variant_variable(const Variant *variant, const char *name);

typedef enum { MPI_NO_LAUNCHER, MPI_MPIRUN, MPI_SRUN } MpiLauncherKind;

typedef struct {
    MpiLauncherKind kind;
    size_t position; /* of its name, in Variant.command */
    Strings options; /* the templates between its name and the program: a view of the command */
} MpiLauncher;

/* Finds mpirun, mpiexec or srun in the variant's command. */
MpiLauncher mpi_launcher_of(const Variant *variant);

/* The value of the first option that has one of the names, which are separated by bars and
 * written without dashes. It is "" for a last option, and NULL if there is no such option. */
const char *mpi_option(const MpiLauncher *launcher, const char *names);

/* The template for the variant's number of ranks, from its "ranks" or its launcher; or NULL. */
const char *variant_ranks_template(const Variant *variant);
/* Whether it has an MPI launcher or "ranks". */
bool variant_has_ranks(const Variant *variant);
