#include "search/tuner.h"

#include <math.h>

/* The rounds that have been run when each heat ends. */
static const size_t HEAT_ENDS[] = {2, 5, RACE_MAX_ROUNDS};
/* A trial that costs this much more than the best is not worth the time of racing it. */
static const double HOPELESS = 0.5;

/* Picks the leaders. There are none if every trial failed. */
static Race race_begin(const Trial *trials, size_t count) {
    const Trial **sorted = memory_zeroed(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &trials[i];
    qsort(sorted, count, sizeof *sorted, trial_compare);
    Race race = {0};
    for (size_t i = 0; i < count && i < RACE_MAX_LEADERS; i++) {
        double cost = sorted[i]->cost, best = sorted[0]->cost;
        if (isinf(cost) || cost - best > HOPELESS * fabs(best))
            break;
        race.leaders[race.leader_count++] =
            (Leader){.trial = (size_t)(sorted[i] - trials), .costs = {cost}, .cost_count = 1};
    }
    free(sorted);
    return race;
}

/* A cost of INFINITY puts the trial out of the race for good. */
static void race_add_sample(Race *race, size_t trial, double cost) {
    for (Leader *leader = race->leaders; leader < race->leaders + race->leader_count; leader++) {
        if (leader->trial != trial)
            continue;
        if (isinf(cost))
            leader->failed = true;
        else if (leader->cost_count < COUNT_OF(leader->costs))
            leader->costs[leader->cost_count++] = cost;
    }
}

/* The mean of the first `count` costs without the worst, so that one disturbed sample is harmless.
 */
static double standing(const Leader *leader, size_t count) {
    double sum = 0, worst = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        sum += leader->costs[i];
        worst = fmax(worst, leader->costs[i]);
    }
    return count > 1 ? (sum - worst) / (double)(count - 1) : sum;
}

/* The leaders that are still racing, the best first. */
typedef struct {
    const Leader *leaders[RACE_MAX_LEADERS];
    size_t count;
} Field;

static void sort_field(Field *field, size_t cost_count) {
    for (size_t i = 1; i < field->count; i++) {
        const Leader *leader = field->leaders[i];
        double own = standing(leader, cost_count);
        size_t place = i;
        for (; place > 0 && standing(field->leaders[place - 1], cost_count) > own; place--)
            field->leaders[place] = field->leaders[place - 1];
        field->leaders[place] = leader;
    }
}

/* The first leader that lacks a sample of the earliest round, up to `rounds`. Each round starts
 * one place further on, so that no leader always follows the same other. */
static const Leader *first_behind(const Field *field, size_t rounds) {
    for (size_t round = 1; round <= rounds; round++)
        for (size_t i = 0; i < field->count; i++) {
            const Leader *leader = field->leaders[(i + round - 1) % field->count];
            if (leader->cost_count <= round)
                return leader;
        }
    return NULL;
}

static size_t survivors(size_t count) {
    return count > 3 ? (count + 1) / 2 : 2;
}

/* Replays the heats until one lacks a sample, and returns the leader that must give it. */
static const Leader *replay(const Race *race, Field *field) {
    field->count = 0;
    for (const Leader *leader = race->leaders; leader < race->leaders + race->leader_count;
         leader++) {
        if (!leader->failed)
            field->leaders[field->count++] = leader;
    }
    for (size_t heat = 0; heat < COUNT_OF(HEAT_ENDS) && field->count > 1; heat++) {
        const Leader *behind = first_behind(field, HEAT_ENDS[heat]);
        if (behind)
            return behind;
        sort_field(field, 1 + HEAT_ENDS[heat]);
        field->count = survivors(field->count);
    }
    return NULL;
}

/* The leader to sample next, or NULL if the race is over. */
static const Leader *race_next(const Race *race) {
    Field field;
    return replay(race, &field);
}

/* The leader that is ahead among those that are still racing, or NULL if all failed. */
static const Leader *race_favourite(const Race *race) {
    Field field;
    replay(race, &field);
    return field.count ? field.leaders[0] : NULL;
}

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
    const Leader *next = race_next(&tuner->race);
    if (isinf(cost))
        tuner->trials.items[number].cost = cost;
    if (isinf(cost) || (next && next->trial == number))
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
    size_t samples = 0, rounds = 0,
           count = race_begin(tuner->trials.items, tuner->trials.count).leader_count;
    for (size_t heat = 0; heat < COUNT_OF(HEAT_ENDS) && count > 1; heat++) {
        samples += count * (HEAT_ENDS[heat] - rounds);
        rounds = HEAT_ENDS[heat];
        count = survivors(count);
    }
    return samples;
}

void tuner_release(Tuner *tuner) {
    arena_release(&tuner->search_arena);
    hash_index_release(&tuner->trial_numbers);
    *tuner = (Tuner){.arena = tuner->arena,
                     .space = tuner->space,
                     .seed = tuner->seed,
                     .max_trials = tuner->max_trials};
}
