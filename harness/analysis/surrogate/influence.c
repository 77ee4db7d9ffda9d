/* A search does not try an axis's values evenly, so averages by value would credit one axis with
 * the effect of another. Instead the model is asked how a trial's score would move if one axis
 * alone changed. That also finds an axis that matters only together with another. */
#include "analysis/surrogate/influence.h"

#include "analysis/surrogate/surrogate.h"
#include "base/random.h"

#include <math.h>

enum { LEARNING_STEPS = 20, CHANGES_PER_AXIS = 400 };

static double mean_squared_change(const SearchSpace *space, const Surrogate *model, size_t axis,
                                  size_t *changed) {
    Random random = {0};
    double sum = 0;
    for (size_t i = 0; i < CHANGES_PER_AXIS; i++) {
        const size_t *tuning = surrogate_ranked(model, i % surrogate_trial_count(model));
        tuning_copy(space, changed, tuning);
        changed[axis] = random_below(&random, space->axes[axis].size);
        double change = surrogate_score(model, changed) - surrogate_score(model, tuning);
        sum += change * change;
    }
    return sum / CHANGES_PER_AXIS;
}

/* Effects on time multiply, so the model is of the costs' logarithms. A cost is negative where
 * higher values are better. */
static const Surrogate *model_of(Arena *arena, const SearchSpace *space, const Trial *trials,
                                 size_t count) {
    LIST(Trial) logarithms = {0};
    for (const Trial *trial = trials; trial < trials + count; trial++) {
        double logarithm = trial->cost < 0 ? -log(-trial->cost) : log(trial->cost);
        if (isfinite(logarithm))
            list_push(arena, &logarithms, (Trial){trial->tuning, logarithm});
    }
    if (logarithms.count < 2)
        return NULL;
    Surrogate *model = surrogate_new(arena, space, SCORE_BY_COST);
    for (size_t step = 0; step < LEARNING_STEPS; step++) {
        surrogate_fit(model, logarithms.items, logarithms.count);
        surrogate_learn(model);
    }
    surrogate_fit(model, logarithms.items, logarithms.count);
    return model;
}

void influence_of_axes(const SearchSpace *space, const Trial *trials, size_t count,
                       double *shares) {
    Arena arena = {0};
    const Surrogate *model = model_of(&arena, space, trials, count);
    size_t *changed = arena_array(&arena, space->axis_count, sizeof *changed);
    double total = 0;
    for (size_t axis = 0; axis < space->axis_count; axis++) {
        shares[axis] = model ? mean_squared_change(space, model, axis, changed) : 0;
        total += shares[axis];
    }
    for (size_t axis = 0; axis < space->axis_count; axis++)
        shares[axis] = total > 1e-9 ? shares[axis] / total : 0;
    arena_release(&arena);
}
