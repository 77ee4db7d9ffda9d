#include "schedule/quiet.h"

#include <math.h>

/* The load is known only once it has been watched for this long. */
static const double LOOK_S = 0.3;

/* Returns when the machine is quiet enough for the case, or at `until_s`. */
static bool wait_until(Schedule *schedule, const Case *sweep_case, double until_s, Error *error) {
    const Executor *executor = &schedule->executor;
    if (schedule->events.waiting)
        schedule->events.waiting(schedule->events.context, sweep_case, until_s);
    double began_s = schedule_now(schedule), now_s = began_s;
    while (now_s < until_s) {
        if (!executor->sleep(executor->context, fmin(LOOK_S, until_s - now_s), error))
            return false;
        if (!executor->is_busy(executor->context, sweep_case))
            return true;
        now_s = schedule_now(schedule);
    }
    /* On a machine that is never quiet, a full wait before every sample would lose the night. So
     * the run now measures for as long as it has waited. */
    schedule->waits_again_s = now_s + (now_s - began_s);
    return true;
}

bool wait_for_quiet(Schedule *schedule, const Case *sweep_case, Error *error) {
    const Executor *executor = &schedule->executor;
    double longest_s = schedule->plan->sweep->sampling.wait_for_quiet_s;
    if (longest_s <= 0 || !executor->is_busy || schedule->in_pair > 1)
        return true;
    if (!schedule->knows_load && !executor->sleep(executor->context, LOOK_S, error))
        return false;
    schedule->knows_load = true;
    if (!executor->is_busy(executor->context, sweep_case)) {
        schedule->waits_again_s = 0;
        return true;
    }
    double now_s = schedule_now(schedule);
    if (now_s < schedule->waits_again_s)
        return true;
    double needed_s = forecast_outlook(&schedule->forecast).seconds + schedule->reserved_s;
    double until_s = fmin(now_s + longest_s, schedule->deadline_s - FORECAST_MARGIN * needed_s);
    if (until_s > now_s)
        return wait_until(schedule, sweep_case, until_s, error);
    schedule->waits_again_s = now_s + longest_s;
    return true;
}
