#include "analysis/surrogate/traits.h"

#include <math.h>

static const double IDENTITY_WEIGHT = 0.03, POSITION_WEIGHT = 0.18, ALIGNMENT_WEIGHT = 0.1;
/* For an axis without an order, whose only trait is which value it has. */
static const double UNORDERED_WEIGHT = 0.3;
/* All the products that an axis is in share this weight. */
static const double PRODUCTS_WEIGHT = 0.6;
/* Products that lie this many doublings apart have nothing in common. */
static const double DOUBLINGS_APART = 4;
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
    list_push(arena, traits, (Trait){index, is_power, ALIGNMENT_WEIGHT, .preferred = true});
    list_push(arena, traits, (Trait){index, twos, .usual_weight = ALIGNMENT_WEIGHT});
}

/* Logarithms, whose sum stands for a product. NULL unless the axis has three or more numbers, all
 * above zero. */
static const float *factor_levels(Arena *arena, const SearchAxis *axis) {
    if (!axis->numbers || axis->size < 3)
        return NULL;
    float *levels = arena_array(arena, axis->size, sizeof *levels);
    for (size_t i = 0; i < axis->size; i++) {
        if (axis->numbers[i] <= 0)
            return NULL;
        levels[i] = (float)(log2(axis->numbers[i]) / DOUBLINGS_APART);
    }
    return levels;
}

static void add_products(Arena *arena, Traits *traits, const SearchSpace *space) {
    Traits factors = {0};
    for (size_t index = 0; index < space->axis_count; index++) {
        const float *levels = factor_levels(arena, &space->axes[index]);
        if (levels)
            list_push(arena, &factors, (Trait){index, .levels = levels});
    }
    LIST_EACH (first, factors)
        for (const Trait *other = factors.items; other < first; other++)
            list_push(arena, traits,
                      (Trait){first->axis, first->levels,
                              PRODUCTS_WEIGHT / (double)(factors.count - 1),
                              .other_axis = other->axis, .other_levels = other->levels});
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
        list_push(
            arena, &traits,
            (Trait){index, identity, .usual_weight = ordered ? IDENTITY_WEIGHT : UNORDERED_WEIGHT});
        if (!ordered)
            continue;
        list_push(arena, &traits,
                  (Trait){index, positions(arena, axis), .usual_weight = POSITION_WEIGHT});
        if (axis->size >= MIN_SIZE_FOR_ALIGNMENT && holds_sizes(axis))
            add_alignment(arena, &traits, axis, index);
    }
    add_products(arena, &traits, space);
    return traits;
}
