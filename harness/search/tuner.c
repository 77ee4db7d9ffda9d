#include "search/tuner.h"

#include "analysis/tuning.h"

#include <math.h>

/* The runs share the places in a race, but each has some however many they are. */
enum { LEAST_PLACES_OF_A_RUN = 3 };
enum { FIRST_BATCH_END = 12 };
/* A trial that costs this much more than the best of its run is not worth the time of racing it. */
static const double HOPELESS = 0.5;

static size_t first_of_this_run(const Tuner *tuner) {
    return tuner->run_ends.count ? tuner->run_ends.items[tuner->run_ends.count - 1] : 0;
}

/* Whether a trial's cost can be held against those that a race would give now. It cannot if the
 * trial is of another run, or if load has set in since. */
static bool is_up_to_date(const Tuner *tuner, size_t number) {
    const Trial *trials = tuner->trials.items;
    return number >= first_of_this_run(tuner) &&
           (trials[number].is_disturbed || !trials[tuner->trials.count - 1].is_disturbed);
}

/* Enters the best of the trials from `first` up to `end`, which are of one run. The disturbed ones
 * among the rest have as many places again, since any of them may be the best of all. */
static void enter_best_of_run(Race *race, const Tuner *tuner, size_t first, size_t end,
                              size_t places) {
    size_t count = end - first;
    const Trial **sorted = memory_zeroed(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &tuner->trials.items[first + i];
    qsort(sorted, count, sizeof *sorted, trial_compare);
    size_t second_chances = 0;
    for (size_t i = 0; i < count && second_chances < places && isfinite(sorted[i]->cost); i++) {
        double cost = sorted[i]->cost, best = sorted[0]->cost;
        bool has_earned_place = i < places && cost - best <= HOPELESS * fabs(best);
        if (!has_earned_place && !may_owe_lag_to_load(sorted[i]->is_disturbed, cost, best))
            continue;
        second_chances += !has_earned_place;
        size_t number = (size_t)(sorted[i] - tuner->trials.items);
        list_push(NULL, race,
                  (Leader){.trial = number,
                           .costs = {cost},
                           .cost_count = is_up_to_date(tuner, number),
                           .began_disturbed = sorted[i]->is_disturbed});
    }
    free(sorted);
}

/* The machine's speed differs between runs, so a trial is ranked only among those of its own. The
 * last race's winner stands for all that were tried before it won. The race is empty if every trial
 * failed; the caller frees it. */
static Race enter_leaders(const Tuner *tuner) {
    Race race = {0};
    size_t first = 0, runs = 1;
    if (tuner->beaten && isfinite(tuner->trials.items[tuner->last_winner].cost)) {
        list_push(NULL, &race, (Leader){.trial = tuner->last_winner});
        first = tuner->beaten;
    }
    LIST_EACH (end, tuner->run_ends)
        runs += *end > first && *end < tuner->trials.count;
    size_t places = MAX(LEAST_PLACES_OF_A_RUN, (RACE_PLACES - race.count) / runs);
    for (size_t run = 0; run <= tuner->run_ends.count; run++) {
        size_t end = run < tuner->run_ends.count ? tuner->run_ends.items[run] : tuner->trials.count;
        if (end > first)
            enter_best_of_run(&race, tuner, first, end, places);
        first = MAX(first, end);
    }
    return race;
}

const Trial *tuner_find(const Tuner *tuner, const size_t *tuning) {
    const size_t *number = hash_index_get(&tuner->trial_numbers, tuning_hash(tuner->space, tuning));
    return number ? &tuner->trials.items[*number] : NULL;
}

static void add_trial(Tuner *tuner, const size_t *tuning, double cost, bool is_disturbed) {
    const Leader *favourite = tuner->racing ? race_favourite(&tuner->race) : NULL;
    if (favourite && !race_next(&tuner->race)) {
        tuner->last_winner = favourite->trial;
        tuner->beaten = tuner->trials.count;
    }
    size_t *copy = arena_array(tuner->arena, tuner->space->axis_count, sizeof *copy);
    size_t *number = arena_new(tuner->arena, size_t);
    tuning_copy(tuner->space, copy, tuning);
    *number = tuner->trials.count;
    list_push(tuner->arena, &tuner->trials, (Trial){copy, cost, is_disturbed});
    hash_index_set(&tuner->trial_numbers, tuning_hash(tuner->space, tuning), number);
    tuner->racing = false;
}

/* If every leader has failed, the best of the other trials race in their place. */
static void keep_race_going(Tuner *tuner) {
    if (tuner->racing && race_favourite(&tuner->race))
        return;
    free(tuner->race.items);
    tuner->race = enter_leaders(tuner);
    tuner->racing = true;
}

void tuner_add_sample(Tuner *tuner, TunerStage stage, const size_t *tuning, double cost,
                      bool is_disturbed) {
    const Trial *trial = tuner_find(tuner, tuning);
    if (stage == STAGE_SEARCH && !trial)
        add_trial(tuner, tuning, cost, is_disturbed);
    if (stage == STAGE_SEARCH || !trial)
        return;
    keep_race_going(tuner);
    size_t number = (size_t)(trial - tuner->trials.items);
    if (isinf(cost))
        tuner->trials.items[number].cost = cost;
    race_add_sample(&tuner->race, number, cost, is_disturbed);
}

void tuner_change_run(Tuner *tuner) {
    if (first_of_this_run(tuner) < tuner->trials.count)
        list_push(tuner->arena, &tuner->run_ends, tuner->trials.count);
    race_restart(&tuner->race);
}

void tuner_end_search(Tuner *tuner) {
    tuner->max_trials = tuner->trials.count;
    tuner->search = NULL;
    arena_release(&tuner->search_arena);
}

void tuner_end_race(Tuner *tuner) {
    tuner_end_search(tuner);
    keep_race_going(tuner);
    tuner->race_was_ended = true;
}

/* Until there is a model, tunings are chosen blindly, and few such are worth their tries. */
static size_t batch_size_after(const Tuner *tuner, size_t trials) {
    size_t most = trials < FIRST_BATCH_END ? FIRST_BATCH_END - trials : SEARCH_LARGEST_BATCH;
    return MAX(1, MIN(tuner->batch_size, most));
}

/* Batches begin at fixed counts of trials, so a search that was interrupted finds its batch again.
 */
static void choose_batch(Tuner *tuner, const Trial *trials, size_t count) {
    size_t first = 0, size = 1;
    while (first + size <= count) {
        first += size;
        size = batch_size_after(tuner, first);
    }
    if (!tuner->search)
        tuner->search = search_new(&tuner->search_arena, tuner->space, tuner->seed);
    Tunings *batch = &tuner->batch;
    *batch = (Tunings){0};
    while (batch->count < MIN(size, tuner->max_trials - first))
        list_push(tuner->arena, batch,
                  arena_array(tuner->arena, tuner->space->axis_count, sizeof(size_t)));
    size_t wanted = batch->count;
    batch->count = search_choose(tuner->search, trials, first, wanted, batch->items);
    tuner->exhausted = batch->count < wanted;
}

void tuner_choose_ahead(Tuner *tuner, const size_t *first_tuning) {
    choose_batch(tuner, &(Trial){first_tuning, .cost = INFINITY}, 1);
}

static const size_t *first_untried(const Tuner *tuner) {
    LIST_EACH (tuning, tuner->batch)
        if (!tuner_find(tuner, *tuning))
            return *tuning;
    return NULL;
}

static const size_t *choose_new_tuning(Tuner *tuner) {
    if (tuner->trials.count >= tuner->max_trials)
        return NULL;
    if (!first_untried(tuner) && !tuner->exhausted)
        choose_batch(tuner, tuner->trials.items, tuner->trials.count);
    return first_untried(tuner);
}

TunerStep tuner_next(Tuner *tuner) {
    const size_t *tuning = choose_new_tuning(tuner);
    if (tuning)
        return (TunerStep){STAGE_SEARCH, tuning};
    keep_race_going(tuner);
    const Leader *leader = race_next(&tuner->race);
    if (leader && !tuner->race_was_ended)
        return (TunerStep){STAGE_RACE, tuner->trials.items[leader->trial].tuning};
    const Trial *winner = tuner_favourite(tuner);
    return (TunerStep){STAGE_DONE, winner ? winner->tuning : NULL};
}

const Trial *tuner_favourite(const Tuner *tuner) {
    const Leader *leader = tuner->racing ? race_favourite(&tuner->race) : NULL;
    if (leader)
        return &tuner->trials.items[leader->trial];
    const Trial *best = NULL;
    LIST_EACH (trial, tuner->trials)
        if (trial->cost < (best ? best->cost : INFINITY))
            best = trial;
    return best;
}

size_t tuner_race_length(const Tuner *tuner) {
    Race race = enter_leaders(tuner);
    size_t samples = race_longest(&race);
    free(race.items);
    return samples;
}

void tuner_release(Tuner *tuner) {
    arena_release(&tuner->search_arena);
    hash_index_release(&tuner->trial_numbers);
    free(tuner->race.items);
    *tuner = (Tuner){.arena = tuner->arena,
                     .space = tuner->space,
                     .seed = tuner->seed,
                     .max_trials = tuner->max_trials,
                     .batch_size = tuner->batch_size};
}
