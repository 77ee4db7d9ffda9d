#include "schedule/tune.h"

#include "cases/case_list.h"
#include "record/editions.h"
#include "results/tuned.h"
#include "schedule/tune_finals.h"

#include <math.h>

/* A variant that skips itself this often before anything has worked cannot run here. */
enum { SKIPS_TO_GIVE_UP = 3 };
/* The shares of its time that a target's search, and then its race, get however slow the program
 * is. Without them the time kept for the fresh samples could leave none for finding a winner. */
static const double LEAST_FOR_SEARCH = 0.5, LEAST_FOR_SEARCH_AND_RACE = 0.7;
/* Most races are decided early, so a search keeps at most this share of its time for one. */
static const double MOST_KEPT_FOR_RACE = 0.07;
/* The fresh samples of a quick program take less time than a busy machine can stall for. So they
 * get at least this many seconds to spare, or this share of a small budget. */
static const double STALL_S = 0.5, MOST_FOR_STALL = 0.1;
/* A trial is cut short when it has run this many times as long as the best one, and this many
 * seconds longer too, so that a hiccup does not end a trial of milliseconds. */
static const double CUT_FACTOR = 4, CUT_MARGIN_S = 1;
/* A measure that leaves out the set-up gives a trial this much longer for one, but at most this
 * share of the budget that is left. */
static const double SET_UP_S = 60, MOST_FOR_SET_UP = 0.1;
/* A trial that was cut short is made again if it would now get this many times as long. */
static const double OUTDATED_CUT_FACTOR = 2;

typedef struct {
    Schedule *schedule;
    Targets *targets;
    LIST(const Case *) retried; /* their stored failures are forgotten */
    bool is_retrying;           /* it is their turn */
    bool ruled_out;             /* some tuning has been, since this was last cleared */
} Tuning;

/* What one sample of the case takes, or 0 if there is no case or no telling. */
static double sample_s(const Tuning *tuning, const Case *sweep_case) {
    return sweep_case ? fmax(0, forecast_guess(&tuning->schedule->forecast, sweep_case)) : 0;
}

static void reserve_fresh_time(Tuning *tuning, Target *target) {
    const Case *first = target->first_case,
               *best = target->selected ? target_favourite(target) : NULL;
    tuning->schedule->reserved_s -= target->fresh_s;
    target->fresh_s = best ? sample_s(tuning, best) * best->repeats : 0;
    if (first == first->answer_baseline && first != best)
        target->fresh_s += sample_s(tuning, first) * first->repeats;
    tuning->schedule->reserved_s += target->fresh_s;
}

static MetricId ranking_metric(const Target *target) {
    return target->measure == NO_METRIC
               ? METRIC_E2E
               : variant_metric(target->space->sweep, target->first_case->variant, target->measure);
}

static void heed_sample(void *context, PlannedCase *planned, const Sample *sample) {
    Tuning *tuning = context;
    Target *target = target_of(tuning->targets, planned->sweep_case);
    if (!target)
        return;
    first_use_judge(&target->first_uses, planned->sweep_case, sample, ranking_metric(target));
    target_add_sample(target, tuning->schedule->plan, planned->sweep_case, sample);
    target->skips_in_a_row = sample->status == STATUS_SKIPPED ? target->skips_in_a_row + 1 : 0;
    if (target_rules_out(target, planned->sweep_case)) {
        schedule_order(tuning->schedule, planned, (SampleOrder){0});
        tuning->ruled_out = true;
    }
    if (!role_traits[sample->role].fresh)
        reserve_fresh_time(tuning, target);
}

/* A build that failed for every tuning is more likely the machine's fault than theirs. `worked`
 * says whether any case of the variant has a good sample. */
static bool is_retried(const PlannedCase *planned, const PlanChoices *choices, bool worked) {
    bool unstarted = planned->state == PLAN_SKIPPED || planned->state == PLAN_UNSTARTED;
    bool redone = planned->binding.retry || (planned->binding.fresh && !choices->fresh);
    return planned->selected && ((unstarted && (choices->retry_failed || !worked)) ||
                                 (redone && !version_has_samples(planned->version)));
}

