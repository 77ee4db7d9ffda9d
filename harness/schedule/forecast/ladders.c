#include "schedule/forecast/ladders.h"

#include "cases/cases.h"

#include <math.h>
#include <string.h>

enum { LEAST_SHRUNKEN_SIDE = 16 };

/* The axis that the work is known to be proportional to, if a copy with a smaller value on it can
 * be run as it is. Otherwise it is -1. */
static int shrinkable_axis(const Sweep *sweep, const Case *sweep_case) {
    int found = -1;
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        const Axis *each = &sweep->axes.items[axis];
        if (found < 0 && each->role == AXIS_IS_SIZE && sweep_case->values[axis])
            found = (int)axis;
        if (found >= 0 && set_has(each->derived_from, found))
            return -1;
    }
    return sweep_case->variant->process.build.count ? -1 : found;
}

/* Adds a copy of the case with 1 / divisor^2 of its size, unless that is too small to be a problem.
 */
static void add_shrunken(Arena *arena, Ladder *ladder, const Sweep *sweep, Rung smallest, int axis,
                         int divisor) {
    const AxisValue *full = smallest.sweep_case->values[axis];
    AxisValue *value = arena_new(arena, AxisValue);
    bool pair = sweep->axes.items[axis].type == AXIS_PAIR;
    *value = pair ? axis_pair(arena, full->x / divisor, full->y / divisor)
                  : axis_number(arena, floor(full->number / divisor / divisor));
    if ((pair ? fmin(value->x, value->y) : value->number) < LEAST_SHRUNKEN_SIDE)
        return;
    Case *copy = arena_new(arena, Case);
    *copy = *smallest.sweep_case;
    size_t bytes = sweep->axes.count * sizeof *copy->values;
    copy->values = memcpy(arena_array(arena, 1, bytes), copy->values, bytes);
    copy->values[axis] = value;
    list_push(arena, &ladder->rungs,
              (Rung){copy, smallest.size * value->number / full->number, .shrunken = true});
}

static int compare_rungs(const void *left, const void *right) {
    const Rung *a = left, *b = right;
    return (a->size > b->size) - (a->size < b->size);
}

static void finish_ladder(Arena *arena, Ladder *ladder, const Sweep *sweep) {
    qsort(ladder->rungs.items, ladder->rungs.count, sizeof(Rung), compare_rungs);
    Rung smallest = ladder->rungs.items[0];
    int axis = shrinkable_axis(sweep, smallest.sweep_case);
    for (int divisor = 2; axis >= 0 && divisor <= 32; divisor *= 2)
        add_shrunken(arena, ladder, sweep, smallest, axis, divisor);
    qsort(ladder->rungs.items, ladder->rungs.count, sizeof(Rung), compare_rungs);
}

int ladders_compare_places(const void *left, const void *right) {
    const Ladder *a = *(Ladder *const *)left, *b = *(Ladder *const *)right;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return a->rungs.items[0].sweep_case->position < b->rungs.items[0].sweep_case->position ? -1 : 1;
}

Ladders ladders_list(Arena *arena, const Plan *plan) {
    const Sweep *sweep = plan->sweep;
    Ladders ladders = {0};
    HashIndex by_family = {0};
    size_t *counts = arena_array(arena, sweep->variants.count, sizeof *counts);
    LIST_EACH (planned, plan->cases) {
        const Case *sweep_case = planned->sweep_case;
        if (!plan_remaining(planned))
            continue;
        Hash family = case_family(sweep, sweep_case);
        Ladder *ladder = hash_index_get(&by_family, family);
        if (!ladder) {
            ladder = arena_new(arena, Ladder);
            ladder->place = counts[sweep_case->variant->position]++;
            hash_index_set(&by_family, family, ladder);
            list_push(arena, &ladders, ladder);
        }
        list_push(arena, &ladder->rungs,
                  (Rung){sweep_case, .size = problem_size(sweep, sweep_case->problem)});
    }
    hash_index_release(&by_family);
    LIST_EACH (ladder, ladders)
        finish_ladder(arena, *ladder, sweep);
    if (ladders.count)
        qsort(ladders.items, ladders.count, sizeof(Ladder *), ladders_compare_places);
    return ladders;
}
