/* The ways in which two values of an axis can be alike: being the same, lying close together,
 * both being powers of two, and being multiples of the same power of two. The last two are there
 * because warps, vectors and cache lines make 64 behave more like 128 than like 80. */
#ifndef ANALYSIS_SURROGATE_TRAITS_H
#define ANALYSIS_SURROGATE_TRAITS_H

#include "analysis/surrogate/search_space.h"

/* Two values differ in a trait by the gap between their levels, or by 1 if that is less. */
typedef struct {
    size_t axis;
    const float *levels; /* one for each value of the axis */
    double usual_weight; /* how much a difference is taken to matter before anything is known */
    bool preferred;      /* level 1 is more often good than level 0 */
} Trait;

typedef LIST(Trait) Traits;

Traits traits_of(Arena *arena, const SearchSpace *space);

#endif