static void recall_stored_samples(Tuning *tuning, const PlanChoices *choices) {
    Schedule *schedule = tuning->schedule;
    bool *worked = memory_zeroed(schedule->plan->sweep->variants.count, sizeof *worked);
    LIST_EACH (planned, schedule->plan->cases)
        worked[planned->sweep_case->variant->position] |=
            samples_reference(&planned->version->samples) ||
            samples_reference(&planned->version->extras);
    LIST_EACH (planned, schedule->plan->cases) {
        const Case *sweep_case = planned->sweep_case;
        Target *target = target_of(tuning->targets, sweep_case);
        schedule_order(schedule, planned, (SampleOrder){0});
        if (target && is_retried(planned, choices, worked[sweep_case->variant->position]))
            list_push(NULL, &tuning->retried, sweep_case);
        else if (target)
            target_adopt(target, sweep_case);
    }
    free(worked);
    LIST_EACH (target, tuning->targets->all) {
        target_replay(*target, schedule->plan);
        tuner_change_run(&(*target)->tuner);
        reserve_fresh_time(tuning, *target);
    }
}

/* Gives 0 for no limit. A long run says that a tuning is bad only if the measure is a time or a
 * rate, and nothing of a file's size. A baseline's answer is needed to check the others. */
static double time_limit(const Tuning *tuning, Target *target, const Case *sweep_case) {
    const Case *best = target_favourite(target);
    if (!best || sweep_case == sweep_case->answer_baseline)
        return 0;
    const Metric *metric = &target->space->sweep->metrics.items[target->measure];
    bool slow_is_bad =
        metric->higher_is_better ? string_ends_with(metric->unit, "/s") : metric_is_time(metric);
    bool is_whole = measure_times_whole_process(target->measure);
    if (!slow_is_bad || (!is_whole && tuning->is_retrying))
        return 0;
    double best_s = sample_s(tuning, best);
    double left_s = fmax(0, tuning->schedule->deadline_s - schedule_now(tuning->schedule));
    return fmax(CUT_FACTOR * best_s, best_s + CUT_MARGIN_S) +
           (is_whole ? 0 : fmin(SET_UP_S, MOST_FOR_SET_UP * left_s));
}

/* Takes the step's sample. `*taken` is false if the tuner has learnt nothing, as when there was no
 * time for it or its program has changed. */
static bool take_step(Tuning *tuning, Target *target, TunerStep step, bool *taken, Error *error) {
    Schedule *schedule = tuning->schedule;
    PlannedCase *planned;
    if (!target_plan(target, tuning->schedule, step.tuning, &planned, error))
        return false;
    SampleOrder order = {.role = step.stage == STAGE_RACE ? ROLE_RACE : ROLE_SEARCH, .samples = 1};
    if (step.stage == STAGE_SEARCH)
        order.time_limit_s = time_limit(tuning, target, planned->sweep_case);
    schedule_order(schedule, planned, order);
    bool is_new = step.stage == STAGE_SEARCH && target->tuner.trials.count;
    bool ok = (!is_new || first_use_warm_up(&target->first_uses, schedule, planned,
                                            ranking_metric(target), error)) &&
              (!plan_remaining(planned) || schedule_warm_up(schedule, planned, error)) &&
              (!plan_remaining(planned) || schedule_give_turn(schedule, planned, error));
    *taken = !quota_remaining(&planned->quota);
    schedule_order(schedule, planned, (SampleOrder){0});
    return ok;
}

/* Tells the executor whether to build the tuner's batch along with the next case that it builds. */
static bool expect_batch(Tuning *tuning, Target *target, bool is_expected, Error *error) {
    LIST_EACH (indices, target->tuner.batch) {
        PlannedCase *planned;
        if (!target_plan(target, tuning->schedule, *indices, &planned, error))
            return false;
        planned->is_expected = is_expected;
    }
    return true;
}

static size_t batch_size(const Tuning *tuning, const Target *target) {
    const Executor *executor = &tuning->schedule->executor;
    return executor->builds_at_once
               ? executor->builds_at_once(executor->context, target->first_case)
               : 1;
}

/* The first trial's build would leave the other cores idle, so the first batch is built with it. */
static bool take_first_step(Tuning *tuning, Target *target, TunerStep step, Error *error) {
    double began_s = schedule_now(tuning->schedule);
    bool taken;
    tuner_choose_ahead(&target->tuner, step.tuning);
    bool ok = expect_batch(tuning, target, true, error) &&
              take_step(tuning, target, step, &taken, error) &&
              expect_batch(tuning, target, false, error);
    target->ahead_s = schedule_now(tuning->schedule) - began_s;
    return ok;
}

