#include "schedule/tune_finals.h"

#include "cases/case_list.h"
#include "results/tuned.h"
#include "schedule/strategies.h"

#include <math.h>

/* A case that is measured afresh. Those whose answers have one baseline make a group, since a table
 * divides and ranks them by one another. */
typedef struct {
    const Case *sweep_case;
    SampleRole role;
    Hash group;
} Finalist;

typedef struct {
    LIST(Finalist) all;
    HashIndex listed;
} Finalists;

static FreshBatch fresh_batch(const Schedule *schedule, const Case *sweep_case) {
    return version_fresh_batch(schedule_case(schedule, sweep_case)->version);
}

static void add_finalist(Finalists *finalists, Finalist finalist) {
    if (hash_index_add(&finalists->listed, finalist.sweep_case->identity))
        list_push(NULL, &finalists->all, finalist);
}

/* A leader that has fresh samples from an earlier win is measured beside the winner, or the two
 * would be ranked by samples from different days. */
static void add_winner_and_rivals(const Schedule *schedule, Target *target, Finalists *finalists) {
    const Tuner *tuner = &target->tuner;
    const Case *winner = target_favourite(target), *first = target->first_case;
    Hash group = (first->answer_baseline ? first->answer_baseline : first)->identity;
    LIST_EACH (entry, tuner->race) {
        const Trial *trial = &tuner->trials.items[entry->trial];
        const Case *leader = target_tried_case(target, trial);
        if (leader == winner || (isfinite(trial->cost) && leader != first->answer_baseline &&
                                 fresh_batch(schedule, leader).count))
            add_finalist(finalists, (Finalist){leader, ROLE_FINAL, group});
    }
}

/* Under "baseline_match" a winner has a baseline of its own, which the search may not have met. */
static bool plan_matched_baseline(Schedule *schedule, const Targets *targets, const Case *winner,
                                  Error *error) {
    const Sweep *sweep = schedule->plan->sweep;
    if (!winner->answer_baseline || !sweep->baseline_match)
        return true;
    const AxisValue *values[MAX_AXES] = {0};
    Case matched = *winner->answer_baseline;
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        bool follows =
            set_has(sweep->baseline_match, axis) && matched.values[axis] && winner->values[axis];
        values[axis] = follows ? winner->values[axis] : matched.values[axis];
    }
    matched.values = values;
    Target *target = target_of(targets, &matched);
    const size_t *indices = target_tuning(target, &matched);
    PlannedCase *planned;
    return !indices || target_plan(target, schedule, indices, &planned, error);
}

static bool list_finalists(Schedule *schedule, const Targets *targets, Finalists *finalists,
                           Error *error) {
    LIST_EACH (target, targets->all)
        if ((*target)->selected)
            add_winner_and_rivals(schedule, *target, finalists);
    LIST_EACH (finalist, finalists->all)
        if (!plan_matched_baseline(schedule, targets, finalist->sweep_case, error))
            return false;
    sweep_link_baselines(targets->all.items[0]->space->sweep);
    for (size_t i = 0, winners = finalists->all.count; i < winners; i++) {
        Finalist winner = finalists->all.items[i];
        const Case *baseline = winner.sweep_case->baseline;
        if (baseline && !target_rules_out(target_of(targets, baseline), baseline))
            add_finalist(finalists, (Finalist){baseline, ROLE_BASELINE, winner.group});
    }
    return true;
}

/* The run in which the case's fresh batch began. NULL if it has none, or has raced since. */
static const Run *run_of_batch(const Schedule *schedule, const Case *sweep_case) {
    FreshBatch batch = fresh_batch(schedule, sweep_case);
    if (!batch.first)
        return NULL;
    LIST_EACH (sample, schedule_case(schedule, sweep_case)->version->extras)
        if (sample > batch.last && sample->role == ROLE_RACE &&
            !sample_is_of_other_race(sample, schedule->plan->sweep))
            return NULL;
    return batch.first->run;
}

/* A group goes on with its batches if all began in one run. Otherwise each of its cases begins a
 * new one, so that a winner which joins later cannot shift the speedups of the others. */
static void order_fresh_samples(Schedule *schedule, const Finalists *finalists) {
    HashIndex runs = {0}, out_of_step = {0};
    LIST_EACH (finalist, finalists->all) {
        const Run *own = run_of_batch(schedule, finalist->sweep_case);
        const Run *others = hash_index_get(&runs, finalist->group);
        if (!own || (others && others != own))
            hash_index_add(&out_of_step, finalist->group);
        else
            hash_index_set(&runs, finalist->group, (Run *)own);
    }
    LIST_EACH (finalist, finalists->all) {
        const Case *sweep_case = finalist->sweep_case;
        bool anew = hash_index_get(&out_of_step, finalist->group);
        int had = anew ? 0 : (int)fresh_batch(schedule, sweep_case).count;
        schedule_order(
            schedule, schedule_case(schedule, sweep_case),
            (SampleOrder){finalist->role, MAX(0, sweep_case->repeats - had), .opens_batch = anew});
    }
    hash_index_release(&runs);
    hash_index_release(&out_of_step);
}

bool measure_winners_afresh(Schedule *schedule, Targets *targets, Error *error) {
    Finalists finalists = {0};
    bool ok = list_finalists(schedule, targets, &finalists, error);
    if (ok)
        order_fresh_samples(schedule, &finalists);
    LIST_EACH (target, targets->all)
        (*target)->fresh_s = 0;
    schedule->reserved_s = 0;
    LIST_EACH (finalist, finalists.all) {
        const PlannedCase *planned = schedule_case(schedule, finalist->sweep_case);
        ok = ok && (!plan_remaining(planned) || schedule_warm_up(schedule, planned, error));
    }
    free(finalists.all.items);
    hash_index_release(&finalists.listed);
    return ok && strategy_rounds(schedule, error);
}
