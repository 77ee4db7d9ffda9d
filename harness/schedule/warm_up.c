#include "cases/cases.h"
#include "schedule/strategies.h"

/* Warm-ups store nothing, so with a greater share they could use up every run's budget. */
static const double WARM_UP_SHARE = 0.1;

static bool has_work(const Schedule *schedule, const Variant *variant) {
    LIST_EACH (planned, schedule->plan->cases)
        if (planned->sweep_case->variant == variant && plan_remaining(planned) &&
            !forecast_smaller_timeout(&schedule->forecast, planned))
            return true;
    return false;
}

static bool warm_up(Schedule *schedule, const Variant *variant, Error *error) {
    const Case *smallest = variant_smallest_case(schedule->plan->sweep, variant);
    double cut_off_s =
        schedule->began_s + WARM_UP_SHARE * (schedule->deadline_s - schedule->began_s);
    bool ok = true, useful = !schedule->plan->cases.items[smallest->position].blocked;
    for (int i = 0;
         i < variant->warmups && ok && useful && schedule_has_time(schedule, smallest, cut_off_s);
         i++) {
        Attempt attempt = {.sweep_case = smallest,
                           .role = ROLE_WARM_UP,
                           .deadline_s = schedule->deadline_s,
                           .cut_off_s = cut_off_s};
        ok = schedule_attempt(schedule, &attempt, error);
        useful = exit_codes_include(&attempt.sweep_case->variant->exit_codes,
                                    attempt.entry.sample.exit_code);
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
