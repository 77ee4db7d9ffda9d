/* What a search knows of a tuning space: its axes, and which combinations are allowed. Nothing
 * here lists the space, so its size costs neither time nor memory. */
#pragma once

#include "base/hash.h"
#include "model/axis.h"

typedef struct {
    size_t size;
    const double *numbers; /* the values, in any order; NULL unless all are numbers */
} SearchAxis;

/* A tuning is an array that has, for each axis, the index of its value. */
typedef struct {
    const SearchAxis *axes;
    size_t axis_count;
    bool (*allows)(void *context, const size_t *tuning);
    void *context;
} SearchSpace;

/* A tuning that was tried. A lower cost is better, and a failure costs INFINITY. */
typedef struct {
    const size_t *tuning;
    double cost;
    bool is_disturbed; /* so its true cost may be far lower */
} Trial;

/* The search's view of a list of values. */
SearchAxis search_axis_of(Arena *arena, const AxisValues *values);

/* Counts the combinations that are not allowed too. */
double search_space_size(const SearchSpace *space);
Hash tuning_hash(const SearchSpace *space, const size_t *tuning);
void tuning_copy(const SearchSpace *space, size_t *to, const size_t *from);
/* Moves to the next combination, and from the last to the first. */
void tuning_advance(const SearchSpace *space, size_t *tuning);

/* For qsort over pointers into one array of trials: the cheapest first, then the earliest. */
int trial_compare(const void *a, const void *b);
