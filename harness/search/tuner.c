#include "search/tuner.h"

#include <math.h>

const Trial *tuner_find(const Tuner *tuner, const size_t *tuning) {
    const size_t *number = hash_index_get(&tuner->trial_numbers, tuning_hash(tuner->space, tuning));
    return number ? &tuner->trials.items[*number] : NULL;
}

static void add_trial(Tuner *tuner, const size_t *tuning, double cost) {
    size_t *copy = arena_array(tuner->arena, tuner->space->axis_count, sizeof *copy);
    size_t *number = arena_new(tuner->arena, size_t);
    tuning_copy(tuner->space, copy, tuning);
    *number = tuner->trials.count;
    list_push(tuner->arena, &tuner->trials, (Trial){copy, cost});
    hash_index_set(&tuner->trial_numbers, tuning_hash(tuner->space, tuning), number);
    tuner->racing = false;
}

/* If every leader has failed, the best of the other trials race in their place. */
static void keep_race_going(Tuner *tuner) {
    if (!tuner->racing || !race_favourite(&tuner->race))
        tuner->race = race_begin(tuner->trials.items, tuner->trials.count);
    tuner->racing = true;
}

void tuner_add_sample(Tuner *tuner, TunerStage stage, const size_t *tuning, double cost) {
    const Trial *trial = tuner_find(tuner, tuning);
    if (stage == STAGE_SEARCH && !trial)
        add_trial(tuner, tuning, cost);
    if (stage == STAGE_SEARCH || !trial)
        return;
    keep_race_going(tuner);
    size_t number = (size_t)(trial - tuner->trials.items);
    bool over;
    const Leader *next = race_next(&tuner->race, &over);
    if (isinf(cost))
        tuner->trials.items[number].cost = cost;
    if (isinf(cost) || (!over && next->trial == number))
        race_add_sample(&tuner->race, number, cost);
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

static const size_t *choose_new_tuning(Tuner *tuner) {
    if (tuner->exhausted || tuner->trials.count >= tuner->max_trials)
        return NULL;
    if (!tuner->search)
        tuner->search = search_new(&tuner->search_arena, tuner->space, tuner->seed);
    size_t *tuning = arena_array(tuner->arena, tuner->space->axis_count, sizeof *tuning);
    tuner->exhausted =
        !search_choose(tuner->search, tuner->trials.items, tuner->trials.count, tuning);
    return tuner->exhausted ? NULL : tuning;
}

TunerStep tuner_next(Tuner *tuner) {
    const size_t *tuning = choose_new_tuning(tuner);
    if (tuning)
        return (TunerStep){STAGE_SEARCH, tuning};
    keep_race_going(tuner);
    bool over;
    const Leader *leader = race_next(&tuner->race, &over);
    if (!over && !tuner->race_was_ended)
        return (TunerStep){STAGE_RACE, tuner->trials.items[leader->trial].tuning};
    const Trial *winner = tuner_favourite(tuner);
    return (TunerStep){STAGE_DONE, winner ? winner->tuning : NULL};
}

static const Leader *winning_leader(const Tuner *tuner) {
    bool over = false;
    const Leader *leader = tuner->racing ? race_next(&tuner->race, &over) : NULL;
    return over ? leader : NULL;
}

const Trial *tuner_winner(const Tuner *tuner) {
    const Leader *leader = winning_leader(tuner);
    return leader ? &tuner->trials.items[leader->trial] : NULL;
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

bool tuner_is_tie(const Tuner *tuner, const Trial *trial) {
    const Leader *winner = winning_leader(tuner);
    return winner &&
           race_is_tie(&tuner->race, winner, (size_t)(trial - tuner->trials.items), trial->cost);
}

size_t tuner_race_length(const Tuner *tuner) {
    Race race = race_begin(tuner->trials.items, tuner->trials.count);
    return race_length(&race);
}

void tuner_release(Tuner *tuner) {
    arena_release(&tuner->search_arena);
    hash_index_release(&tuner->trial_numbers);
    *tuner = (Tuner){.arena = tuner->arena,
                     .space = tuner->space,
                     .seed = tuner->seed,
                     .max_trials = tuner->max_trials};
}
