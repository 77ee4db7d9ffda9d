/* Control samples. A case that is added to stored results runs at another hour than its baseline
 * did, when the machine may be faster or slower. So the run repeats a few stored cases among its
 * new ones, and analysis/run_levels.h works out from them how far the machine's speed has shifted.
 *
 * Each variant that would be divided across two runs needs one link to the earlier run. The link's
 * control is a case stored by that run: cheap enough to repeat, and otherwise as like the added
 * case as can be. Controls are spread evenly over the run, and are paid for out of the time that
 * other samples have taken, so that they never have more than their share. */
#ifndef SCHEDULE_CONTROLS_H
#define SCHEDULE_CONTROLS_H

#include "schedule/forecast/forecast.h"

typedef struct {
    const Case *example;    /* one of the cases that need the link */
    const Variant *against; /* the variant that it is divided by */
    const Run *earlier;
    int wanted, taken;
    PlannedCase *control; /* NULL while none can be afforded */
    double cost_s;        /* what one sample of it may take */
} ControlLink;

typedef struct {
    LIST(ControlLink) links;
    double expected_samples, other_samples; /* in this run, controls aside */
    double other_s, control_s;              /* what the samples so far have taken */
    double choose_again_at;                 /* a number of other samples */
    double share_s;                         /* what each link can expect to spend */
    Arena arena;
} Controls;

void controls_begin(Controls *controls, const Plan *plan);
void controls_release(Controls *controls);

/* Accounts for a process of any role. A control that was not `good` is not tried again. */
void controls_note(Controls *controls, const Case *sweep_case, SampleRole role, double wall_s,
                   bool good);
/* The stored case to repeat now, or NULL. `seconds_left` is what the run's deadline leaves. */
PlannedCase *controls_next(Controls *controls, const Forecast *forecast, double seconds_left);

#endif
