#include "schedule/target.h"

#include "analysis/estimate.h"
#include "cases/cases.h"
#include "model/observed.h"

#include <math.h>

enum { MOST_TARGETS = 10000 };

static Point point_of(const Target *target, const size_t *tuning) {
    Point point = target->first_point;
    for (size_t i = 0; i < target->search_space.axis_count; i++)
        point.choice[target->axes[i]] = tuning[i];
    return point;
}

static bool target_allows(void *context, const size_t *tuning) {
    Target *target = context;
    Point point = point_of(target, tuning);
    bool allowed = false;
    if (!target->broken)
        target->broken = !space_allows(target->space, &point, &allowed, &target->error);
    return allowed;
}

/* Adds the tuning's case to the sweep, if it is not there yet. */
static bool target_case(Target *target, const size_t *tuning, Case **sweep_case, Error *error) {
    Point point = point_of(target, tuning);
    return space_add_case(target->space, &point, sweep_case, error);
}

void target_adopt(Target *target, const Case *sweep_case) {
    if (hash_index_add(&target->adopted, sweep_case->identity))
        list_push(target->tuner.arena, &target->cases, sweep_case);
}

bool target_plan(Target *target, Schedule *schedule, const size_t *tuning, PlannedCase **planned,
                 Error *error) {
    Case *sweep_case;
    if (!target_case(target, tuning, &sweep_case, error))
        return false;
    if (sweep_case->position == schedule->plan->cases.count) {
        sweep_case->answer_baseline = target->first_case->answer_baseline;
        schedule_add_case(schedule, sweep_case);
    }
    target_adopt(target, sweep_case);
    *planned = schedule_case(schedule, sweep_case);
    return true;
}

const size_t *target_tuning(Target *target, const Case *sweep_case) {
    Point point;
    if (!space_locate(target->space, sweep_case, &point))
        return NULL;
    size_t count = target->search_space.axis_count;
    size_t *tuning = arena_array(target->tuner.arena, count, sizeof *tuning);
    for (size_t i = 0; i < count; i++)
        tuning[i] = point.choice[target->axes[i]];
    return tuning;
}

const Trial *target_trial(Target *target, const Case *sweep_case) {
    const size_t *tuning = target_tuning(target, sweep_case);
    return tuning ? tuner_find(&target->tuner, tuning) : NULL;
}

const Case *target_tried_case(Target *target, const Trial *trial) {
    Case *sweep_case = NULL;
    Error ignored; /* The tuning has been tried, so its case is known. */
    if (trial)
        target_case(target, trial->tuning, &sweep_case, &ignored);
    return sweep_case;
}

const Case *target_favourite(Target *target) {
    return target_tried_case(target, tuner_favourite(&target->tuner));
}

bool target_rules_out(Target *target, const Case *sweep_case) {
    const Trial *trial = target_trial(target, sweep_case);
    return trial && isinf(trial->cost);
}

static Hash target_digest(const Case *sweep_case) {
    return hash_word(hash_word(0, sweep_case->variant->position), (uintptr_t)sweep_case->problem);
}

Target *target_of(const Targets *targets, const Case *sweep_case) {
    return hash_index_get(&targets->by_case, target_digest(sweep_case));
}

static Target *target_new(Space *space, const Point *first_point, const Case *first_case,
                          size_t max_trials) {
    Sweep *sweep = space->sweep;
    Target *target = arena_new(&sweep->arena, Target);
    SearchAxis *axes = arena_array(&sweep->arena, sweep->axes.count, sizeof *axes);
    *target = (Target){.space = space,
                       .first_point = *first_point,
                       .first_case = first_case,
                       .search_space = {axes, 0, target_allows, target},
                       .tuner = {.arena = &sweep->arena,
                                 .space = &target->search_space,
                                 .seed = hash_word(first_case->identity, sweep->sampling.seed),
                                 .max_trials = max_trials},
                       .measure = NO_METRIC};
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        const AxisValues *values = &first_point->grid->lists[axis];
        if (!set_has(axes_of_tuning(sweep), axis) || values->count < 2)
            continue;
        target->axes[target->search_space.axis_count] = axis;
        axes[target->search_space.axis_count++] = search_axis_of(&sweep->arena, values);
    }
    return target;
}

