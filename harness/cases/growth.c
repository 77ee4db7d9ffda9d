#include "cases/growth.h"

#include "cases/cases.h"

#include <math.h>

/* A size that is only padded rises less than this, and the edge of a growing cube rises more. */
static const double LEAST_RISE = 1.1, LEAST_POWER = 0.25;
/* A value that rests on no problem axis may count workers or tasks, unless it is far more. */
static const double FEWEST_PER_WORKER = 100;

static bool is_growing_size(const Sweep *sweep, int axis, const Case *few, const Case *many) {
    double workers = many->values[sweep->scaling.axis]->number;
    double growth = workers / few->values[sweep->scaling.axis]->number;
    if (growth <= 1)
        return growth < 1 && is_growing_size(sweep, axis, many, few);
    double rise = fmax(LEAST_RISE, pow(growth, LEAST_POWER));
    double least =
        axes_behind(sweep, axis) & axes_of_problem(sweep) ? 0 : FEWEST_PER_WORKER * workers;
    const AxisValue *small = few->values[axis], *large = many->values[axis];
    if (!small->linked || !large->linked)
        return sweep->axes.items[axis].derived_from && axis != sweep->scaling.axis &&
               large->number > small->number * rise && large->number >= least;
    LIST_EACH (before, *small->linked)
        LIST_EACH (after, *large->linked)
            if (string_equal(before->name, after->name) && !string_equal(after->name, "name") &&
                after->value.number > before->value.number * rise && after->value.number >= least)
                return true;
    return false;
}

/* Derived values, and workers that have linked ones. */
static uint32_t possible_sizes(const Sweep *sweep) {
    uint32_t axes = axes_derived(sweep);
    for (uint32_t rest = axes_behind_count(sweep); rest; rest &= rest - 1) {
        const GivenValues *given = &sweep->axes.items[__builtin_ctz(rest)].given;
        if (given->count && given->items[0].value.linked)
            axes |= 1u << __builtin_ctz(rest);
    }
    return axes;
}

static void warn_of_unknown_work(Sweep *sweep, const Variant *variant, int axis) {
    if (metric_counts_work(&sweep->metrics.items[sweep->measures.items[0]]))
        return;
    strings_add_once(
        &sweep->arena, &sweep->warnings,
        arena_printf(&sweep->arena,
                     "warning: %s grows with %s, so variant \"%s\" gets no efficiency, nor a "
                     "speedup over fewer workers; say \"grow\": \"none\" if the work is in "
                     "proportion to them, or \"scaling\": \"strong\" if it stays the same",
                     sweep->axes.items[axis].derived_from ? sweep->axes.items[axis].name
                                                          : "a linked value",
                     sweep->axes.items[sweep->scaling.axis].name, variant->name));
}

void sweep_find_growth(Sweep *sweep) {
    SweepScaling scaling = sweep->scaling;
    if (scaling.axis < 0 || scaling.work_is_stated)
        return;
    uint32_t candidates = possible_sizes(sweep);
    uint32_t others = ~axes_behind_count(sweep);
    HashIndex firsts SCOPED(hash_index_release) = {0};
    SWEEP_EACH_CASE (sweep_case, sweep) {
        Variant *variant = sweep->variants.items[sweep_case->variant->position];
        if (variant->growing || !(variant->mentioned & candidates) ||
            !sweep_case->values[scaling.axis])
            continue;
        Hash family = values_digest(sweep, sweep_case->values, others) + variant->position;
        const Case *first = hash_index_get(&firsts, hash_word(0, family));
        if (!first)
            hash_index_set(&firsts, hash_word(0, family), sweep_case);
        for (int axis = 0; first && !variant->growing && axis < MAX_AXES; axis++) {
            if (set_has(variant->mentioned & candidates, axis) &&
                is_growing_size(sweep, axis, first, sweep_case)) {
                variant->growing = 1u << axis;
                warn_of_unknown_work(sweep, variant, axis);
            }
        }
    }
}

const AxisValue *case_own_size(const Sweep *sweep, const Case *sweep_case) {
    if (sweep_case->variant->growing)
        return sweep_case->values[__builtin_ctz(sweep_case->variant->growing)];
    int per = sweep->scaling.per_axis;
    const AxisValue *workers = per < 0 ? NULL : sweep_case->values[per];
    return workers && workers->number != 1 ? workers : NULL;
}

uint32_t axes_of_own_size(const Sweep *sweep, const Variant *variant) {
    int per = sweep->scaling.per_axis;
    if (variant->growing)
        return axes_behind(sweep, __builtin_ctz(variant->growing)) & axes_of_tuning(sweep);
    return per < 0 ? 0 : 1u << per;
}

uint32_t axes_of_any_own_size(const Sweep *sweep) {
    uint32_t axes = 0;
    LIST_EACH (variant, sweep->variants)
        axes |= axes_of_own_size(sweep, *variant);
    return axes;
}

uint32_t axes_that_add_work(const Sweep *sweep) {
    uint32_t growing = sweep->baseline->growing;
    return axes_behind(sweep, growing ? __builtin_ctz(growing) : sweep->scaling.per_axis) &
           axes_of_tuning(sweep);
}
