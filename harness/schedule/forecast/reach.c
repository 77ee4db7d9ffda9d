#include "schedule/forecast/reach.h"

#include "analysis/promise.h"
#include "schedule/strategies.h"

#include <math.h>
#include <string.h>

typedef struct {
    const Forecast *forecast;
    double now_s;
} Rehearsal;

static double read_clock(void *rehearsal) {
    return ((Rehearsal *)rehearsal)->now_s;
}

static bool pretend_to_take(void *context, Attempt *attempt, Error *error) {
    (void)error;
    Rehearsal *rehearsal = context;
    double seconds = fmax(0, forecast_guess(rehearsal->forecast, attempt->sweep_case));
    double left_s =
        (attempt->cut_off_s > 0 ? attempt->cut_off_s : attempt->deadline_s) - rehearsal->now_s;
    Sample *sample = &attempt->entry.sample;
    *sample = sample_blank(&attempt->arena, rehearsal->forecast->plan->sweep);
    attempt->out_of_time = seconds > left_s;
    bool ends = !attempt->out_of_time &&
                !forecast_expects_timeout(rehearsal->forecast, attempt->sweep_case);
    sample->status = ends ? STATUS_OK : STATUS_TIMEOUT;
    sample->exit_code = ends ? 0 : -1;
    sample->values[METRIC_WALL] = sample->values[METRIC_E2E] = fmin(seconds, left_s);
    rehearsal->now_s += sample->values[METRIC_WALL];
    return true;
}

static Reach reach_of(const Sweep *sweep, const PlannedCase *planned) {
    int samples = quota_counted(&planned->quota);
    return !quota_remaining(&planned->quota)        ? REACH_ALL
           : samples >= samples_for_interval(sweep) ? REACH_INTERVAL
           : samples                                ? REACH_FEW
                                                    : REACH_NOTHING;
}

Reach *reach_within(const Forecast *forecast, double seconds) {
    const Plan *real = forecast->plan;
    Plan copy = {.sweep = real->sweep};
    LIST_EACH (planned, real->cases) {
        list_push(&copy.arena, &copy.cases, *planned);
        copy.cases.items[copy.cases.count - 1].set_aside =
            plan_remaining(planned) && !forecast_samples(forecast, planned);
    }
    Rehearsal rehearsal = {.forecast = forecast};
    Schedule schedule;
    Error never;
    Executor executor = {.context = &rehearsal, .now = read_clock, .take = pretend_to_take};
    schedule_begin(&schedule, &copy, executor, seconds);
    strategy_whole_run(&schedule, &never);

    Reach *reaches = memory_zeroed(real->cases.count + 1, sizeof *reaches);
    for (size_t i = 0; i < real->cases.count; i++)
        if (forecast_samples(forecast, &real->cases.items[i]))
            reaches[i] = reach_of(real->sweep, &copy.cases.items[i]);
    schedule_release(&schedule);
    plan_release(&copy);
    return reaches;
}
