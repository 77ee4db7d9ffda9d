/* A target is what one search is about: one variant on one problem. It joins a tuner, which knows
 * only indices and costs, to the config's space of cases and to their samples. Stored samples and
 * new ones reach the tuner in the same way, so `tune` goes on where it stopped. */
#pragma once

#include "cases/space.h"
#include "schedule/first_use.h"
#include "search/tuner.h"

typedef struct {
    Space *space;
    /* The first tuning that the config allows, which is tried first. For the baseline's variant it
     * is the baseline. */
    Point first_point;
    const Case *first_case;
    size_t axes[MAX_AXES]; /* for each axis of the search, its position in the sweep */
    SearchSpace search_space;
    Tuner tuner;
    LIST(const Case *) cases; /* those whose samples the tuner is to know; in the sweep's arena */
    HashIndex adopted;        /* the identities of those */
    MetricId measure;         /* the first of the sweep's that any good sample has, or NO_METRIC */
    bool selected;            /* --only does not leave it out */
    size_t skips_in_a_row;
    FirstUses first_uses;
    double ahead_s; /* what its first trial took, if a batch was built along with it */
    double fresh_s; /* what its fresh samples would take, with the favourite so far */
    bool broken;    /* the config could not be worked out for some tuning, and `error` says why */
    Error error;
} Target;

typedef struct {
    LIST(Target *) all;
    HashIndex by_case;
} Targets;

/* Makes a target for each variant and problem that has an allowed tuning, and adds its first case
 * to the sweep. Release the targets whether or not this succeeds. */
bool targets_list(Targets *targets, Space *space, size_t max_trials, const Strings *only,
                  Error *error);
void targets_release(Targets *targets);
/* The target that the case belongs to, or NULL. */
Target *target_of(const Targets *targets, const Case *sweep_case);

/* Adds the case to those whose samples the tuner is to know. */
void target_adopt(Target *target, const Case *sweep_case);
/* Gives the tuning's case, which joins the plan if it is new. The config must allow the tuning. */
bool target_plan(Target *target, Schedule *schedule, const size_t *tuning, PlannedCase **planned,
                 Error *error);
/* The tuning that one of the target's cases stands for, or NULL if the config does not allow it. */
const size_t *target_tuning(Target *target, const Case *sweep_case);
/* NULL if the case has not been tried. */
const Trial *target_trial(Target *target, const Case *sweep_case);
/* The case that was tried, or NULL for no trial. */
const Case *target_tried_case(Target *target, const Trial *trial);
/* The winner or else the best so far; NULL if no tuning has worked. */
const Case *target_favourite(Target *target);
/* Whether the case has been tried, and has failed or was wrong. */
bool target_rules_out(Target *target, const Case *sweep_case);
/* The value of the measure that the trial's cost stands for. */
double target_value(const Target *target, const Trial *trial);

/* Begins the tuner again, from the samples of the target's cases in the order they were taken. */
void target_replay(Target *target, const Plan *plan);
/* Tells the tuner of a sample that the case has just been given. */
void target_add_sample(Target *target, const Plan *plan, const Case *sweep_case,
                       const Sample *sample);
