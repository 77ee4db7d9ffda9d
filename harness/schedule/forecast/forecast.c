/* A case that has samples is expected to take their mean. One that has none is judged by its
 * family's growth with size. If no case of its family has been timed either, it borrows from the
 * family that has reached the largest size: one with the same tuning, or else of the same variant.
 */
#include "schedule/forecast/forecast.h"

#include "cases/cases.h"
#include "cases/family.h"
#include "cases/resources.h"

#include <math.h>

/* The samples at one size. The times are sums, and `wall_s` has the untimed commands in it. */
typedef struct {
    double size, samples, wall_s, kernel_s;
} TimedSize;

/* How the time grows with the size. Until three sizes are timed, some of these are the same size.
 */
typedef struct {
    TimedSize smallest, second_largest, largest;
} Growth;

/* Noise alone seldom makes a time seem to grow with a higher power of the size than this. */
static const double LEAST_CLEAR_POWER = 1.4, GREATEST_POWER = 4;

static bool growth_is_known(const Growth *growth) {
    return growth->largest.samples > 0;
}

static void add_if_same_size(TimedSize *sum, TimedSize timed) {
    if (sum->size != timed.size)
        return;
    sum->samples += timed.samples;
    sum->wall_s += timed.wall_s;
    sum->kernel_s += timed.kernel_s;
}

static void growth_add(Growth *growth, TimedSize timed) {
    if (!growth_is_known(growth)) {
        *growth = (Growth){timed, timed, timed};
        return;
    }
    add_if_same_size(&growth->smallest, timed);
    add_if_same_size(&growth->second_largest, timed);
    add_if_same_size(&growth->largest, timed);
    bool one_size = growth->smallest.size == growth->largest.size;
    if (timed.size > growth->largest.size) {
        growth->second_largest = growth->largest;
        growth->largest = timed;
    } else if (timed.size < growth->largest.size &&
               (one_size || timed.size > growth->second_largest.size)) {
        growth->second_largest = timed;
    }
    if (timed.size < growth->smallest.size)
        growth->smallest = timed;
}

/* The mean time if the kernel had `factor` times the work, and all else took as long as it did. */
static double timed_size_scaled(const TimedSize *timed, double factor) {
    return (timed->wall_s + timed->kernel_s * (factor - 1)) / timed->samples;
}

static double mean_s(const TimedSize *timed) {
    return timed->wall_s / timed->samples;
}

/* One size can only be scaled in proportion. Several give a straight line, which allows for
 * start-up time, unless the two largest show that the work grows clearly faster than the size. */
static double growth_predict(const Growth *growth, double size) {
    const TimedSize *first = &growth->smallest, *second = &growth->second_largest,
                    *last = &growth->largest;
    double factor = size / last->size;
    if (first->size == last->size)
        return last->kernel_s > 0 ? timed_size_scaled(last, factor) : mean_s(last) * factor;
    double power = log(mean_s(last) / mean_s(second)) / log(last->size / second->size);
    if (power > LEAST_CLEAR_POWER)
        return fmax(mean_s(last) * pow(factor, fmin(power, GREATEST_POWER)),
                    mean_s(first) * fmin(1, size / first->size));
    double slope = fmax(0, (mean_s(last) - mean_s(first)) / (last->size - first->size));
    return fmax(mean_s(last) + slope * (size - last->size), mean_s(last) * fmin(1, factor));
}

/* A family, the cases of one variant that have the same tuning, or all cases of one variant. */
typedef struct CaseGroup {
    const Case *largest; /* of those that were timed, themselves or at another size */
    double largest_size;
    Growth growth;                /* of a family */
    LIST(const Case *) timed_out; /* of those with the same tuning */
    bool was_skipped;             /* some case of a variant was, in an earlier run */
    Jitter jitter;                /* of a family */
} CaseGroup;

typedef struct CaseTimes {
    CaseGroup *family, *same_tuning;
    TimedSize own;
    bool timed_out;
    double last_size, last_value; /* of its latest sample, which may be a shrunken copy's */
} CaseTimes;

static CaseTimes *times_of(const Forecast *forecast, const Case *sweep_case) {
    return &forecast->cases.items[sweep_case->position];
}

static CaseGroup *find_group(Arena *arena, HashIndex *groups, Hash digest) {
    CaseGroup *group = hash_index_get(groups, digest);
    if (!group) {
        group = arena_new(arena, CaseGroup);
        hash_index_set(groups, digest, group);
    }
    return group;
}

