#include "analysis/surrogate/traits.h"

#include <math.h>

static const double IDENTITY_WEIGHT = 0.1, POSITION_WEIGHT = 0.6, ALIGNMENT_WEIGHT = 0.1;
/* For an axis without an order, whose only trait is which value it has. */
static const double UNORDERED_WEIGHT = 0.4;
/* On a shorter axis, alignment says nothing that the values themselves do not. */
enum { MIN_SIZE_FOR_ALIGNMENT = 5 };
/* Numbers that all lie below this are more likely modes or small counts than sizes. */
enum { LEAST_ALIGNED_SIZE = 16 };

static int compare_pointed_numbers(const void *a, const void *b) {
    double left = **(const double *const *)a, right = **(const double *const *)b;
    return (left > right) - (left < right);
}

/* From 0 for the smallest value to 1 for the largest, in even steps. */
static const float *positions(Arena *arena, const SearchAxis *axis) {
    const double **sorted = arena_array(arena, axis->size, sizeof *sorted);
    for (size_t i = 0; i < axis->size; i++)
        sorted[i] = &axis->numbers[i];
    qsort(sorted, axis->size, sizeof *sorted, compare_pointed_numbers);
    float *levels = arena_array(arena, axis->size, sizeof *levels);
    for (size_t i = 0; i < axis->size; i++)
        levels[sorted[i] - axis->numbers] = (float)i / (float)(axis->size - 1);
    return levels;
}

static bool holds_sizes(const SearchAxis *axis) {
    double largest = 0;
    for (size_t i = 0; i < axis->size; i++) {
        double number = axis->numbers[i];
        if (number < 0 || number > UINT32_MAX || number != floor(number))
            return false;
        largest = fmax(largest, number);
    }
    return largest >= LEAST_ALIGNED_SIZE;
}

static void add_alignment(Arena *arena, Traits *traits, const SearchAxis *axis, size_t index) {
    float *is_power = arena_array(arena, axis->size, sizeof *is_power);
    float *twos = arena_array(arena, axis->size, sizeof *twos);
    float fewest = INFINITY, most = 0;
    bool all_powers = true;
    for (size_t i = 0; i < axis->size; i++) {
        uint32_t number = (uint32_t)axis->numbers[i];
        is_power[i] = (number & (number - 1)) == 0 ? 1 : 0;
        all_powers = all_powers && is_power[i] > 0;
        twos[i] = number ? (float)__builtin_ctz(number) : 0;
        fewest = fminf(fewest, twos[i]);
        most = fmaxf(most, twos[i]);
    }
    if (all_powers)
        return; /* The position says it all. */
    for (size_t i = 0; i < axis->size; i++)
        twos[i] /= fmaxf(1, most - fewest);
    list_push(arena, traits, (Trait){index, is_power, ALIGNMENT_WEIGHT, true});
    list_push(arena, traits, (Trait){index, twos, ALIGNMENT_WEIGHT, false});
}

Traits traits_of(Arena *arena, const SearchSpace *space) {
    Traits traits = {0};
    for (size_t index = 0; index < space->axis_count; index++) {
        const SearchAxis *axis = &space->axes[index];
        if (axis->size < 2)
            continue;
        float *identity = arena_array(arena, axis->size, sizeof *identity);
        for (size_t i = 0; i < axis->size; i++)
            identity[i] = (float)i;
        bool ordered = axis->numbers && axis->size > 2;
        list_push(arena, &traits,
                  (Trait){index, identity, ordered ? IDENTITY_WEIGHT : UNORDERED_WEIGHT, false});
        if (!ordered)
            continue;
        list_push(arena, &traits, (Trait){index, positions(arena, axis), POSITION_WEIGHT, false});
        if (axis->size >= MIN_SIZE_FOR_ALIGNMENT && holds_sizes(axis))
            add_alignment(arena, &traits, axis, index);
    }
    return traits;
}
