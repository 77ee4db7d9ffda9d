/* The strategy of `run`. A budget is spent first on what yields a speedup with an interval, which
 * is six samples of a case and six of its baseline. That takes the problems one at a time, the
 * smallest first. Where a problem does not fit as a whole, it takes the cheapest of its cases that
 * do. */
#include "analysis/estimate.h"
#include "cases/cases.h"
#include "cases/task_id.h"
#include "schedule/strategies.h"

#include <math.h>

/* A budget of this many times the forecast is taken to be enough for everything. */
static const double AMPLE = 2;

/* A baseline and the cases that are divided by it. */
typedef struct {
    PlannedCases cases;
    double size;
} BaselineGroup;

typedef LIST(BaselineGroup *) BaselineGroups;

typedef struct {
    PlannedCase *planned;
    double cost_s;
} Candidate;

static int samples_to_interval(const PlannedCase *planned) {
    const Quota *quota = &planned->quota;
    int pilots = MAX(0, quota->wanted[ROLE_PILOT] - quota->taken[ROLE_PILOT]);
    int timed = pilots ? MIN_SAMPLES_FOR_INTERVAL
                       : MIN(MIN_SAMPLES_FOR_INTERVAL, quota->wanted[ROLE_TIMED]);
    return plan_remaining(planned) ? pilots + MAX(0, timed - quota->taken[ROLE_TIMED]) : 0;
}

/* A case whose time is unknown costs nothing, so that it gets the turn that will tell. */
static double cost_to_interval(const Schedule *schedule, const PlannedCase *planned) {
    double guess = forecast_guess(&schedule->forecast, planned->sweep_case);
    return isnan(guess) ? 0 : guess * samples_to_interval(planned);
}

static bool is_baseline(const PlannedCase *planned) {
    return planned->sweep_case->baseline == planned->sweep_case;
}

/* A baseline comes last, because by itself it yields no speedup. */
static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (is_baseline(a->planned) != is_baseline(b->planned))
        return is_baseline(a->planned) ? 1 : -1;
    if (a->cost_s != b->cost_s)
        return a->cost_s < b->cost_s ? -1 : 1;
    return a->planned < b->planned ? -1 : 1;
}

/* Chooses the cases that can reach an interval in the time left, each together with its baseline.
 * `chosen` is by case position, and is false before and after. */
static PlannedCases choose_what_fits(Schedule *schedule, const BaselineGroup *group, bool *chosen) {
    LIST(Candidate) candidates = {0};
    LIST_EACH (planned, group->cases)
        if (samples_to_interval(*planned))
            list_push(NULL, &candidates,
                      (Candidate){*planned, cost_to_interval(schedule, *planned)});
    if (candidates.count)
        qsort(candidates.items, candidates.count, sizeof(Candidate), compare_candidates);

    PlannedCases fitting = {0};
    double left_s = schedule->deadline_s - schedule_now(schedule);
    LIST_EACH (candidate, candidates) {
        const Case *own = candidate->planned->sweep_case, *base = own->baseline;
        PlannedCase *baseline = base ? schedule_case(schedule, base) : NULL;
        bool with_baseline =
            base && base != own && !chosen[base->position] && samples_to_interval(baseline);
        double cost_s =
            candidate->cost_s + (with_baseline ? cost_to_interval(schedule, baseline) : 0);
        if (chosen[own->position] || cost_s > left_s)
            continue;
        left_s -= cost_s;
        list_push(NULL, &fitting, candidate->planned);
        if (with_baseline) {
            list_push(NULL, &fitting, baseline);
            chosen[base->position] = true;
        }
    }
    LIST_EACH (planned, fitting)
        chosen[(*planned)->sweep_case->position] = false;
    free(candidates.items);
    return fitting;
}

static int compare_sizes(const void *left, const void *right) {
    const BaselineGroup *a = *(BaselineGroup *const *)left, *b = *(BaselineGroup *const *)right;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return a->cases.items[0] < b->cases.items[0] ? -1 : 1;
}

static BaselineGroups list_groups(Arena *arena, const Plan *plan) {
    BaselineGroups groups = {0};
    HashIndex by_task SCOPED(hash_index_release) = {0};
    LIST_EACH (planned, plan->cases) {
        /* A limit has no speedup, so it waits for the plain rounds. */
        if (!plan_remaining(planned) || planned->sweep_case->variant->limit)
            continue;
        Hash task = hash_string(0, case_task(plan->sweep, planned->sweep_case, 0).string);
        BaselineGroup *group = hash_index_get(&by_task, task);
        if (!group) {
            group = arena_new(arena, BaselineGroup);
            group->size = problem_size(plan->sweep, planned->sweep_case->problem);
            hash_index_set(&by_task, task, group);
            list_push(arena, &groups, group);
        }
        list_push(arena, &group->cases, planned);
    }
    if (groups.count)
        qsort(groups.items, groups.count, sizeof(BaselineGroup *), compare_sizes);
    return groups;
}

static bool has_unequal_repeats(const PlannedCases *cases) {
    LIST_EACH (planned, *cases)
        if (plan_remaining(*planned) != plan_remaining(cases->items[0]))
            return true;
    return false;
}

static bool time_is_ample(const Schedule *schedule) {
    Outlook outlook = forecast_outlook(&schedule->forecast);
    return !outlook.unknown &&
           schedule_now(schedule) + AMPLE * outlook.seconds < schedule->deadline_s;
}

/* A case with few repeats would get them all before its neighbour with many, and drift would part
 * the two. So where repeats are unequal, this ends as soon as the budget proves ample. The outlook
 * walks every case, so it is asked only each time that the number of such rounds has doubled. */
static bool take_intervals_first(Schedule *schedule, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    BaselineGroups groups = list_groups(&arena, schedule->plan);
    bool *chosen = arena_array(&arena, schedule->plan->cases.count, sizeof *chosen);
    bool ok = true, ample = false;
    size_t unequal_rounds = 0;
    LIST_EACH (group, groups) {
        /* Every round makes the forecast better, so the choice is made again after each. */
        for (bool more = true; ok && more && !ample;) {
            PlannedCases fitting = choose_what_fits(schedule, *group, chosen);
            more = fitting.count > 0;
            ok = strategy_one_round(schedule, &fitting, error);
            if (has_unequal_repeats(&fitting) && __builtin_popcountl(++unequal_rounds) == 1)
                ample = time_is_ample(schedule);
            free(fitting.items);
        }
    }
    return ok;
}

/* Each variant that has work to do warms up on its smallest case. */
static bool warm_up(Schedule *schedule, const Variant *variant, Error *error) {
    const Plan *plan = schedule->plan;
    LIST_EACH (planned, plan->cases)
        if (planned->sweep_case->variant == variant && plan_remaining(planned) &&
            !forecast_smaller_timeout(&schedule->forecast, planned))
            return schedule_warm_up(
                schedule, schedule_case(schedule, variant_smallest_case(plan->sweep, variant)),
                error);
    return true;
}

bool strategy_whole_run(Schedule *schedule, Error *error) {
    LIST_EACH (variant, schedule->plan->sweep->variants)
        if ((*variant)->warmups && !warm_up(schedule, *variant, error))
            return false;
    return (isinf(schedule->deadline_s) || take_intervals_first(schedule, error)) &&
           strategy_rounds(schedule, error) && schedule_link_runs(schedule, error);
}
