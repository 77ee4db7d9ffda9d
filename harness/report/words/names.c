#include "report/words/names.h"

#include "analysis/scaling.h"
#include "analysis/trend.h"
#include "cases/cases.h"

#include <ctype.h>

enum { LONGEST_FILE_STEM = 40 };

uint32_t axes_that_vary(const Sweep *sweep) {
    uint32_t axes = 0;
    for (size_t i = 0; i < sweep->axes.count; i++)
        axes |= (uint32_t)(sweep->axes.items[i].values.count > 1) << i;
    return axes & ~axes_derived(sweep);
}

uint32_t axes_worth_naming(const Sweep *sweep) {
    return axes_that_vary(sweep) | (sweep->scaling.axis < 0 ? 0 : 1u << sweep->scaling.axis);
}

uint32_t axes_naming_curves(const Sweep *sweep) {
    return axes_of_tuning(sweep) & axes_that_vary(sweep) & ~axes_along_curves(sweep);
}

uint32_t tuning_axes_worth_naming(const Sweep *sweep) {
    return axes_of_tuning(sweep) & axes_worth_naming(sweep);
}

const char *values_name(Arena *arena, const Sweep *sweep, const AxisValue *const *values,
                        uint32_t axes) {
    Text name = {0};
    for (size_t i = 0; i < sweep->axes.count; i++)
        if (set_has(axes, i) && values[i])
            text_printf(&name, "%s%s=%s", name.length ? ", " : "", sweep->axes.items[i].name,
                        values[i]->text);
    return text_finish(&name, arena);
}

const char *case_name(Arena *arena, const Sweep *sweep, const Case *sweep_case, uint32_t axes) {
    const char *values = values_name(arena, sweep, sweep_case->values, axes);
    return *values ? arena_printf(arena, "%s (%s)", sweep_case->variant->name, values)
                   : sweep_case->variant->name;
}

const char *tuned_name(Arena *arena, const Sweep *sweep, const Case *sweep_case) {
    return case_name(arena, sweep, sweep_case, tuning_axes_worth_naming(sweep));
}

const char *baseline_name(Arena *arena, const Sweep *sweep, const Case *baseline) {
    uint32_t matched = axes_matched_in_baseline(sweep) & sweep->baseline->axes;
    Text name = {0};
    text_add(&name, case_name(arena, sweep, baseline, tuning_axes_worth_naming(sweep) & ~matched));
    const char *before = " at each case's own ";
    for (size_t i = 0; i < sweep->axes.count; i++) {
        if (set_has(matched, i)) {
            text_printf(&name, "%s%s", before, sweep->axes.items[i].name);
            before = " and ";
        }
    }
    return text_finish(&name, arena);
}

const char *measure_name(const Sweep *sweep, MetricId measure) {
    return sweep->metrics.items[measure].label;
}

const char *measure_phrase(Arena *arena, const Sweep *sweep, MetricId measure) {
    const Metric *metric = &sweep->metrics.items[measure];
    return metric_is_time(metric) ? arena_printf(arena, "%s time", metric->label) : metric->label;
}

const char *capitalised(Arena *arena, const char *text) {
    char *copy = arena_string(arena, text);
    *copy = (char)toupper((unsigned char)*copy);
    return copy;
}

const char *failure_path(Arena *arena, const CaseResult *result) {
    if (!result->bad_sample)
        return NULL;
    char stem[LONGEST_FILE_STEM + 1] = "";
    size_t length = 0;
    for (const char *at = result->sweep_case->variant->name; *at && length < LONGEST_FILE_STEM;
         at++)
        if (isalnum((unsigned char)*at) || (length && *at == '-'))
            stem[length++] = *at;
    return arena_printf(arena, "failures/%s-%s.txt", length ? stem : "case",
                        hash_text(result->sweep_case->identity).string);
}

const char *status_word(const CaseResult *result) {
    return result->pending ? "not measured" : status_name(result->status);
}

Rounded rounded_median(const Summary *summary, MetricId metric) {
    return rounded_quantity(summary->values[metric].median,
                            summary->sweep->metrics.items[metric].unit);
}

void table_add_median(Table *table, const Summary *summary, MetricId metric) {
    table_add_quantity(table, (Quantity){summary->values[metric].median,
                                         .unit = summary->sweep->metrics.items[metric].unit});
}

void text_add_ratio(Text *text, Estimate ratio) {
    Rounded rounded = rounded_ratio(ratio);
    text_printf(text, "%s\u00D7%s%s", rounded.value, *rounded.interval ? " " : "",
                rounded.interval);
}

void table_add_axis_columns(Table *table, const Sweep *sweep, uint32_t axes) {
    for (size_t i = 0; i < sweep->axes.count; i++)
        if (set_has(axes, i))
            table_add_column(table, sweep->axes.items[i].name,
                             axis_is_numeric(&sweep->axes.items[i]));
}

void table_add_axis_cells(Table *table, const Sweep *sweep, const AxisValue *const *values,
                          uint32_t axes) {
    for (size_t i = 0; i < sweep->axes.count; i++)
        if (set_has(axes, i))
            table_add_number(table, values[i] ? values[i]->text : "",
                             values[i] ? values[i]->number : NAN);
}
