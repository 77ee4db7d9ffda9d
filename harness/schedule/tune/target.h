/* A target is what one search is about: one variant on one problem. It joins a tuner, which knows
 * only indices, to the config's space of cases. */
#ifndef SCHEDULE_TUNE_TARGET_H
#define SCHEDULE_TUNE_TARGET_H

#include "cases/space.h"
#include "schedule/tune/replay.h"

typedef struct {
    Space *space;
    /* The first tuning that the config allows, which is tried first. For the baseline's variant it
     * is the baseline. */
    Point first_point;
    const Case *first_case;
    size_t axes[MAX_AXES]; /* for each axis of the search, its position in the sweep */
    SearchSpace search_space;
    Tuner tuner;
    Costing costing;
    bool selected; /* --only does not leave it out */
    bool warm;     /* its variant has had its warm-ups */
    size_t skips_in_a_row;
    bool broken; /* the config could not be worked out for some tuning, and `error` says why */
    Error error;
} Target;

typedef LIST(Target *) Targets;

/* Makes a target for each variant and problem that has an allowed tuning, and adds its first case
 * to the sweep. Release the targets whether or not this succeeds. */
bool targets_list(Targets *targets, Space *space, size_t max_trials, Error *error);
void targets_release(Targets *targets);

/* Adds the tuning's case to the sweep, if it is not there yet. */
bool target_case(Target *target, const size_t *tuning, Case **sweep_case, Error *error);
/* The tuning that one of the target's cases stands for, or NULL if the config does not allow it. */
const size_t *target_tuning(Target *target, const Case *sweep_case);
bool target_has(const Target *target, const Case *sweep_case);

#endif
