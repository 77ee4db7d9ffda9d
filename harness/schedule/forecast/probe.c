#include "schedule/forecast/probe.h"

#include "cases/cases.h"
#include "cases/family.h"
#include "model/naming.h"
#include "schedule/review.h"

#include <math.h>
#include <string.h>

enum {
    LEAST_SHRUNKEN_SIDE = 16,
    MOST_SAMPLES_OF_A_RUNG = 3,
    MOST_SAMPLES_FOR_NOISE = 10, /* with "precision", whose cost grows with the noise */
    LEAST_CUT_OFF_SHARES = 4     /* no first sample may take more than this part of the time left */
};

static const double ROUGH_SHARE = 0.3;      /* of the probe's time, for the first climb */
static const double ROUGH_ENOUGH_S = 0.05;  /* a sample this long is more than its start-up */
static const double SHARE_OF_SWEEP = 0.2;   /* a short sweep gets a shorter probe */
static const double LEAST_FOR_NOISE_S = 15; /* until its noise is known, any sweep may be long */
static const double LEAST_STEP = 1.9;       /* a rung that is not this much larger tells little */

typedef struct {
    const Case *sweep_case; /* one of the sweep's, or a shrunken copy with the same position */
    double size;
    bool shrunken;
} Rung;

typedef struct {
    LIST(Rung) rungs;
    size_t place;  /* among its variant's ladders */
    size_t next;   /* the first rung that has not been tried */
    Rung *highest; /* of those that were timed, or NULL */
    int timed_rungs, samples_of_highest;
    double last_s, cost_s;
    bool ended; /* a case failed or was cut off, so larger ones would too */
} Ladder;

typedef LIST(Ladder *) Ladders;

/* The axis that the work is known to be proportional to, if a copy with a smaller value on it can
 * be run as it is. Otherwise it is -1. */
static int shrinkable_axis(const Sweep *sweep, const Case *sweep_case) {
    int found = -1;
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        const Axis *each = &sweep->axes.items[axis];
        if (found < 0 && each->role == AXIS_IS_SIZE && sweep_case->values[axis])
            found = (int)axis;
        if (found >= 0 && set_has(each->derived_from, found))
            return -1;
    }
    return sweep_case->variant->process.build.count ? -1 : found;
}

/* Adds a copy of the case with 1 / divisor^2 of its size, unless that is too small to be a problem.
 */
static void add_shrunken(Arena *arena, Ladder *ladder, const Sweep *sweep, Rung smallest, int axis,
                         int divisor) {
    const AxisValue *full = smallest.sweep_case->values[axis];
    AxisValue *value = arena_new(arena, AxisValue);
    bool pair = sweep->axes.items[axis].type == AXIS_PAIR;
    *value = pair ? axis_pair(arena, full->x / divisor, full->y / divisor)
                  : axis_number(arena, floor(full->number / divisor / divisor));
    if ((pair ? fmin(value->x, value->y) : value->number) < LEAST_SHRUNKEN_SIDE)
        return;
    Case *copy = arena_new(arena, Case);
    *copy = *smallest.sweep_case;
    size_t bytes = sweep->axes.count * sizeof *copy->values;
    copy->values = memcpy(arena_array(arena, 1, bytes), copy->values, bytes);
    copy->values[axis] = value;
    list_push(arena, &ladder->rungs,
              (Rung){copy, smallest.size * value->number / full->number, .shrunken = true});
}

static int compare_rungs(const void *left, const void *right) {
    const Rung *a = left, *b = right;
    return (a->size > b->size) - (a->size < b->size);
}

static void finish_ladder(Arena *arena, Ladder *ladder, const Sweep *sweep) {
    qsort(ladder->rungs.items, ladder->rungs.count, sizeof(Rung), compare_rungs);
    Rung smallest = ladder->rungs.items[0];
    int axis = shrinkable_axis(sweep, smallest.sweep_case);
    for (int divisor = 2; axis >= 0 && divisor <= 32; divisor *= 2)
        add_shrunken(arena, ladder, sweep, smallest, axis, divisor);
    qsort(ladder->rungs.items, ladder->rungs.count, sizeof(Rung), compare_rungs);
}

static int ladders_compare_places(const void *left, const void *right) {
    const Ladder *a = *(Ladder *const *)left, *b = *(Ladder *const *)right;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return a->rungs.items[0].sweep_case->position < b->rungs.items[0].sweep_case->position ? -1 : 1;
}

/* Lists the families that have samples to take. The variants take turns in the list, so that each
 * is timed even if the probe's time runs out. */