static bool add_targets(Targets *targets, Space *space, const CaseGrid *grid, size_t max_trials,
                        Error *error) {
    uint32_t problem_axes = axes_of_problem(space->sweep);
    if ((double)targets->all.count + grid_size(grid, problem_axes) > MOST_TARGETS)
        return error_usage(
            error,
            "%s: tune searches each variant on each problem, and there are more than "
            "%d of those; parameters to search belong under \"tuning\", not \"axes\"",
            sweep_origin(space->sweep), MOST_TARGETS);
    Point problem = {.grid = grid};
    do {
        Point first = problem;
        Case *first_case = NULL;
        bool found;
        if (!space_find_first(space, &first, axes_of_tuning(space->sweep), &found, error) ||
            (found && !space_add_case(space, &first, &first_case, error)))
            return false;
        if (first_case)
            list_push(NULL, &targets->all, target_new(space, &first, first_case, max_trials));
    } while (point_next(&problem, problem_axes));
    return true;
}

bool targets_list(Targets *targets, Space *space, size_t max_trials, const Strings *only,
                  Error *error) {
    const char *origin = sweep_origin(space->sweep);
    if (space->sweep->scaling.weak)
        return error_usage(error,
                           "%s: scaling: tune compares tunings on one problem, and in weak scaling "
                           "the problem changes with the workers; use `run`, or strong scaling",
                           origin);
    int per = space->sweep->scaling.per_axis;
    LIST_EACH (grid, space->grids)
        if (per >= 0 && grid_size(grid, axes_behind(space->sweep, per)) > 1)
            return error_usage(error,
                               "%s: grow: tune compares tunings on one problem, and here the "
                               "problem changes with %s; use `run`, or give that one value",
                               origin, space->sweep->axes.items[per].name);
    LIST_EACH (grid, space->grids)
        if (!grid->variant->limit && !add_targets(targets, space, grid, max_trials, error))
            return false;
    LIST_EACH (target, targets->all) {
        (*target)->selected = variant_is_chosen((*target)->first_case->variant, only);
        hash_index_set(&targets->by_case, target_digest((*target)->first_case), *target);
    }
    return targets->all.count ||
           error_usage(error, "%s: \"where\" and \"exceptions\" leave no tuning to try", origin);
}

void targets_release(Targets *targets) {
    LIST_EACH (target, targets->all) {
        tuner_release(&(*target)->tuner);
        hash_index_release(&(*target)->adopted);
    }
    free(targets->all.items);
    hash_index_release(&targets->by_case);
    *targets = (Targets){0};
}

/* A lower cost is better, so where a higher value is, each is the other negated. */
static double signed_for_cost(const Target *target, double value) {
    return target->space->sweep->metrics.items[target->measure].higher_is_better ? -value : value;
}

double target_value(const Target *target, const Trial *trial) {
    return signed_for_cost(target, trial->cost);
}

/* The median of a metric over the good samples of a list that were taken in a role, and in the run
 * unless that is NULL; or NAN. */
static double median_in_role(const Samples *samples, const Run *run, SampleRole role,
                             MetricId metric) {
    LIST(double) values = {0};
    LIST_EACH (sample, *samples)
        if ((!run || sample->run == run) && sample->role == role && sample->status == STATUS_OK &&
            !sample_is_discarded(sample) && isfinite(sample->values[metric]))
            list_push(NULL, &values, sample->values[metric]);
    double median = distribution_of(values.items, values.count).median.value;
    free(values.items);
    return median;
}

/* The value of a measure that stands for the sample. A case that `run` has measured counts at its
 * median in that run, of the timed samples or else of those that observers took for it. */
