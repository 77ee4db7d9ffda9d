/* Builds side by side. When a case needs its build, those of the cases to come start with it, each
 * under a launcher of its own. All have ended before anything else runs, so none is beside a
 * sample. */
#pragma once

#include "measure/build_places.h"

/* The caller may set the first group of members, and zeroes the rest. */
typedef struct {
    size_t jobs; /* the most builds at a time; 0 for as many as the machine can take */
    /* Gives the cases that will be sampled, one for each call, and then NULL. `*cursor` begins at
     * 0. Without this, nothing is built ahead. */
    const Case *(*coming_case)(void *context, size_t *cursor);
    void *context;
    bool has_rival_tasks; /* other Slurm tasks may be building, or running what was built */

    BuildPlaces places;
    LIST(Launcher *) launchers; /* besides the runner's */
    HashIndex failed;           /* the results, by folder */
    HashIndex passed_cases;     /* those that need not be looked at again */
    double cpus_of_one;         /* the most that a build has kept busy */
    size_t limit;               /* if not 0, more at a time were too many */
} Builders;

struct Runner;

/* Builds, untimed, unless the build exists with its inputs unchanged, or has already failed in this
 * run. `*tried` is how the build went, or NULL if it was there already. If one of its inputs was
 * edited meanwhile, that is the `*changed_file`, and the build must not be used. */
bool build_ensure(struct Runner *runner, const Variant *variant, const Recipe *recipe,
                  double timeout_s, const HelperResult **tried, const char **changed_file,
                  Error *error);
/* How many tunings of the case may be built at a time. It is 1 if they all have one build. */
size_t builds_at_once(struct Runner *runner, const Case *sweep_case);
/* Returns once no build is left running. Call it before the runner's own launcher is stopped. */
void builders_release(Builders *builders);