static bool try_once(Tuning *tuning, const Case *sweep_case, Error *error) {
    Target *target = target_of(tuning->targets, sweep_case);
    TunerStep step = {STAGE_SEARCH, target ? target_tuning(target, sweep_case) : NULL};
    if (!step.tuning || tuner_find(&target->tuner, step.tuning))
        return true;
    Tuner *tuner = &target->tuner;
    if (target->selected && sweep_case == target->first_case && !tuner->trials.count &&
        tuner->max_trials > 1 && (tuner->batch_size = batch_size(tuning, target)) > 1)
        return take_first_step(tuning, target, step, error);
    bool taken;
    return take_step(tuning, target, step, &taken, error);
}

static bool try_baselines_and_failures(Tuning *tuning, Error *error) {
    LIST_EACH (target, tuning->targets->all) {
        const Case *baseline = (*target)->first_case->answer_baseline;
        if ((*target)->selected && baseline && !try_once(tuning, baseline, error))
            return false;
    }
    tuning->is_retrying = true;
    LIST_EACH (sweep_case, tuning->retried)
        if (!try_once(tuning, *sweep_case, error))
            return false;
    tuning->is_retrying = false;
    return true;
}

/* One target's part of the budget. */
typedef struct {
    double began_s;
    size_t targets_left; /* this one and those after it */
    /* What the last trial took, and the last that began a batch and so waited for its builds. */
    double trial_s, opening_s;
    size_t *const *built; /* the tunings of that batch */
    bool ran_out;         /* the search or the race that followed it was ended for lack of time */
} TimeShare;

static double share_s(const Schedule *schedule, const TimeShare *share) {
    return (schedule->deadline_s - share->began_s) / (double)share->targets_left;
}

static double spent_s(const Schedule *schedule, const TimeShare *share) {
    return schedule_now(schedule) - share->began_s;
}

/* Whether the target has time to go on, if `needed_s` of its share is for what follows. That needs
 * no margin: an overrun is taken from the race, which can end at any sample. */
static bool has_time(const Schedule *schedule, TimeShare *share, double needed_s, double least) {
    double whole_s = share_s(schedule, share);
    double fresh_s = fmax(FORECAST_MARGIN * schedule->reserved_s,
                          schedule->reserved_s + fmin(STALL_S, MOST_FOR_STALL * whole_s));
    double kept_s = fresh_s / (double)share->targets_left + needed_s;
    bool has = spent_s(schedule, share) < fmax(whole_s - kept_s, least * whole_s);
    share->ran_out = share->ran_out || !has;
    return has;
}

static bool search(Tuning *tuning, Target *target, TimeShare *share, Error *error) {
    Schedule *schedule = tuning->schedule;
    Tuner *tuner = &target->tuner;
    tuner->batch_size = batch_size(tuning, target);
    double most_race_s = MOST_KEPT_FOR_RACE * (share_s(schedule, share) - spent_s(schedule, share));
    if (tuner->trials.count < tuner->max_trials && !try_once(tuning, target->first_case, error))
        return false;
    for (bool taken = true;
         taken && (target->skips_in_a_row < SKIPS_TO_GIVE_UP || tuner_favourite(tuner));) {
        TunerStep step = tuner_next(tuner);
        if (target->broken) {
            *error = target->error;
            return false;
        }
        double race_s =
            fmin(sample_s(tuning, target_favourite(target)) * (double)tuner_race_length(tuner),
                 most_race_s);
        bool opens_batch = tuner->batch.items != share->built;
        double *step_s = opens_batch ? &share->opening_s : &share->trial_s;
        double began_s = schedule_now(schedule);
        if (step.stage != STAGE_SEARCH ||
            !has_time(schedule, share, *step_s + race_s, LEAST_FOR_SEARCH))
            break;
        share->built = tuner->batch.items;
        if ((opens_batch && !expect_batch(tuning, target, true, error)) ||
            !take_step(tuning, target, step, &taken, error))
            return false;
        /* Later batches must wait for their builds, as the first one did not. */
        *step_s = fmax(schedule_now(schedule) - began_s, target->ahead_s);
        target->ahead_s = 0;
    }
    tuner_end_search(tuner);
    return tuner->batch.items != share->built || expect_batch(tuning, target, false, error);
}

/* A cut says only that a try was far slower than the best of that time. That is nothing against it
 * under a measure such as a file's size, or once that best is gone and the next is not as fast. */