static Ladders ladders_list(Arena *arena, const Plan *plan) {
    const Sweep *sweep = plan->sweep;
    Ladders ladders = {0};
    HashIndex by_family SCOPED(hash_index_release) = {0};
    size_t *counts = arena_array(arena, sweep->variants.count, sizeof *counts);
    LIST_EACH (planned, plan->cases) {
        const Case *sweep_case = planned->sweep_case;
        if (!plan_remaining(planned))
            continue;
        Hash family = case_family(sweep, sweep_case);
        Ladder *ladder = hash_index_get(&by_family, family);
        if (!ladder) {
            ladder = arena_new(arena, Ladder);
            ladder->place = counts[sweep_case->variant->position]++;
            hash_index_set(&by_family, family, ladder);
            list_push(arena, &ladders, ladder);
        }
        list_push(arena, &ladder->rungs,
                  (Rung){sweep_case, .size = problem_size(sweep, sweep_case->problem)});
    }
    LIST_EACH (ladder, ladders)
        finish_ladder(arena, *ladder, sweep);
    if (ladders.count)
        qsort(ladders.items, ladders.count, sizeof(Ladder *), ladders_compare_places);
    return ladders;
}

static PlannedCase *planned_of(const Schedule *schedule, const Rung *rung) {
    return schedule_case(schedule, rung->sweep_case);
}

static void note_trouble(Probe *probe, const Sweep *sweep, const Case *sweep_case,
                         const Sample *sample) {
    const char *name = arena_printf(&probe->arena, "%s ", sweep_case->variant->name);
    LIST_EACH (trouble, probe->troubles)
        if (string_starts_with(*trouble, name))
            return;
    Text line = {0};
    case_describe(&line, sweep, sweep_case);
    text_printf(&line,
                " %s in the probe: ", sample->status == STATUS_TIMEOUT ? "timed out" : "failed");
    text_add_one_line(&line, sample->reason);
    list_push(&probe->arena, &probe->troubles, text_finish(&line, &probe->arena));
}

static void learn(Probe *probe, Schedule *schedule, Ladder *ladder, Rung *rung,
                  const Attempt *attempt) {
    Forecast *forecast = &schedule->forecast;
    const Sample *sample = &attempt->entry.sample;
    PlannedCase *planned = planned_of(schedule, rung);
    bool ran = !attempt->out_of_time && !attempt->changed_file &&
               (sample->status == STATUS_OK || sample->misread);
    if (attempt->out_of_time) {
        /* The process would have taken at least as long as it had. */
        double guess = forecast_guess_size(forecast, planned->sweep_case, rung->size);
        if (sample->values[METRIC_WALL] > (isnan(guess) ? 0 : guess)) {
            forecast_note_size(forecast, planned->sweep_case, rung->size, sample);
            forecast->errs_low = true;
        }
    } else if (rung->shrunken) {
        if (ran)
            forecast_note_size(forecast, planned->sweep_case, rung->size, sample);
    } else if (sample->status == STATUS_SKIPPED) {
        planned->state = PLAN_SKIPPED;
        planned->why = arena_string(&schedule->plan->arena, sample->reason);
    } else if (!attempt->changed_file) {
        forecast_note_sample(forecast, rung->sweep_case, sample);
        if (sample->status != STATUS_OK)
            note_trouble(probe, schedule->plan->sweep, rung->sweep_case, sample);
    }
    /* A program may well refuse a size that the config never asked for. */
    ladder->ended = !ran && (attempt->out_of_time || !rung->shrunken);
    if (!ran)
        return;
    ladder->timed_rungs += ladder->highest != rung;
    ladder->samples_of_highest = ladder->highest == rung ? ladder->samples_of_highest + 1 : 1;
    ladder->highest = rung;
    ladder->last_s = sample->values[METRIC_WALL];
}

static bool time_rung(Probe *probe, Schedule *schedule, Ladder *ladder, Rung *rung, Error *error) {
    double now_s = schedule_now(schedule), left_s = schedule->deadline_s - now_s;
    Attempt attempt = {
        .sweep_case = rung->sweep_case, .role = ROLE_WARM_UP, .deadline_s = schedule->deadline_s};
    double guess = forecast_guess_size(&schedule->forecast, planned_of(schedule, rung)->sweep_case,
                                       rung->size);
    attempt.cut_off_s = now_s + fmin(left_s, fmax(left_s / LEAST_CUT_OFF_SHARES, 2 * guess));
    if (!ladder->highest)
        attempt.cut_off_s = now_s + left_s / LEAST_CUT_OFF_SHARES;
    bool ok = schedule_attempt(schedule, &attempt, error);
    if (ok)
        learn(probe, schedule, ladder, rung, &attempt);
    probe->processes += ok && !isnan(attempt.entry.sample.values[METRIC_WALL]);
    ladder->next = (size_t)fmax((double)ladder->next, (double)(rung - ladder->rungs.items + 1));
    arena_release(&attempt.arena);
    return ok;
}

