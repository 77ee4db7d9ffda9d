/* A trait is a way in which two tunings can be alike. Their values of an axis can be the same, lie
 * close together, both be powers of two, or be multiples of the same power of two. The last two are
 * there because warps, vectors and cache lines make 64 behave more like 128 than like 80. And the
 * products of their values of two axes can lie close together, as 16 by 16 threads and 64 by 4 do.
 *
 * Two tunings differ in a trait by the gap between their levels, or by 1 if that is less. */
#pragma once

#include "analysis/surrogate/search_space.h"

typedef struct {
    size_t axis;
    const float *levels; /* one for each value of the axis */
    double usual_weight; /* how much a difference is taken to matter before anything is known */
    bool preferred;      /* level 1 is more often good than level 0 */
    size_t other_axis;   /* of a product, whose levels are added to the first's */
    const float *other_levels;
} Trait;

typedef LIST(Trait) Traits;

Traits traits_of(Arena *arena, const SearchSpace *space);

static inline float trait_level(const Trait *trait, const size_t *tuning) {
    return trait->levels[tuning[trait->axis]] +
           (trait->other_levels ? trait->other_levels[tuning[trait->other_axis]] : 0);
}
