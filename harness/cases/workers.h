/* Gives a case's CPUs to the workers that are not OpenMP's: a program's own threads and processes,
 * and the teams of its libraries.
 *
 * An OpenMP runtime binds the main thread to the first place as soon as it is loaded, and whatever
 * that thread starts inherits the place. So unless a program is seen to have no workers but
 * OpenMP's, its threads are left unbound, and the process is kept to the case's CPUs. A library
 * that counts its CPUs then finds `threads`. Binding all but the main thread is worse than either,
 * since that thread starts out on another's CPU. */
#pragma once

#include "cases/recipe.h"

/* The variables that size a team, as for string_matches. BLAS libraries and NumExpr follow
 * OMP_NUM_THREADS unless one of their own is set. */
#define OVERRIDES_OF_OMP_NUM_THREADS                                                               \
    "OPENBLAS_NUM_THREADS*|OPENBLAS_DEFAULT_NUM_THREADS*|GOTO_NUM_THREADS*|MKL_NUM_THREADS*|"      \
    "MKL_DOMAIN_NUM_THREADS*|BLIS_NUM_THREADS*|BLIS_NT*|BLIS_JC_NT*|BLIS_PC_NT*|BLIS_IC_NT*|"      \
    "BLIS_JR_NT*|BLIS_IR_NT*|NUMEXPR_NUM_THREADS*"

/* Changes the variables and the CPUs of the recipe's command, but not its key. Call it once the
 * program has been built, since its file is read. */
void workers_provide(const CaseContext *context, const Case *sweep_case, Arena *arena,
                     Recipe *recipe);

/* The variables that the case must not inherit, as for string_matches; or NULL. */
const char *workers_withheld(const Sweep *sweep, const Case *sweep_case);

/* Whether the case's threads are bound by sweepbench's choice, with no MPI launcher. */
bool workers_are_bound_by_default(const Sweep *sweep, const Case *sweep_case);

/* The most CPU time that so many workers take in that time, with room for helpers and start-up. */
static inline double cpu_time_within(int workers, double wall_s) {
    return (1.1 * workers + 0.3) * wall_s + 0.05;
}
