#include "commands/stages.h"

#include "base/clock.h"
#include "cases/case_list.h"
#include "results/tuned.h"

#include <math.h>

/* A variant that skips itself this often before anything has worked cannot run here. */
enum { SKIPS_TO_GIVE_UP = 3 };
/* The shares of its time that a target's search, and then its race, get however slow the program
 * is. Without them the time kept for the fresh samples could leave none for finding a winner. */
static const double LEAST_FOR_SEARCH = 0.5, LEAST_FOR_SEARCH_AND_RACE = 0.7;

static bool try_once(TuneSession *session, const Case *sweep_case, Error *error) {
    Target *target = session_target_of(session, sweep_case);
    const size_t *tuning = target ? target_tuning(target, sweep_case) : NULL;
    return session->budget_spent || !tuning || tuner_find(&target->tuner, tuning) ||
           session_sample(session, target, tuning, ROLE_SEARCH, 1, error);
}

static bool sample_baselines(TuneSession *session, Error *error) {
    LIST_EACH (target, session->targets) {
        const Case *baseline = (*target)->first_case->answer_baseline;
        if ((*target)->selected && baseline && !try_once(session, baseline, error))
            return false;
    }
    return true;
}

static bool try_failed_again(TuneSession *session, Error *error) {
    for (size_t i = 0; i < session->cases.count; i++)
        if (session->cases.items[i].set_aside &&
            !try_once(session, session->cases.items[i].sweep_case, error))
            return false;
    return true;
}

/* The time that the fresh samples will take, of the baselines and of the favourites so far. */
static double final_seconds(const TuneSession *session) {
    double seconds = 0;
    LIST_EACH (each, session->targets) {
        Target *target = *each;
        const Case *first = target->first_case;
        const Tuner *tuner = &target->tuner;
        if (target->selected && tuner->final_costs.count < tuner->final_samples)
            seconds += session_cost_s(session, target_favourite(target)) *
                       (double)(tuner->final_samples - tuner->final_costs.count);
        if (first == first->answer_baseline)
            seconds += session_cost_s(session, first) * first->repeats;
    }
    return seconds;
}

/* One target's part of the budget. */
typedef struct {
    double began_s;
    size_t targets_left; /* this one and those after it */
} TimeShare;

/* Whether the target has time to go on, if `needed_s` of its share is for what follows. */
static bool has_time(const TuneSession *session, TimeShare share, double needed_s, double least) {
    if (isinf(session->deadline_s))
        return true;
    double left_s = session->deadline_s - share.began_s, targets = (double)share.targets_left;
    /* Process start-up and noise make samples take longer than their best wall time. */
    double usable_s = (left_s - 1.25 * final_seconds(session)) / targets - 1.25 * needed_s;
    return clock_seconds(CLOCK_BOOTTIME) - share.began_s < fmax(usable_s, least * left_s / targets);
}

static bool search(TuneSession *session, Target *target, TimeShare share, Error *error) {
    Tuner *tuner = &target->tuner;
    double trial_s = 0; /* what the last one took, with its build */
    if (tuner->trials.count < tuner->max_trials && !try_once(session, target->first_case, error))
        return false;
    while (!session->budget_spent &&
           (target->skips_in_a_row < SKIPS_TO_GIVE_UP || tuner_favourite(tuner))) {
        TunerStep step = tuner_next(tuner);
        if (target->broken)
            *error = target->error;
        if (target->broken || step.stage != STAGE_SEARCH)
            return !target->broken;
        double race_s =
            session_cost_s(session, target_favourite(target)) * (double)tuner_race_length(tuner);
        if (!has_time(session, share, trial_s + race_s, LEAST_FOR_SEARCH)) {
            session->search_was_shortened = true;
            break;
        }
        double began_s = clock_seconds(CLOCK_BOOTTIME);
        if (!session_sample(session, target, step.tuning, ROLE_SEARCH, 1, error))
            return false;
        trial_s = clock_seconds(CLOCK_BOOTTIME) - began_s;
    }
    return true;
}

static bool race(TuneSession *session, Target *target, TimeShare share, Error *error) {
    tuner_end_search(&target->tuner);
    while (!session->budget_spent) {
        TunerStep step = tuner_next(&target->tuner);
        if (step.stage != STAGE_RACE)
            break;
        if (!has_time(session, share, 0, LEAST_FOR_SEARCH_AND_RACE))
            tuner_end_race(&target->tuner);
        else if (!session_sample(session, target, step.tuning, ROLE_RACE, 1, error))
            return false;
    }
    return true;
}