static bool has_outdated_cut(const Tuning *tuning, Target *target, const Case *sweep_case) {
    const Samples *samples = &schedule_case(tuning->schedule, sweep_case)->version->samples;
    const Sample *last = samples->count ? &samples->items[samples->count - 1] : NULL;
    if (!last || !sample_was_cut_short(last))
        return false;
    double limit_s = time_limit(tuning, target, sweep_case);
    return limit_s == 0 || limit_s > OUTDATED_CUT_FACTOR * last->values[METRIC_WALL];
}

/* Sets `*retried` to whether any got a sample. */
static bool retry_outdated_cuts(Tuning *tuning, Target *target, TimeShare *share, bool *retried,
                                Error *error) {
    *retried = false;
    LIST_EACH (sweep_case, target->cases) {
        if (!has_outdated_cut(tuning, target, *sweep_case) ||
            !has_time(tuning->schedule, share, 0, LEAST_FOR_SEARCH))
            continue;
        TunerStep step = {STAGE_SEARCH, target_tuning(target, *sweep_case)};
        bool taken;
        if (!take_step(tuning, target, step, &taken, error))
            return false;
        /* The sample has replaced the cut one, which the tuner has to forget. */
        if (taken)
            target_replay(target, tuning->schedule->plan);
        *retried = *retried || taken;
    }
    return true;
}

static bool race(Tuning *tuning, Target *target, TimeShare *share, Error *error) {
    for (TunerStep step; (step = tuner_next(&target->tuner)).stage == STAGE_RACE;) {
        bool taken = false;
        if (has_time(tuning->schedule, share, 0, LEAST_FOR_SEARCH_AND_RACE) &&
            !take_step(tuning, target, step, &taken, error))
            return false;
        if (!taken)
            tuner_end_race(&target->tuner);
    }
    return true;
}

/* A race that is decided early leaves time that was kept for it, and the search takes that up. */
static bool spend_share(Tuning *tuning, Target *target, TimeShare share, Error *error) {
    Tuner *tuner = &target->tuner;
    size_t max_trials = tuner->max_trials, tried;
    bool retried;
    if (!retry_outdated_cuts(tuning, target, &share, &retried, error))
        return false;
    do {
        tried = tuner->trials.count;
        tuner->max_trials = max_trials;
        share.ran_out = false;
        if (!search(tuning, target, &share, error) || !race(tuning, target, &share, error) ||
            !retry_outdated_cuts(tuning, target, &share, &retried, error))
            return false;
    } while (retried || (share.ran_out && !tuner->race_was_ended && tuner->trials.count > tried));
    tuning->schedule->budget_spent = tuning->schedule->budget_spent || share.ran_out;
    return true;
}

static bool search_and_race(Tuning *tuning, Error *error) {
    size_t left = 0;
    LIST_EACH (target, tuning->targets->all)
        left += (*target)->selected;
    LIST_EACH (target, tuning->targets->all)
        if ((*target)->selected &&
            !spend_share(tuning, *target,
                         (TimeShare){schedule_now(tuning->schedule), .targets_left = left--},
                         error))
            return false;
    return true;
}

bool strategy_tune(Schedule *schedule, Targets *targets, const PlanChoices *choices, Error *error) {
    Tuning tuning = {.schedule = schedule, .targets = targets};
    schedule->heed = heed_sample;
    schedule->heed_context = &tuning;
    recall_stored_samples(&tuning, choices);
    bool ok = try_baselines_and_failures(&tuning, error);
    /* A winner that fails among its fresh samples gives way to the next, which may have to race. */
    do {
        ok = ok && search_and_race(&tuning, error);
        tuning.ruled_out = false;
        ok = ok && measure_winners_afresh(schedule, targets, error);
    } while (ok && tuning.ruled_out);
    ok = ok && schedule_link_runs(schedule, error);
    schedule->heed = NULL;
    free(tuning.retried.items);
    return ok;
}

/* Cases that run exactly the same thing get different keys, as case_keys gives them. */
CaseVersion *version_for_new_case(Record *record, CaseContext *context, const Case *sweep_case) {
    Arena arena SCOPED(arena_release) = {0};
    Recipe recipe;
    recipe_for_case(context, sweep_case, &arena, &recipe);
    CaseVersion *version;
    for (;; recipe.key.whole = key_of_twin(recipe.key.whole)) {
        CaseKey key = recipe.key;
        editions_choose(record, context, sweep_case, EDITIONS_TO_PLAN, &key);
        version = record_version(record, &key);
        if (!version->sweep_case || version->sweep_case->unlisted)
            break;
    }
    version->sweep_case = sweep_case;
    return version;
}
