#include "search/search_space.h"

#include <string.h>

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