/* The next rung that is worth timing, or NULL at the top. */
static Rung *next_rung(const Ladder *ladder) {
    for (size_t i = ladder->next; i < ladder->rungs.count; i++)
        if (!ladder->highest || i + 1 == ladder->rungs.count ||
            ladder->rungs.items[i].size >= LEAST_STEP * ladder->highest->size)
            return &ladder->rungs.items[i];
    return NULL;
}

static bool ends_by(const Schedule *schedule, const Rung *rung, double until_s) {
    const Case *like = planned_of(schedule, rung)->sweep_case;
    return schedule_now(schedule) + forecast_guess_size(&schedule->forecast, like, rung->size) <
           fmin(until_s, schedule->deadline_s);
}

static bool is_open(const Schedule *schedule, const Ladder *ladder) {
    return !ladder->ended && !planned_of(schedule, ladder->rungs.items)->set_aside &&
           schedule_now(schedule) < schedule->deadline_s;
}

static bool climb_roughly(Probe *probe, Schedule *schedule, Ladder *ladder, double until_s,
                          Error *error) {
    for (Rung *rung; is_open(schedule, ladder) && (rung = next_rung(ladder));) {
        bool enough = ladder->timed_rungs > 1 && ladder->last_s >= ROUGH_ENOUGH_S;
        if (ladder->highest && (enough || !ends_by(schedule, rung, until_s)))
            break;
        if (!time_rung(probe, schedule, ladder, rung, error))
            return false;
    }
    return true;
}

/* When the next rung is too long, the time goes to repeating the highest, which lessens its noise.
 */
static bool climb_on(Probe *probe, Schedule *schedule, Ladder *ladder, double until_s,
                     Error *error) {
    int most = schedule->plan->sweep->sampling.precision > 0 ? MOST_SAMPLES_FOR_NOISE
                                                             : MOST_SAMPLES_OF_A_RUNG;
    while (is_open(schedule, ladder) && ladder->highest) {
        Rung *rung = next_rung(ladder);
        if (!rung || !ends_by(schedule, rung, until_s)) {
            rung = ladder->highest;
            if (ladder->samples_of_highest >= most || !ends_by(schedule, rung, until_s))
                break;
        }
        if (!time_rung(probe, schedule, ladder, rung, error))
            return false;
    }
    return true;
}

static int compare_costs(const void *left, const void *right) {
    const Ladder *a = *(Ladder *const *)left, *b = *(Ladder *const *)right;
    return a->cost_s != b->cost_s ? (a->cost_s < b->cost_s ? -1 : 1)
                                  : ladders_compare_places(left, right);
}

/* The cheapest families go first, so that what they leave of their shares passes to the costliest.
 */
static bool refine(Probe *probe, Schedule *schedule, Ladders *ladders, Error *error) {
    double total_s = 0;
    LIST_EACH (ladder, *ladders) {
        LIST_EACH (rung, (*ladder)->rungs)
            if (!rung->shrunken)
                (*ladder)->cost_s +=
                    fmax(0, forecast_cost(&schedule->forecast, planned_of(schedule, rung)));
        total_s += (*ladder)->cost_s;
    }
    if (ladders->count)
        qsort(ladders->items, ladders->count, sizeof(Ladder *), compare_costs);
    double least_s = schedule->plan->sweep->sampling.precision > 0 ? LEAST_FOR_NOISE_S : 0;
    double end_s =
        fmin(schedule->deadline_s, schedule->began_s + fmax(least_s, SHARE_OF_SWEEP * total_s));
    LIST_EACH (ladder, *ladders) {
        double now_s = schedule_now(schedule), share = (*ladder)->cost_s / total_s;
        if ((*ladder)->cost_s > 0 &&
            !climb_on(probe, schedule, *ladder, now_s + (end_s - now_s) * share, error))
            return false;
        total_s -= (*ladder)->cost_s;
    }
    return true;
}

bool probe_run(Probe *probe, Schedule *schedule, Error *error) {
    *probe = (Probe){0};
    schedule->forecast.probed = true;
    schedule->executor.store = NULL;
    Ladders ladders = ladders_list(&probe->arena, schedule->plan);
    double rough_s = ROUGH_SHARE * (schedule->deadline_s - schedule->began_s);
    LIST_EACH (ladder, ladders)
        if (!climb_roughly(probe, schedule, *ladder,
                           schedule_now(schedule) + rough_s / (double)ladders.count, error))
            return false;
    plan_review(schedule->plan, &schedule->forecast);
    bool ok = refine(probe, schedule, &ladders, error);
    plan_review(schedule->plan, &schedule->forecast);
    probe->seconds = schedule_now(schedule) - schedule->began_s;
    return ok;
}
