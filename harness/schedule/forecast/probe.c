#include "schedule/forecast/probe.h"

#include "model/naming.h"
#include "schedule/forecast/ladders.h"

#include <math.h>

enum {

    MOST_SAMPLES_OF_A_RUNG = 3,
    LEAST_CUT_OFF_SHARES = 4 /* no first sample may take more than this part of the time left */
};

static const double ROUGH_SHARE = 0.3;     /* of the probe's time, for the first climb */
static const double ROUGH_ENOUGH_S = 0.05; /* a sample this long is more than its start-up */
static const double SHARE_OF_SWEEP = 0.2;  /* a short sweep gets a shorter probe */
static const double LEAST_STEP = 1.9;      /* a rung that is not this much larger tells little */

static PlannedCase *planned_of(const Schedule *schedule, const Rung *rung) {
    return &schedule->plan->cases.items[rung->sweep_case->position];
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
    while (is_open(schedule, ladder) && ladder->highest) {
        Rung *rung = next_rung(ladder);
        if (!rung || !ends_by(schedule, rung, until_s)) {
            rung = ladder->highest;
            if (ladder->samples_of_highest >= MOST_SAMPLES_OF_A_RUNG ||
                !ends_by(schedule, rung, until_s))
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
    double end_s = fmin(schedule->deadline_s, schedule->began_s + SHARE_OF_SWEEP * total_s);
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
    bool ok = refine(probe, schedule, &ladders, error);
    probe->seconds = schedule_now(schedule) - schedule->began_s;
    return ok;
}
