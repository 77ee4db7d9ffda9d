#include "model/sweep.h"

#include <string.h>

Sweep sweep_empty(void) {
    Sweep sweep = {
        .suite_axis = -1, .scaling.axis = -1, .scaling.grown_axis = -1, .scaling.per_axis = -1};
    for (MetricId id = 0; id < BUILTIN_METRICS; id++)
        list_push(&sweep.arena, &sweep.metrics, builtin_metrics[id]);
    list_push(&sweep.arena, &sweep.measures, METRIC_KERNEL);
    list_push(&sweep.arena, &sweep.measures, METRIC_E2E);
    return sweep;
}

const char *sweep_origin(const Sweep *sweep) {
    return sweep->path ? sweep->path : sweep->name;
}

int sweep_find_axis(const Sweep *sweep, const char *name) {
    for (size_t i = 0; i < sweep->axes.count; i++)
        if (string_equal(sweep->axes.items[i].name, name))
            return (int)i;
    return -1;
}

static uint32_t arranged_set(uint32_t axes, const int *positions, size_t count) {
    uint32_t arranged = 0;
    for (size_t i = 0; i < count; i++)
        arranged |= (axes >> positions[i] & 1) << i;
    return arranged;
}

static int arranged_position(int axis, const int *positions, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (positions[i] == axis)
            return (int)i;
    return -1;
}

static void arrange_lists(GivenValues lists[MAX_AXES], const int *positions, size_t count) {
    GivenValues arranged[MAX_AXES] = {0};
    for (size_t i = 0; i < count; i++)
        arranged[i] = lists[positions[i]];
    memcpy(lists, arranged, sizeof arranged);
}

bool variant_grows(const Sweep *sweep, const Variant *variant) {
    SweepScaling scaling = sweep->scaling;
    return variant_uses(variant, scaling.grown_axis) &&
           !variant->space.fixed[scaling.grown_axis].count &&
           (variant_uses(variant, scaling.axis) || !scaling.skips_grown_baseline);
}

void sweep_arrange_axes(Sweep *sweep, const int *positions, size_t count) {
    const Axis *before = sweep->axes.items;
    memset(&sweep->axes, 0, sizeof sweep->axes);
    for (size_t i = 0; i < count; i++) {
        Axis axis = before[positions[i]];
        axis.derived_from = arranged_set(axis.derived_from, positions, count);
        list_push(&sweep->arena, &sweep->axes, axis);
    }
    LIST_EACH (variant, sweep->variants) {
        (*variant)->axes = arranged_set((*variant)->axes, positions, count);
        (*variant)->mentioned = arranged_set((*variant)->mentioned, positions, count);
        (*variant)->beyond_x = arranged_set((*variant)->beyond_x, positions, count);
        arrange_lists((*variant)->space.defaults, positions, count);
        arrange_lists((*variant)->space.fixed, positions, count);
    }
    LIST_EACH (exception, sweep->exceptions)
        arrange_lists(exception->values, positions, count);
    sweep->scaling.axis = arranged_position(sweep->scaling.axis, positions, count);
    sweep->suite_axis = arranged_position(sweep->suite_axis, positions, count);
    sweep->baseline_match = arranged_set(sweep->baseline_match, positions, count);
    sweep->scaling.per_axis = arranged_position(sweep->scaling.per_axis, positions, count);
    sweep->scaling.grown_axis = arranged_position(sweep->scaling.grown_axis, positions, count);
}

int sweep_add_problem_axis(Sweep *sweep, const char *name, const Strings *values) {
    int last = (int)sweep->axes.count, place = 0, positions[MAX_AXES] = {0};
    if (last == MAX_AXES || sweep_find_axis(sweep, name) >= 0)
        return -1;
    LIST_EACH (other, sweep->axes)
        place += !other->tuning && !other->derived_from;
    Axis axis = {.name = name, .key = name};
    LIST_EACH (text, *values) {
        GivenValue given = {0};
        axis_parse(&sweep->arena, &axis, *text, &given.value);
        list_push(&sweep->arena, &axis.given, given);
    }
    list_push(&sweep->arena, &sweep->axes, axis);
    LIST_EACH (variant, sweep->variants)
        (*variant)->axes |= 1u << last;
    for (int i = 0; i <= last; i++)
        positions[i] = i < place ? i : i == place ? last : i - 1;
    sweep_arrange_axes(sweep, positions, sweep->axes.count);
    return place;
}

int sweep_axis_with_role(const Sweep *sweep, AxisRole role) {
    for (size_t i = 0; i < sweep->axes.count; i++)
        if (sweep->axes.items[i].role == role)
            return (int)i;
    return -1;
}

int sweep_threads_axis(const Sweep *sweep) {
    return sweep_axis_with_role(sweep, AXIS_IS_THREADS);
}

const Variant *sweep_find_variant(const Sweep *sweep, const char *name) {
    LIST_EACH (variant, sweep->variants)
        if (string_equal((*variant)->name, name))
            return *variant;
    return NULL;
}

bool sweep_need_variant(const Sweep *sweep, const char *name, const Variant **variant,
                        Error *error) {
    *variant = sweep_find_variant(sweep, name);
    if (*variant)
        return true;
    Arena arena SCOPED(arena_release) = {0};
    Strings names = {0};
    LIST_EACH (known, sweep->variants)
        list_push(&arena, &names, (*known)->name);
    return error_usage(error, "this sweep has no variant \"%s\"%s", name,
                       suggestion_for(&arena, name, &names));
}

bool sweep_has_measure(const Sweep *sweep, MetricId metric) {
    LIST_EACH (measure, sweep->measures)
        if (*measure == metric)
            return true;
    return false;
}

uint32_t axes_behind(const Sweep *sweep, int axis) {
    if (axis < 0)
        return 0;
    return sweep->axes.items[axis].derived_from ? sweep->axes.items[axis].derived_from : 1u << axis;
}

bool variant_uses(const Variant *variant, int axis) {
    return axis >= 0 && set_has(variant->axes, axis);
}

const GivenValues *variant_given(const Sweep *sweep, const Variant *variant, size_t axis) {
    if (variant->space.fixed[axis].count)
        return &variant->space.fixed[axis];
    const GivenValues *given = &sweep->axes.items[axis].given;
    return given->count ? given : &variant->space.defaults[axis];
}

const AxisValue *case_threads(const Sweep *sweep, const Case *sweep_case) {
    int axis = sweep_threads_axis(sweep);
    return axis < 0 ? NULL : sweep_case->values[axis];
}

void sweep_release(Sweep *sweep) {
    free(sweep->cases.items);
    hash_index_release(&sweep->values_by_text);
    hash_index_release(&sweep->problems_by_digest);
    hash_index_release(&sweep->cases_by_identity);
    arena_release(&sweep->arena);
    *sweep = (Sweep){0};
}
