/* The first few tunings are spread over the values of each axis. After that each is the one with
 * the greatest expected gain in a pool of some hundreds: the neighbours of the best tunings,
 * mutations of good ones, random ones, and then the neighbours of the best of those. Only if the
 * pool has nothing new is the space scanned, which is how a small space gets measured to its last
 * tuning. */
#include "search/search.h"

#include "analysis/surrogate/surrogate.h"
#include "base/random.h"

#include <math.h>

enum {
    RANDOM_TRIALS = 6,
    DRAWS_TO_SPREAD = 100,
    BEST_TO_VARY = 3,
    MUTATIONS = 100,
    RANDOM_CANDIDATES = 50,
    CLIMBS = 2,
    NEIGHBOURS_PER_AXIS = 32,
    QUICK_DRAWS = 2000,
    LONGEST_SCAN = 1 << 24,
    /* The model learns from every trial at first and then from few, which keeps resuming quick. */
    LEARN_ALWAYS_UNTIL = 200,
    LEARN_LATER_EVERY = 32,
};

_Static_assert((int)SEARCH_LARGEST_BATCH <= SURROGATE_MOST_PENDING, "the model must hold a batch");

struct Search {
    const SearchSpace *space;
    uint64_t seed;
    Surrogate *model;
    size_t trials_learnt;
    size_t *candidate, *origin; /* room for two tunings */
};

/* The state of choosing the next tuning to try. */
typedef struct {
    const SearchSpace *space;
    const Surrogate *model;
    Random random;
    HashIndex seen;             /* the tunings that were tried or have been considered */
    LIST(const size_t *) taken; /* those that were tried or are in the batch */
    size_t *candidate, *best;
    double best_gain; /* negative until there is a best */
} Choice;

Search *search_new(Arena *arena, const SearchSpace *space, uint64_t seed) {
    Search *search = arena_new(arena, Search);
    *search = (Search){.space = space,
                       .seed = seed,
                       .model = surrogate_new(arena, space, SCORE_BY_RANK),
                       .trials_learnt = RANDOM_TRIALS - 1,
                       .candidate = arena_array(arena, space->axis_count, sizeof(size_t)),
                       .origin = arena_array(arena, space->axis_count, sizeof(size_t))};
    return search;
}

static void mark_seen(Choice *choice, const size_t *tuning) {
    hash_index_set(&choice->seen, tuning_hash(choice->space, tuning), choice);
}

static bool is_available(const Choice *choice, const size_t *tuning) {
    return !hash_index_get(&choice->seen, tuning_hash(choice->space, tuning)) &&
           choice->space->allows(choice->space->context, tuning);
}

static void draw(Choice *choice, size_t *tuning) {
    for (size_t axis = 0; axis < choice->space->axis_count; axis++)
        tuning[axis] = random_below(&choice->random, choice->space->axes[axis].size);
}

static bool draw_available(Choice *choice, size_t attempts, size_t *tuning) {
    for (size_t i = 0; i < attempts; i++) {
        draw(choice, tuning);
        if (is_available(choice, tuning))
            return true;
    }
    return false;
}

/* Squares make it worse to share many values with one tuning than one each with many. */
static size_t overlap_with_taken(const Choice *choice, const size_t *tuning) {
    size_t overlap = 0;
    LIST_EACH (other, choice->taken) {
        size_t shared = 0;
        for (size_t axis = 0; axis < choice->space->axis_count; axis++)
            shared += (*other)[axis] == tuning[axis];
        overlap += shared * shared;
    }
    return overlap;
}

/* A few plain draws would repeat some values and miss others, of which the model learns nothing. */
static bool draw_unlike_taken(Choice *choice) {
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < DRAWS_TO_SPREAD; i++) {
        if (!draw_available(choice, QUICK_DRAWS / DRAWS_TO_SPREAD, choice->candidate))
            continue;
        size_t overlap = overlap_with_taken(choice, choice->candidate);
        if (overlap < least) {
            least = overlap;
            tuning_copy(choice->space, choice->best, choice->candidate);
        }
    }
    return least < SIZE_MAX;
}

static bool scan_for_available(Choice *choice) {
    double combinations = search_space_size(choice->space);
    if (combinations > LONGEST_SCAN)
        return draw_available(choice, LONGEST_SCAN, choice->best);
    draw(choice, choice->best);
    for (size_t i = 0; i < (size_t)combinations; i++) {
        if (is_available(choice, choice->best))
            return true;
        tuning_advance(choice->space, choice->best);
    }
    return false;
}

