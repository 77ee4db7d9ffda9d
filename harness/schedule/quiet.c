#include "schedule/quiet.h"

#include <math.h>

/* The load is known only once it has been watched for this long. */
static const double LOOK_S = 0.3;

/* The work that is left may take longer than the forecast says, the more so under load. */
static const double FORECAST_MARGIN = 1.25;

bool quiet_limit(QuietWait *wait, const Executor *executor, const Forecast *forecast,
                 const Case *sweep_case, double deadline_s, double *until_s, Error *error) {
    double longest_s = forecast->plan->sweep->sampling.wait_for_quiet_s;
    *until_s = 0;
    if (longest_s <= 0 || !executor->is_busy)
        return true;
    if (!wait->has_looked && !executor->sleep(executor->context, LOOK_S, error))
        return false;
    wait->has_looked = true;
    if (!executor->is_busy(executor->context, sweep_case)) {
        wait->resumes_s = 0;
        return true;
    }
    double now_s = executor->now(executor->context);
    if (now_s < wait->resumes_s)
        return true;
    /* A flagged sample is better than none, so waiting gets only the time that a budget can spare.
     */
    double limit_s =
        fmin(now_s + longest_s, deadline_s - FORECAST_MARGIN * forecast_outlook(forecast).seconds);
    if (limit_s > now_s)
        *until_s = limit_s;
    else
        wait->resumes_s = now_s + longest_s;
    return true;
}

bool quiet_wait(QuietWait *wait, const Executor *executor, const Case *sweep_case, double until_s,
                Error *error) {
    double began_s = executor->now(executor->context), now_s = began_s;
    while (now_s < until_s) {
        if (!executor->sleep(executor->context, fmin(LOOK_S, until_s - now_s), error))
            return false;
        if (!executor->is_busy(executor->context, sweep_case))
            return true;
        now_s = executor->now(executor->context);
    }
    /* On a machine that is never quiet, a full wait before every sample would lose the night. So
     * the run now measures for as long as it has waited. */
    wait->resumes_s = now_s + (now_s - began_s);
    return true;
}