static double value_of(const Sweep *sweep, const PlannedCase *planned, const Sample *sample,
                       MetricId measure) {
    MetricId metric = variant_metric(sweep, planned->sweep_case->variant, measure);
    if (sample->role != ROLE_TIMED)
        return sample->values[metric];
    const CaseVersion *version = planned->version;
    double median = median_in_role(&version->samples, sample->run, ROLE_TIMED, metric);
    return isnan(median) ? median_in_role(&version->extras, NULL, ROLE_OBSERVED, metric) : median;
}

/* Whether the sample has an earlier one of the sweep's measures than the target's, which then takes
 * its place. So one tuning that lacks a kernel time cannot have the others ranked by another. */
static bool improve_measure(Target *target, const PlannedCase *planned, const Sample *sample) {
    const Sweep *sweep = target->space->sweep;
    LIST_EACH (measure, sweep->measures) {
        if (*measure == target->measure || !sample_counts(sample))
            break;
        if (isfinite(value_of(sweep, planned, sample, *measure))) {
            target->measure = *measure;
            return true;
        }
    }
    return false;
}

static bool is_bad(const Plan *plan, const PlannedCase *planned, const Sample *sample) {
    Arena arena SCOPED(arena_release) = {0};
    return sample->status != STATUS_OK || plan_wrong_answer(plan, planned, sample, &arena);
}

/* A bad sample rules its tuning out, whatever it was for. A fresh one that is good has no say in
 * the choice, which is what keeps its figures fair. */
static void tell_tuner(Target *target, const Plan *plan, const PlannedCase *planned,
                       const size_t *tuning, const Sample *sample) {
    if (!role_traits[sample->role].counts || sample_is_discarded(sample))
        return;
    bool bad = is_bad(plan, planned, sample), known = tuner_find(&target->tuner, tuning);
    if (!bad && (role_traits[sample->role].fresh || (known && sample->role != ROLE_RACE) ||
                 sample_is_of_other_race(sample, plan->sweep)))
        return;
    double value = bad || target->measure == NO_METRIC
                       ? NAN
                       : value_of(plan->sweep, planned, sample, target->measure);
    tuner_add_sample(&target->tuner, known ? STAGE_RACE : STAGE_SEARCH, tuning,
                     isfinite(value) ? signed_for_cost(target, value) : INFINITY,
                     sample_is_disturbed(sample));
}

typedef struct {
    const PlannedCase *planned;
    const size_t *tuning;
    const Sample *sample;
} Event;

static int compare_events(const void *a, const void *b) {
    uint32_t left = ((const Event *)a)->sample->order, right = ((const Event *)b)->sample->order;
    return (left > right) - (left < right);
}

void target_replay(Target *target, const Plan *plan) {
    LIST(Event) events = {0};
    LIST_EACH (sweep_case, target->cases) {
        const PlannedCase *planned = &plan->cases.items[(*sweep_case)->position];
        const size_t *tuning = target_tuning(target, *sweep_case);
        const Sample *timed = samples_reference(&planned->version->samples);
        if (timed)
            improve_measure(target, planned, timed);
        LIST_EACH (sample, planned->version->samples)
            list_push(NULL, &events, (Event){planned, tuning, sample});
        LIST_EACH (sample, planned->version->extras) {
            improve_measure(target, planned, sample);
            list_push(NULL, &events, (Event){planned, tuning, sample});
        }
    }
    if (events.count)
        qsort(events.items, events.count, sizeof *events.items, compare_events);
    tuner_release(&target->tuner);
    LIST_EACH (event, events) {
        if (event > events.items && event->sample->run != event[-1].sample->run)
            tuner_change_run(&target->tuner);
        tell_tuner(target, plan, event->planned, event->tuning, event->sample);
    }
    free(events.items);
}

void target_add_sample(Target *target, const Plan *plan, const Case *sweep_case,
                       const Sample *sample) {
    const PlannedCase *planned = &plan->cases.items[sweep_case->position];
    if (improve_measure(target, planned, sample))
        target_replay(target, plan);
    else
        tell_tuner(target, plan, planned, target_tuning(target, sweep_case), sample);
}
