/* The strategy of `run`. With plain repeats and no budget it is just the rounds. Otherwise what a
 * case should get depends on the samples so far, and the rounds go in legs. */
#include "cases/cases.h"
#include "schedule/ration.h"
#include "schedule/review.h"
#include "schedule/revisions.h"
#include "schedule/strategies.h"

#include <math.h>

/* A leg lasts this share of the run so far, or of the time to the deadline if that is less. */
static const double LEG_SHARE = 0.05;
/* A review walks every case and sample. These keep it to a small part of the leg's cost. */
static const double LEG_S_PER_SAMPLE = 20e-6;
enum { CASES_PER_TURN_OF_A_LEG = 64 };

/* Each variant that has work to do warms up on its smallest case. A sample that was put off may
 * need the whole budget. */
static bool warm_up(Schedule *schedule, const Variant *variant, Error *error) {
    const Plan *plan = schedule->plan;
    LIST_EACH (planned, plan->cases)
        if (planned->sweep_case->variant == variant && plan_remaining(planned) &&
            schedule_put_off_s(schedule, planned) == 0 &&
            !forecast_smaller_timeout(&schedule->forecast, planned))
            return schedule_warm_up(
                schedule, schedule_case(schedule, variant_smallest_case(plan->sweep, variant)),
                error);
    return true;
}

static Leg next_leg(const Schedule *schedule) {
    const Plan *plan = schedule->plan;
    double now_s = schedule_now(schedule), least_s = 0;
    LIST_EACH (planned, plan->cases)
        least_s += LEG_S_PER_SAMPLE * (1 + quota_taken(&planned->quota));
    double share_s = LEG_SHARE * fmin(now_s - schedule->began_s, schedule->deadline_s - now_s);
    return (Leg){1 + plan->cases.count / CASES_PER_TURN_OF_A_LEG, now_s + fmax(least_s, share_s),
                 now_s + least_s};
}

static bool has_turns(const Schedule *schedule) {
    LIST_EACH (planned, schedule->plan->cases)
        if (schedule_turns_left(schedule, planned))
            return true;
    return false;
}

/* Once the ration is used up, the time that is left goes to whatever still fits. */
static void revise_turns(Schedule *schedule, bool *is_rationed) {
    Plan *plan = schedule->plan;
    int *before = memory_zeroed(plan->cases.count + 1, sizeof *before);
    for (size_t i = 0; i < plan->cases.count; i++)
        before[i] = schedule_turns_left(schedule, &plan->cases.items[i]);
    bool begins_anew = !has_turns(schedule);
    /* A rehearsal has no samples to judge. */
    if (schedule->executor.store)
        plan_review(plan, &schedule->forecast);
    if (*is_rationed)
        ration_turns(schedule);
    if (*is_rationed && !has_turns(schedule)) {
        *is_rationed = false;
        ration_lift(schedule);
    }
    schedule->line = begins_anew ? 0 : schedule->line;
    for (size_t i = 0; i < plan->cases.count; i++) {
        bool has_changed = before[i] != schedule_turns_left(schedule, &plan->cases.items[i]);
        if (begins_anew || (has_changed && schedule->line > 0)) {
            schedule->cases.items[i].from = schedule->line;
            schedule->cases.items[i].turns = 0;
        }
    }
    free(before);
}

static bool take_wanted_samples(Schedule *schedule, bool is_rationed, Error *error) {
    while (is_rationed || plan_needs_reviews(schedule->plan)) {
        revise_turns(schedule, &is_rationed);
        if (!has_turns(schedule))
            return true;
        if (!rounds_take_leg(schedule, next_leg(schedule), error))
            return false;
    }
    return strategy_rounds(schedule, error);
}

/* The last controls can change what the precision needs, and a later run must find nothing to do.
 */
bool strategy_whole_run(Schedule *schedule, Error *error) {
    LIST_EACH (variant, schedule->plan->sweep->variants)
        if ((*variant)->warmups && !warm_up(schedule, *variant, error))
            return false;
    return take_wanted_samples(schedule, isfinite(schedule->deadline_s), error) &&
           schedule_link_runs(schedule, error) && take_wanted_samples(schedule, false, error) &&
           strategy_confirm_steps(schedule, error);
}