void forecast_add_case(Forecast *forecast, const PlannedCase *planned) {
    const Sweep *sweep = forecast->plan->sweep;
    const Case *sweep_case = planned->sweep_case;
    Arena *arena = &forecast->arena;
    CaseTimes times = {
        .family = find_group(arena, &forecast->families, case_family(sweep, sweep_case)),
        .same_tuning = find_group(arena, &forecast->tunings, case_tuning_digest(sweep, sweep_case)),
        .own.size = problem_size(sweep, sweep_case->problem)};
    list_push(NULL, &forecast->cases, times);
    if (planned->state == PLAN_SKIPPED)
        forecast->variants[sweep_case->variant->position].was_skipped = true;
    LIST_EACH (sample, planned->version->extras)
        forecast_note_sample(forecast, sweep_case, sample);
    LIST_EACH (sample, planned->version->samples)
        forecast_note_sample(forecast, sweep_case, sample);
}

void forecast_begin(Forecast *forecast, const Plan *plan) {
    *forecast = (Forecast){.plan = plan};
    forecast->variants =
        arena_array(&forecast->arena, plan->sweep->variants.count, sizeof(CaseGroup));
    LIST_EACH (planned, plan->cases)
        forecast_add_case(forecast, planned);
}

void forecast_release(Forecast *forecast) {
    free(forecast->cases.items);
    hash_index_release(&forecast->families);
    hash_index_release(&forecast->tunings);
    arena_release(&forecast->arena);
    *forecast = (Forecast){0};
}

static TimedSize timed_size_of(const Sample *sample, double size) {
    double wall_s = sample->values[METRIC_WALL], kernel_s = sample->values[METRIC_KERNEL];
    return (TimedSize){size, 1, sample_cost_s(sample),
                       isnan(kernel_s) ? 0 : fmin(kernel_s, wall_s)};
}

static void offer_as_largest(CaseGroup *group, const Case *sweep_case, double size) {
    if (!group->largest || size > group->largest_size) {
        group->largest = sweep_case;
        group->largest_size = size;
    }
}

/* The sample's value of the first of the sweep's measures that it has. */
static double first_measure(const Sweep *sweep, const Case *sweep_case, const Sample *sample) {
    LIST_EACH (measure, sweep->measures) {
        double value = sample->values[variant_metric(sweep, sweep_case->variant, *measure)];
        if (value > 0)
            return value;
    }
    return NAN;
}

static void jitter_add(Jitter *jitter, double step, double weight) {
    jitter->steps++;
    jitter->weight += weight;
    jitter->weighted_sum += weight * step;
}

/* Long samples weigh most, since their noise decides what a precision costs. */
static void note_jitter(Forecast *forecast, const Case *like, double size, const Sample *sample) {
    CaseTimes *times = times_of(forecast, like);
    double value = first_measure(forecast->plan->sweep, like, sample);
    double step = fabs(log(value / times->last_value)), weight = sqrt(sample->values[METRIC_WALL]);
    if (size == times->last_size && isfinite(step) && weight > 0) {
        jitter_add(&times->family->jitter, step, weight);
        jitter_add(&forecast->jitter, step, weight);
    }
    times->last_size = size;
    times->last_value = value;
}

/* A few steps say little, so a family's own are mixed with those of the whole sweep. */
double forecast_noise(const Forecast *forecast, const Case *sweep_case) {
    static const double STEPS_OF_THE_SWEEP = 6, DEVIATION_PER_STEP = 0.886;
    const Jitter *all = &forecast->jitter, *own = &times_of(forecast, sweep_case)->family->jitter;
    if (!all->steps)
        return 0;
    double sum = STEPS_OF_THE_SWEEP * all->weighted_sum / all->weight +
                 (own->steps ? own->steps * own->weighted_sum / own->weight : 0);
    return DEVIATION_PER_STEP * sum / (STEPS_OF_THE_SWEEP + own->steps);
}

void forecast_note_size(Forecast *forecast, const Case *like, double size, const Sample *sample) {
    CaseTimes *times = times_of(forecast, like);
    if (sample->status == STATUS_OK && !role_traits[sample->role].for_observer)
        note_jitter(forecast, like, size, sample);
    growth_add(&times->family->growth, timed_size_of(sample, size));
    offer_as_largest(times->same_tuning, like, size);
    offer_as_largest(&forecast->variants[like->variant->position], like, size);
}

void forecast_note_sample(Forecast *forecast, const Case *sweep_case, const Sample *sample) {
    CaseTimes *times = times_of(forecast, sweep_case);
    if (sample->provisional || sample_was_paused(sample))
        return;
    if (sample->status == STATUS_TIMEOUT) {
        times->timed_out = true;
        list_push(&forecast->arena, &times->same_tuning->timed_out, sweep_case);
    }
    if (sample->status != STATUS_OK && !sample->misread)
        return;
    TimedSize timed = timed_size_of(sample, times->own.size);
    times->own.samples++;
    times->own.wall_s += timed.wall_s;
    times->own.kernel_s += timed.kernel_s;
    forecast_note_size(forecast, sweep_case, timed.size, sample);
}