static bool search_and_race(TuneSession *session, Error *error) {
    TimeShare share = {0};
    LIST_EACH (target, session->targets)
        share.targets_left += (*target)->selected;
    LIST_EACH (target, session->targets) {
        if (!(*target)->selected)
            continue;
        share.began_s = clock_seconds(CLOCK_BOOTTIME);
        if (!search(session, *target, share, error) || !race(session, *target, share, error))
            return false;
        share.targets_left--;
    }
    return true;
}

/* A case that is measured afresh: a target's winner, or a baseline. */
typedef struct {
    Target *target;
    const Case *baseline; /* NULL for the winner */
    size_t taken;         /* of the baseline's samples */
} Finalist;

typedef LIST(Finalist) Finalists;

/* A baseline begins a new batch if a winner that is held against it does. */
static void add_baseline(TuneSession *session, Finalists *finalists, const Case *baseline,
                         bool winner_is_new) {
    Finalist *found = NULL;
    LIST_EACH (finalist, *finalists)
        found = finalist->baseline == baseline ? finalist : found;
    if (!found) {
        size_t taken = version_fresh_batch(session_version(session, baseline)).count;
        list_push(NULL, finalists,
                  (Finalist){session_target_of(session, baseline), baseline, taken});
        found = &finalists->items[finalists->count - 1];
    }
    if (winner_is_new)
        found->taken = 0;
}

/* Under "baseline_match" a winner has a baseline of its own, which the search may not have met. */
static bool add_matched_baseline(TuneSession *session, const Case *winner, Error *error) {
    const Sweep *sweep = &session->job.sweep;
    if (!winner || !winner->answer_baseline || !sweep->baseline_match)
        return true;
    const AxisValue *values[MAX_AXES] = {0};
    Case matched = *winner->answer_baseline, *added;
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        bool follows =
            set_has(sweep->baseline_match, axis) && matched.values[axis] && winner->values[axis];
        values[axis] = follows ? winner->values[axis] : matched.values[axis];
    }
    matched.values = values;
    Target *target = session_target_of(session, &matched);
    const size_t *tuning = target_tuning(target, &matched);
    return !tuning || session_case(session, target, tuning, &added, error);
}

static Finalists list_finalists(TuneSession *session) {
    Finalists finalists = {0};
    sweep_link_baselines(&session->job.sweep);
    LIST_EACH (each, session->targets) {
        Target *target = *each;
        const Case *winner = target->selected ? target_favourite(target) : NULL;
        if (!winner)
            continue;
        list_push(NULL, &finalists, (Finalist){.target = target});
        if (winner->baseline)
            add_baseline(session, &finalists, winner->baseline, !target->tuner.final_costs.count);
    }
    return finalists;
}

/* A winner that fails now gives way to the next leader, which may have to race first. */
static bool sample_winner(TuneSession *session, Target *target, bool *took, Error *error) {
    TunerStep step = tuner_next(&target->tuner);
    if (step.stage == STAGE_DONE)
        return true;
    *took = true;
    return session_sample(session, target, step.tuning,
                          step.stage == STAGE_RACE ? ROLE_RACE : ROLE_FINAL,
                          target->tuner.final_costs.count + 1, error);
}

/* A baseline that has won its own search needs no second batch, and one that failed gets none. */
static bool sample_baseline(TuneSession *session, Finalist *finalist, bool *took, Error *error) {
    Target *target = finalist->target;
    const size_t *tuning = target_tuning(target, finalist->baseline);
    const Trial *trial = tuner_find(&target->tuner, tuning);
    if (finalist->taken >= (size_t)finalist->baseline->repeats || (trial && isinf(trial->cost)) ||
        (trial && trial == tuner_winner(&target->tuner) && target->selected))
        return true;
    *took = true;
    return session_sample(session, target, tuning, ROLE_BASELINE, ++finalist->taken, error);
}

static bool measure_afresh(TuneSession *session, Error *error) {
    LIST_EACH (target, session->targets)
        if (!add_matched_baseline(session, target_favourite(*target), error))
            return false;
    Finalists finalists = list_finalists(session);
    Random random = {session->job.sweep.sampling.seed};
    bool ok = true;
    for (bool took = true; took && ok;) {
        took = false;
        for (size_t i = 0; i < finalists.count && ok && !session->budget_spent; i++) {
            /* This shuffles the round as it goes. */
            Finalist *finalist = &finalists.items[i];
            Finalist *other = finalist + random_below(&random, finalists.count - i), kept = *other;
            *other = *finalist;
            *finalist = kept;
            ok = finalist->baseline ? sample_baseline(session, finalist, &took, error)
                                    : sample_winner(session, finalist->target, &took, error);
        }
    }
    free(finalists.items);
    return ok;
}

bool session_tune(TuneSession *session, Error *error) {
    return sample_baselines(session, error) && try_failed_again(session, error) &&
           search_and_race(session, error) && measure_afresh(session, error);
}
