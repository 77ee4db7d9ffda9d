#include "analysis/surrogate/search_space.h"

#include <math.h>
#include <string.h>

SearchAxis search_axis_of(Arena *arena, const AxisValues *values) {
    double *numbers = arena_array(arena, values->count, sizeof *numbers);
    for (size_t i = 0; i < values->count; i++) {
        numbers[i] = values->items[i]->number;
        if (isnan(numbers[i]))
            return (SearchAxis){values->count, NULL};
    }
    return (SearchAxis){values->count, numbers};
}

double search_space_size(const SearchSpace *space) {
    double product = 1;
    for (size_t axis = 0; axis < space->axis_count; axis++)
        product *= (double)space->axes[axis].size;
    return product;
}

Hash tuning_hash(const SearchSpace *space, const size_t *tuning) {
    return hash_bytes(0, tuning, space->axis_count * sizeof *tuning);
}

void tuning_copy(const SearchSpace *space, size_t *to, const size_t *from) {
    memcpy(to, from, space->axis_count * sizeof *to);
}

void tuning_advance(const SearchSpace *space, size_t *tuning) {
    for (size_t axis = 0; axis < space->axis_count; axis++) {
        if (++tuning[axis] < space->axes[axis].size)
            return;
        tuning[axis] = 0;
    }
}

int trial_compare(const void *a, const void *b) {
    const Trial *left = *(const Trial *const *)a, *right = *(const Trial *const *)b;
    if (left->cost != right->cost)
        return left->cost < right->cost ? -1 : 1;
    return (left > right) - (left < right);
}
