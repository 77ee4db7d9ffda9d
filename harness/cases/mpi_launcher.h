/* Finds mpirun, mpiexec or srun in a variant's command, and reads the options given to it. */
#ifndef CASES_MPI_LAUNCHER_H
#define CASES_MPI_LAUNCHER_H

#include "model/variant.h"

typedef enum { MPI_NO_LAUNCHER, MPI_MPIRUN, MPI_SRUN } MpiLauncherKind;

typedef struct {
    MpiLauncherKind kind;
    size_t position; /* of its name, in Variant.command */
    Strings options; /* the templates between its name and the program: a view of the command */
} MpiLauncher;

MpiLauncher mpi_launcher_of(const Variant *variant);

/* The value of the first option that has one of the names, which are separated by bars and
 * written without dashes. It is "" for a last option, and NULL if there is no such option. */
const char *mpi_option(const MpiLauncher *launcher, const char *names);

/* The template for the variant's number of ranks, from its "ranks" or its launcher; or NULL. */
const char *variant_ranks_template(const Variant *variant);
/* Whether it has an MPI launcher or "ranks". */
bool variant_has_ranks(const Variant *variant);

#endif