static void consider_candidate(Choice *choice) {
    if (!is_available(choice, choice->candidate))
        return;
    mark_seen(choice, choice->candidate);
    double gain = surrogate_expected_gain(choice->model, choice->candidate, choice->best_gain);
    if (gain > choice->best_gain) {
        choice->best_gain = gain;
        tuning_copy(choice->space, choice->best, choice->candidate);
    }
}

/* A short axis gives all its values. Of a long one, half are the nearest and half are random. */
static size_t neighbouring_value(Choice *choice, size_t size, size_t value, size_t nth) {
    if (size <= NEIGHBOURS_PER_AXIS)
        return nth;
    if (nth < NEIGHBOURS_PER_AXIS / 2)
        return (value + size + nth - NEIGHBOURS_PER_AXIS / 4) % size;
    return random_below(&choice->random, size);
}

static void consider_neighbours(Choice *choice, const size_t *origin) {
    tuning_copy(choice->space, choice->candidate, origin);
    for (size_t axis = 0; axis < choice->space->axis_count; axis++) {
        size_t size = choice->space->axes[axis].size;
        for (size_t nth = 0; nth < size && nth < NEIGHBOURS_PER_AXIS; nth++) {
            choice->candidate[axis] = neighbouring_value(choice, size, origin[axis], nth);
            consider_candidate(choice);
        }
        choice->candidate[axis] = origin[axis];
    }
}

/* Changes two or three axes of a trial, which is most often one of the best. */
static void consider_mutation(Choice *choice) {
    size_t rank = surrogate_trial_count(choice->model) - 1;
    for (int i = 0; i < 3; i++)
        rank = random_below(&choice->random, rank + 1);
    tuning_copy(choice->space, choice->candidate, surrogate_ranked(choice->model, rank));
    for (size_t changes = 2 + random_below(&choice->random, 2); changes > 0; changes--) {
        size_t axis = random_below(&choice->random, choice->space->axis_count);
        choice->candidate[axis] = random_below(&choice->random, choice->space->axes[axis].size);
    }
    consider_candidate(choice);
}

static bool choose_from_pool(Choice *choice, size_t *origin) {
    for (size_t rank = 0; rank < BEST_TO_VARY; rank++)
        consider_neighbours(choice, surrogate_ranked(choice->model, rank));
    for (size_t i = 0; i < MUTATIONS; i++)
        consider_mutation(choice);
    for (size_t i = 0; i < RANDOM_CANDIDATES; i++)
        if (draw_available(choice, QUICK_DRAWS / RANDOM_CANDIDATES, choice->candidate))
            consider_candidate(choice);
    for (size_t i = 0; i < CLIMBS && choice->best_gain >= 0; i++) {
        tuning_copy(choice->space, origin, choice->best);
        consider_neighbours(choice, origin);
    }
    return choice->best_gain >= 0;
}

/* Learns from each prefix of the trials in turn, so that the model is the same whether they came
 * one at a time or all at once from the record. */
static void update_model(Search *search, const Trial *trials, size_t count) {
    for (size_t prefix = search->trials_learnt + 1; prefix <= count; prefix++) {
        bool learns = prefix <= LEARN_ALWAYS_UNTIL || prefix % LEARN_LATER_EVERY == 0;
        if (learns || prefix == count)
            surrogate_fit(search->model, trials, prefix);
        if (learns)
            surrogate_learn(search->model);
        search->trials_learnt = prefix;
    }
}

size_t search_choose(Search *search, const Trial *trials, size_t count, size_t wanted,
                     size_t *const *tunings) {
    Choice choice = {.space = search->space,
                     .model = search->model,
                     .random = {hash_word(search->seed, count)},
                     .candidate = search->candidate};
    bool any_worked = false;
    for (size_t i = 0; i < count; i++) {
        any_worked = any_worked || isfinite(trials[i].cost);
        list_push(NULL, &choice.taken, trials[i].tuning);
    }
    bool has_model = count >= RANDOM_TRIALS && any_worked;
    if (has_model)
        update_model(search, trials, count);
    size_t chosen = 0;
    for (bool found = true; found && chosen < wanted; chosen += found) {
        LIST_EACH (tuning, choice.taken)
            mark_seen(&choice, *tuning);
        if (has_model && chosen)
            surrogate_add_pending(search->model, tunings[chosen - 1]);
        choice.best = tunings[chosen];
        choice.best_gain = -1;
        found =
            (has_model ? choose_from_pool(&choice, search->origin) : draw_unlike_taken(&choice)) ||
            scan_for_available(&choice);
        hash_index_release(&choice.seen);
        list_push(NULL, &choice.taken, choice.best);
    }
    free(choice.taken.items);
    return chosen;
}