double forecast_at_least(const Forecast *forecast, const Case *sweep_case) {
    const Sweep *sweep = forecast->plan->sweep;
    const CaseTimes *times = times_of(forecast, sweep_case);
    if (times->own.samples > 0)
        return timed_size_scaled(&times->own, 1);
    const Case *known = times->same_tuning->largest;
    if (!known || times_of(forecast, known)->own.samples == 0 ||
        !problem_strictly_exceeds(sweep, sweep_case->problem, known->problem))
        return 0;
    /* The work surely grows with the problem's size. With other axes it need not. */
    double factor = 1;
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (sweep->axes.items[axis].role == AXIS_IS_SIZE && sweep_case->values[axis])
            factor *= sweep_case->values[axis]->number / known->values[axis]->number;
    return timed_size_scaled(&times_of(forecast, known)->own, factor);
}

const Case *forecast_smaller_timeout(const Forecast *forecast, const PlannedCase *planned) {
    const CaseTimes *times = times_of(forecast, planned->sweep_case);
    if (times->own.samples > 0 || planned->ignores_smaller_timeouts)
        return NULL;
    LIST_EACH (other, times->same_tuning->timed_out)
        if (problem_strictly_exceeds(forecast->plan->sweep, planned->sweep_case->problem,
                                     (*other)->problem))
            return *other;
    return NULL;
}

double forecast_guess_size(const Forecast *forecast, const Case *like, double size) {
    const Sweep *sweep = forecast->plan->sweep;
    const CaseTimes *times = times_of(forecast, like);
    const Case *known =
        growth_is_known(&times->family->growth) ? like : times->same_tuning->largest;
    if (!known)
        known = forecast->variants[like->variant->position].largest;
    if (!known)
        return NAN;
    /* More CPUs are taken to shorten a sample as a smaller problem would. */
    size *= (double)case_resources(sweep, known).cpus / case_resources(sweep, like).cpus;
    return fmin(like->variant->process.timeout_s,
                growth_predict(&times_of(forecast, known)->family->growth, size));
}

double forecast_guess(const Forecast *forecast, const Case *sweep_case) {
    const TimedSize *own = &times_of(forecast, sweep_case)->own;
    double earlier_s = forecast->plan->cases.items[sweep_case->position].earlier_wall_s;
    if (own->samples > 0)
        return timed_size_scaled(own, 1);
    if (times_of(forecast, sweep_case)->timed_out)
        return sweep_case->variant->process.timeout_s;
    return earlier_s > 0 ? earlier_s : forecast_guess_size(forecast, sweep_case, own->size);
}

/* A guess includes the untimed commands, so it can pass the timeout for a case that ends in time.
 */
bool forecast_expects_timeout(const Forecast *forecast, const Case *sweep_case) {
    return times_of(forecast, sweep_case)->own.samples == 0 &&
           forecast_guess(forecast, sweep_case) >= sweep_case->variant->process.timeout_s;
}

int forecast_samples(const Forecast *forecast, const PlannedCase *planned) {
    const CaseGroup *variant = &forecast->variants[planned->sweep_case->variant->position];
    /* A variant that has only ever been skipped is expected to skip its new cases too. */
    bool still_skipped = (variant->was_skipped && !variant->largest) ||
                         (planned->state == PLAN_SKIPPED &&
                          times_of(forecast, planned->sweep_case)->own.samples == 0);
    return still_skipped || forecast_smaller_timeout(forecast, planned) ? 0
                                                                        : plan_remaining(planned);
}

double forecast_cost(const Forecast *forecast, const PlannedCase *planned) {
    int samples = forecast_samples(forecast, planned);
    if (!samples)
        return 0;
    double guess = forecast_guess(forecast, planned->sweep_case);
    /* A case stops at its first timeout. */
    return forecast_expects_timeout(forecast, planned->sweep_case) ? guess : guess * samples;
}

Outlook forecast_outlook(const Forecast *forecast) {
    Outlook outlook = {.errs_low = forecast->errs_low};
    LIST_EACH (planned, forecast->plan->cases) {
        size_t samples = (size_t)forecast_samples(forecast, planned);
        double cost_s = forecast_cost(forecast, planned);
        outlook.done += planned->selected ? (size_t)quota_taken(&planned->quota) : 0;
        outlook.remaining += samples;
        outlook.unknown += isnan(cost_s) ? samples : 0;
        outlook.seconds += isnan(cost_s) ? 0 : cost_s;
    }
    return outlook;
}
