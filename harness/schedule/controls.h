/* Control samples. A case that is added to stored results runs at another hour than they did, when
 * the machine may be faster or slower. So the run repeats a few stored cases among its new ones,
 * and analysis/run_levels.h works out from them how far each variant's level has moved.
 *
 * Whatever a run measures must be linked to every stored case on its problem. If its own variant
 * has a case that reaches the stored one's run, a control of that case links it. If not, as for a
 * new or edited variant, the stored case's variant needs the control. The needs are found as the
 * samples come, so any strategy gets its controls. A link takes one for each round, and pays for it
 * out of the time that other samples have taken. */
#pragma once

#include "analysis/run_levels.h"
#include "schedule/forecast/forecast.h"

typedef struct {
    const Plan *plan;
    RunLevels levels; /* as they were before this run */
    HashIndex links_by_group, stored_by_problem, needs_by_problem, sampled_by_case;
    HashIndex warm_variants;
    LIST(struct ControlLink *) links; /* those that are needed so far */
    struct ControlLink *due;          /* the one whose control is being taken */
    double other_samples;             /* in this run, controls aside */
    double other_s, control_s;        /* what the samples so far have taken */
    double choose_again_at;           /* a number of other samples */
    double run_s;                     /* what the other samples are expected to take in all */
    Arena arena;
} Controls;

/* It takes its controls from Plan.stored, so it has none unless plan_list_stored was called. */
void controls_begin(Controls *controls, const Plan *plan);
void controls_release(Controls *controls);

/* Accounts for a process of any role. A control that was not `good` is not tried again. */
void controls_note(Controls *controls, const Case *sweep_case, SampleRole role, double wall_s,
                   bool good);
/* The stored case to repeat now, or NULL. It is none of Plan.cases, and its case may be unlisted.
 * `seconds_left` is what the run's deadline leaves. */
PlannedCase *controls_next(Controls *controls, const Forecast *forecast, double seconds_left);
/* For the end of a run. A kill, a budget or a search can leave the tunings of one variant on one
 * problem in runs that nothing links, and then drift would choose the best. This asks for the
 * controls that link those runs to this one. No other sample may follow. */
void controls_ask_for_missing(Controls *controls);
