#include "schedule/forecast.h"

#include "cases/cases.h"

#include <math.h>

/* The cases of one variant, or those of them that have the same tuning. */
typedef struct CaseGroup {
    const Case *largest; /* of those with a time */
    LIST(const Case *) timed_out;
} CaseGroup;

typedef struct CaseTimes {
    CaseGroup *same_tuning;
    double samples, wall_s, kernel_s; /* the times are sums over the samples */
} CaseTimes;

static CaseTimes *times_of(const Forecast *forecast, const Case *sweep_case) {
    return &forecast->cases[sweep_case->position];
}

static void group_by_tuning(Forecast *forecast) {
    const Sweep *sweep = forecast->plan->sweep;
    HashIndex by_tuning = {0};
    SWEEP_EACH_CASE (sweep_case, sweep) {
        Hash digest = hash_word(0, sweep_case->variant->position);
        for (size_t axis = 0; axis < sweep->axes.count; axis++)
            if (sweep->axes.items[axis].tuning && sweep_case->values[axis])
                digest = hash_word(digest, sweep_case->values[axis]->position);
        CaseGroup *group = hash_index_get(&by_tuning, digest);
        if (!group) {
            group = arena_new(&forecast->arena, CaseGroup);
            hash_index_set(&by_tuning, digest, group);
        }
        times_of(forecast, sweep_case)->same_tuning = group;
    }
    hash_index_release(&by_tuning);
}

void forecast_begin(Forecast *forecast, const Plan *plan) {
    *forecast = (Forecast){.plan = plan};
    Arena *arena = &forecast->arena;
    forecast->cases = arena_array(arena, plan->cases.count, sizeof(CaseTimes));
    forecast->variants = arena_array(arena, plan->sweep->variants.count, sizeof(CaseGroup));
    group_by_tuning(forecast);
    LIST_EACH (planned, plan->cases) {
        LIST_EACH (sample, planned->version->extras)
            forecast_note_sample(forecast, planned->sweep_case, sample);
        LIST_EACH (sample, planned->version->samples)
            forecast_note_sample(forecast, planned->sweep_case, sample);
    }
}

void forecast_release(Forecast *forecast) {
    arena_release(&forecast->arena);
    *forecast = (Forecast){0};
}

static void offer_as_largest(const Sweep *sweep, CaseGroup *group, const Case *sweep_case) {
    if (!group->largest ||
        problem_size(sweep, sweep_case->problem) > problem_size(sweep, group->largest->problem))
        group->largest = sweep_case;
}

void forecast_note_sample(Forecast *forecast, const Case *sweep_case, const Sample *sample) {
    CaseTimes *times = times_of(forecast, sweep_case);
    if (sample->provisional || sample_is_discarded(sample))
        return;
    if (sample->status == STATUS_TIMEOUT)
        list_push(&forecast->arena, &times->same_tuning->timed_out, sweep_case);
    if (sample->exit_code != 0)
        return;
    double wall_s = sample->values[METRIC_WALL], kernel_s = sample->values[METRIC_KERNEL];
    times->samples++;
    times->wall_s += wall_s;
    times->kernel_s += isnan(kernel_s) ? 0 : fmin(kernel_s, wall_s);
    const Sweep *sweep = forecast->plan->sweep;
    offer_as_largest(sweep, times->same_tuning, sweep_case);
    offer_as_largest(sweep, &forecast->variants[sweep_case->variant->position], sweep_case);
}

/* Only the kernel's part of a time grows with the work; start-up does not. */
static double scaled(const CaseTimes *known, double growth) {
    return (known->wall_s + known->kernel_s * (growth - 1)) / known->samples;
}

double forecast_at_least(const Forecast *forecast, const Case *sweep_case) {
    const Sweep *sweep = forecast->plan->sweep;
    const CaseTimes *own = times_of(forecast, sweep_case);
    const Case *known = own->same_tuning->largest;
    if (own->samples > 0)
        return scaled(own, 1);
    if (!known || !problem_strictly_exceeds(sweep, sweep_case->problem, known->problem))
        return 0;
    /* The work surely grows with the problem's size. With other axes it need not. */
    double growth = 1;
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        if (sweep->axes.items[axis].role == AXIS_IS_SIZE && sweep_case->values[axis])
            growth *= sweep_case->values[axis]->number / known->values[axis]->number;
    }
    return scaled(times_of(forecast, known), growth);
}

const Case *forecast_smaller_timeout(const Forecast *forecast, const PlannedCase *planned) {
    const CaseTimes *own = times_of(forecast, planned->sweep_case);
    if (own->samples > 0 || planned->ignores_smaller_timeouts)
        return NULL;
    LIST_EACH (other, own->same_tuning->timed_out)
        if (problem_strictly_exceeds(forecast->plan->sweep, planned->sweep_case->problem,
                                     (*other)->problem))
            return *other;
    return NULL;
}

static double best_guess(const Forecast *forecast, const PlannedCase *planned) {
    const Sweep *sweep = forecast->plan->sweep;
    const Case *sweep_case = planned->sweep_case;
    const CaseTimes *own = times_of(forecast, sweep_case);
    if (own->samples > 0)
        return scaled(own, 1);
    if (planned->earlier_wall_s > 0)
        return planned->earlier_wall_s;
    const Case *known = own->same_tuning->largest;
    if (!known)
        known = forecast->variants[sweep_case->variant->position].largest;
    if (!known)
        return NAN;
    const CaseTimes *times = times_of(forecast, known);
    double growth = problem_size(sweep, sweep_case->problem) / problem_size(sweep, known->problem);
    growth *= case_cpus(sweep, known) / case_cpus(sweep, sweep_case);
    return fmin(sweep_case->variant->timeout_s,
                times->kernel_s > 0 ? scaled(times, growth) : scaled(times, 1) * growth);
}

Outlook forecast_outlook(const Forecast *forecast) {
    Outlook outlook = {0};
    LIST_EACH (planned, forecast->plan->cases) {
        size_t remaining = (size_t)plan_remaining(planned);
        if (planned->selected)
            outlook.done += (size_t)quota_taken(&planned->quota);
        bool still_skipped =
            planned->state == PLAN_SKIPPED && times_of(forecast, planned->sweep_case)->samples == 0;
        if (!remaining || still_skipped || forecast_smaller_timeout(forecast, planned))
            continue;
        double guess = best_guess(forecast, planned);
        outlook.remaining += remaining;
        outlook.unknown += isnan(guess) ? remaining : 0;
        outlook.seconds += isnan(guess) ? 0 : guess * (double)remaining;
    }
    return outlook;
}
