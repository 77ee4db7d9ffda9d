/* Made-up tuning spaces, and a tuner run against any cost function, for tests and benchmarks. */
#pragma once

#include "base/random.h"
#include "search/tuner.h"

#include <math.h>

static inline double draw_uniform(Random *random) {
    return ((double)(random_next(random) >> 11) + 0.5) / 0x1p53;
}

static inline double draw_normal(Random *random) {
    double radius = sqrt(-2 * log(draw_uniform(random)));
    return radius * cos(2 * M_PI * draw_uniform(random));
}

typedef double CostFunction(void *context, const size_t *tuning);

/* Takes every sample that the tuner asks for, with log-normal noise, and returns their number. */
static inline size_t run_tuner(Tuner *tuner, CostFunction *cost, double noise) {
    Random random = {~tuner->seed};
    for (size_t samples = 0;; samples++) {
        TunerStep step = tuner_next(tuner);
        if (step.stage == STAGE_DONE)
            return samples;
        double truth = cost(tuner->space->context, step.tuning);
        tuner_add_sample(tuner, step.stage, step.tuning, truth * exp(noise * draw_normal(&random)),
                         false);
    }
}

/* The least true cost among the first `count` trials. */
static inline double best_of_first(const Tuner *tuner, size_t count, CostFunction *cost) {
    double best = INFINITY;
    for (size_t i = 0; i < count && i < tuner->trials.count; i++)
        best = fmin(best, cost(tuner->space->context, tuner->trials.items[i].tuning));
    return best;
}

/* A space whose cost has a bowl and a bump for each axis, a twist for each pair of neighbouring
 * axes, and a little roughness. One corner is not allowed, and another fails. */
enum { LANDSCAPE_MAX_AXES = 12, LANDSCAPE_MAX_SIZE = 1000 };
typedef struct {
    SearchSpace space;
    SearchAxis axes[LANDSCAPE_MAX_AXES];
    double numbers[LANDSCAPE_MAX_SIZE];
    double effects[LANDSCAPE_MAX_AXES][LANDSCAPE_MAX_SIZE], twists[LANDSCAPE_MAX_AXES];
    uint64_t seed;
} Landscape;

static inline double landscape_place(const Landscape *landscape, const size_t *tuning,
                                     size_t axis) {
    return (double)tuning[axis] / (double)(landscape->axes[axis].size - 1);
}

static inline bool landscape_allows(void *context, const size_t *tuning) {
    return landscape_place(context, tuning, 0) + landscape_place(context, tuning, 1) < 1.6;
}

static inline double landscape_cost(void *context, const size_t *tuning) {
    const Landscape *landscape = context;
    if (landscape_place(landscape, tuning, 1) + landscape_place(landscape, tuning, 2) < 0.25)
        return INFINITY;
    Random roughness = {hash_word(tuning_hash(&landscape->space, tuning), landscape->seed)};
    double exponent = 0.02 * draw_uniform(&roughness), previous = 0;
    for (size_t axis = 0; axis < landscape->space.axis_count; axis++) {
        double place = landscape_place(landscape, tuning, axis) - 0.5;
        exponent += landscape->effects[axis][tuning[axis]];
        exponent += landscape->twists[axis] * place * previous;
        previous = place;
    }
    return exp(exponent);
}

/* It needs three axes or more. */
static inline Landscape *landscape_new(Arena *arena, uint64_t seed, size_t axes, size_t size) {
    Landscape *landscape = arena_new(arena, Landscape);
    landscape->space = (SearchSpace){landscape->axes, axes, landscape_allows, landscape};
    landscape->seed = seed;
    Random random = {seed};
    for (size_t axis = 0; axis < axes; axis++) {
        landscape->axes[axis] = (SearchAxis){size, landscape->numbers};
        landscape->twists[axis] = 0.7 * draw_normal(&random);
        double centre = draw_uniform(&random), depth = 3 * pow(draw_uniform(&random), 2);
        for (size_t i = 0; i < size; i++) {
            double away = (double)i / (double)(size - 1) - centre;
            landscape->numbers[i] = (double)i + 1;
            landscape->effects[axis][i] = depth * away * away + 0.06 * draw_normal(&random);
        }
    }
    return landscape;
}

/* By trying every tuning. */
static inline double landscape_least_cost(Landscape *landscape) {
    size_t tuning[LANDSCAPE_MAX_AXES] = {0};
    double least = INFINITY;
    for (size_t left = (size_t)search_space_size(&landscape->space); left > 0; left--) {
        if (landscape_allows(landscape, tuning))
            least = fmin(least, landscape_cost(landscape, tuning));
        tuning_advance(&landscape->space, tuning);
    }
    return least;
}
