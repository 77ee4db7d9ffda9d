#include "cases/cases.h"
#include "schedule/strategies.h"

static bool has_work(const Schedule *schedule, const Variant *variant) {
    LIST_EACH (planned, schedule->plan->cases)
        if (planned->sweep_case->variant == variant && plan_remaining(planned) &&
            !forecast_smaller_timeout(&schedule->forecast, planned))
            return true;
    return false;
}

static bool warm_up(Schedule *schedule, const Variant *variant, Error *error) {
    const Case *smallest = variant_smallest_case(schedule->plan->sweep, variant);
    double cut_off_s = warm_up_cut_off(schedule->began_s, schedule->deadline_s);
    bool ok = true, useful = !schedule->plan->cases.items[smallest->position].blocked;
    for (int i = 0;
         i < variant->warmups && ok && useful && schedule_has_time(schedule, smallest, cut_off_s);
         i++) {
        Attempt attempt = {.sweep_case = smallest,
                           .role = ROLE_WARM_UP,
                           .deadline_s = schedule->deadline_s,
                           .cut_off_s = cut_off_s};
        ok = schedule_attempt(schedule, &attempt, error);
        useful = attempt_exited_well(&attempt);
        arena_release(&attempt.arena);
    }
    return ok;
}

bool strategy_warm_up(Schedule *schedule, Error *error) {
    LIST_EACH (variant, schedule->plan->sweep->variants)
        if ((*variant)->warmups && has_work(schedule, *variant) &&
            !warm_up(schedule, *variant, error))
            return false;
    return true;
}
