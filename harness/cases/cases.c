#include "cases/cases.h"

#include <math.h>

/* The parts are summed, so that the order of the axes does not matter. */
Hash values_digest(const Sweep *sweep, const AxisValue **values, uint32_t mask) {
    Hash sum = 0;
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (values[axis] && set_has(mask, axis) && !sweep->axes.items[axis].derived_from)
            sum += hash_string(hash_string(0, sweep->axes.items[axis].name), values[axis]->text);
    return sum;
}

uint32_t axes_derived(const Sweep *sweep) {
    uint32_t mask = 0;
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        mask |= (uint32_t)(sweep->axes.items[axis].derived_from != 0) << axis;
    return mask;
}

uint32_t axes_of_problem(const Sweep *sweep) {
    uint32_t mask = 0;
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        mask |= (uint32_t)!sweep->axes.items[axis].tuning << axis;
    return mask & ~axes_derived(sweep);
}

uint32_t axes_of_tuning(const Sweep *sweep) {
    return ~axes_of_problem(sweep) & ~axes_derived(sweep);
}

double values_product(const Sweep *sweep, const AxisValue *const *values, uint32_t axes) {
    double product = 1;
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (set_has(axes, axis) && values[axis] && values[axis]->number > 0)
            product *= values[axis]->number;
    return product;
}

double problem_size(const Sweep *sweep, const Problem *problem) {
    return values_product(sweep, problem->values, ALL_AXES);
}

/* A fraction, such as a tolerance or a time step, is no size: the smaller one may be more work. */
static bool is_count(const AxisValue *value) {
    return value->number >= 0 && value->number == floor(value->number);
}

bool problem_strictly_exceeds(const Sweep *sweep, const Problem *a, const Problem *b) {
    bool larger = false;
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        const AxisValue *mine = a->values[axis], *other = b->values[axis];
        if (mine == other)
            continue;
        if (!mine || !other || !is_count(mine) || !is_count(other) || mine->number < other->number)
            return false;
        larger = larger || mine->number > other->number;
    }
    return larger;
}

bool variant_is_chosen(const Variant *variant, const Strings *only) {
    return !only->count || strings_contain(only, variant->name);
}

const Case *variant_smallest_case(const Sweep *sweep, const Variant *variant) {
    const Case *smallest = NULL;
    SWEEP_EACH_CASE (sweep_case, sweep)
        if (sweep_case->variant == variant &&
            (!smallest ||
             problem_size(sweep, sweep_case->problem) < problem_size(sweep, smallest->problem)))
            smallest = sweep_case;
    return smallest;
}

uint32_t axes_behind_count(const Sweep *sweep) {
    return axes_behind(sweep, sweep->scaling.axis) & axes_of_tuning(sweep);
}
