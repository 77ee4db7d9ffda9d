#include "model/sweep.h"

Sweep sweep_empty(void) {
    Sweep sweep = {0};
    for (MetricId id = 0; id < BUILTIN_METRICS; id++)
        list_push(&sweep.arena, &sweep.metrics, builtin_metrics[id]);
    list_push(&sweep.arena, &sweep.measures, METRIC_KERNEL);
    list_push(&sweep.arena, &sweep.measures, METRIC_E2E);
    return sweep;
}

int sweep_threads_axis(const Sweep *sweep) {
    for (size_t i = 0; i < sweep->axes.count; i++)
        if (sweep->axes.items[i].role == AXIS_IS_THREADS)
            return (int)i;
    return -1;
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
    Strings names = {0};
    Text help = {0};
    LIST_EACH (known, sweep->variants)
        list_push(NULL, &names, (*known)->name);
    text_add_suggestion(&help, name, &names);
    error_format(error, ERROR_USAGE, "this sweep has no variant \"%s\"%s", name,
                 text_string(&help));
    text_release(&help);
    free(names.items);
    return false;
}

bool sweep_has_measure(const Sweep *sweep, MetricId metric) {
    LIST_EACH (measure, sweep->measures)
        if (*measure == metric)
            return true;
    return false;
}

bool variant_uses(const Variant *variant, int axis) {
    return axis >= 0 && variant->axes >> axis & 1;
}

const AxisValue *case_threads(const Sweep *sweep, const Case *sweep_case) {
    int axis = sweep_threads_axis(sweep);
    return axis < 0 ? NULL : sweep_case->values[axis];
}

void case_describe(Text *text, const Sweep *sweep, const Case *sweep_case) {
    text_add_one_line(text, sweep_case->variant->name);
    for (size_t i = 0; i < sweep->axes.count; i++) {
        if (!sweep_case->values[i] || sweep->axes.items[i].values.count < 2)
            continue;
        text_printf(text, " %s=", sweep->axes.items[i].name);
        text_add_one_line(text, sweep_case->values[i]->text);
    }
}

void sweep_release(Sweep *sweep) {
    LIST_EACH (pattern, sweep->patterns)
        regfree(&(*pattern)->compiled);
    free(sweep->cases.items);
    arena_release(&sweep->arena);
    *sweep = (Sweep){0};
}
