#include "report/words/spoken.h"

#include "analysis/trend.h"
#include "report/words/names.h"

#include <string.h>

/* Whether a value can stand before the axis's name, as in "16 threads". The name alone does not
 * tell: "radius" is no plural. */
static bool counts_things(const Sweep *sweep, size_t position) {
    const Axis *axis = &sweep->axes.items[position];
    static const char *const plurals[] = {"ranks", "nodes", "cpus", "gpus", "workers", "steps"};
    for (size_t i = 0; i < COUNT_OF(plurals); i++)
        if (string_equal(axis->name, plurals[i]))
            return true;
    return (axis->type == AXIS_COUNT || (int)position == sweep->scaling.axis) &&
           string_ends_with(axis->name, "s");
}

static void add_name(Text *text, const char *name, size_t length) {
    for (size_t i = 0; i < length; i++)
        text_add_bytes(text, name[i] == '_' ? " " : &name[i], 1);
}

static void add_value(Text *text, const Sweep *sweep, size_t position, const AxisValue *value) {
    const Axis *axis = &sweep->axes.items[position];
    size_t length = strlen(axis->name);
    if (axis->square && value->x == value->y) {
        text_printf(text, "%d\u00B2", value->x);
    } else if (axis->square || axis->role == AXIS_IS_MACHINE) {
        text_add(text, value->text);
    } else if (counts_things(sweep, position) && !isnan(value->number)) {
        text_printf(text, "%s ", value->text);
        if (value->number == 1)
            length -= string_ends_with(axis->name, "sses") ? 2 : 1;
        add_name(text, axis->name, length);
    } else {
        add_name(text, axis->name, length);
        text_printf(text, "%s%s", length <= 2 ? " = " : " ", value->text);
    }
}

const char *spoken_values(Arena *arena, const Sweep *sweep, const AxisValue *const *values,
                          uint32_t axes) {
    size_t left = 0;
    for (size_t i = 0; i < sweep->axes.count; i++)
        left += set_has(axes, i) && values[i];
    Text text = {0};
    for (size_t i = 0; i < sweep->axes.count; i++) {
        if (!set_has(axes, i) || !values[i])
            continue;
        add_value(&text, sweep, i, values[i]);
        left--;
        text_add(&text, left > 1 ? ", " : left ? " and " : "");
    }
    return text_finish(&text, arena);
}

/* The axes that a case runs "on": its machine, and those that count its workers. */
static uint32_t axes_run_on(const Sweep *sweep) {
    uint32_t axes = 0;
    for (size_t i = 0; i < sweep->axes.count; i++) {
        AxisRole role = sweep->axes.items[i].role;
        bool workers = role == AXIS_IS_THREADS || role == AXIS_IS_WORKERS ||
                       set_has(axes_behind(sweep, sweep->scaling.axis), i);
        axes |= (uint32_t)(role == AXIS_IS_MACHINE || (workers && counts_things(sweep, i))) << i;
    }
    return axes;
}

static const char *phrases(Arena *arena, const Sweep *sweep, const AxisValue *const *values,
                           uint32_t axes) {
    uint32_t workers = axes_run_on(sweep), others = axes & ~workers;
    const char *at = spoken_values(arena, sweep, values, others & axes_of_problem(sweep));
    const char *on = spoken_values(arena, sweep, values, axes & workers);
    const char *with = spoken_values(arena, sweep, values, others & ~axes_of_problem(sweep));
    return arena_printf(arena, "%s%s%s%s%s%s", *at ? " at " : "", at, *on ? " on " : "", on,
                        *with ? " with " : "", with);
}

const char *spoken_case(Arena *arena, const Sweep *sweep, const Case *sweep_case, uint32_t axes) {
    return arena_printf(arena, "%s%s", sweep_case->variant->name,
                        phrases(arena, sweep, sweep_case->values, axes));
}

const char *spoken_tuned(Arena *arena, const Sweep *sweep, const Case *sweep_case) {
    return spoken_case(arena, sweep, sweep_case, tuning_axes_worth_naming(sweep));
}

const char *at_problem(Arena *arena, const Sweep *sweep, const Problem *problem) {
    return phrases(arena, sweep, problem->values, axes_that_vary(sweep));
}

const char *opening_at_problem(Arena *arena, const Sweep *sweep, const Problem *problem) {
    const char *at = at_problem(arena, sweep, problem);
    return *at ? arena_printf(arena, "%s, ", capitalised(arena, at + 1)) : "";
}

void text_add_comparison(Text *text, const Sweep *sweep, Estimate speedup, MetricId measure) {
    bool timed = metric_is_time(&sweep->metrics.items[measure]);
    text_add_ratio(text, speedup);
    if (lead_is_clear(speedup))
        text_add(text, timed ? " faster than" : " better than");
    else
        text_add(text, timed ? " as fast as" : " as good as");
}

const char *spoken_measure(Arena *arena, const Sweep *sweep, MetricId measure) {
    if (measure == METRIC_KERNEL || measure == METRIC_E2E)
        return measure == METRIC_KERNEL ? "in the kernel" : "start to exit";
    return arena_printf(arena, "in %s", measure_phrase(arena, sweep, measure));
}
