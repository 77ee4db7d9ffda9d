#include "report/suite_table.h"

#include "report/export/csv.h"
#include "report/table/cells.h"
#include "report/words/names.h"

static const char *flags_text(Arena *arena, const SuiteMean *mean, const char *separator) {
    Text names = {0};
    flags_describe(&names, mean->flags, separator);
    return text_finish(&names, arena);
}

/* A value that is derived from the benchmark is not one value for the row. */
static uint32_t axes_of_row(const Sweep *sweep) {
    uint32_t suite = 1u << benchmark_axis(sweep), axes = 0;
    for (size_t i = 0; i < sweep->axes.count; i++)
        axes |= (uint32_t) !(sweep->axes.items[i].derived_from & suite) << i;
    return axes & ~suite;
}

static MetricIds csv_metrics(Arena *arena, const Sweep *sweep) {
    MetricIds metrics = {0};
    list_push(arena, &metrics, METRIC_KERNEL);
    list_push(arena, &metrics, METRIC_E2E);
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        if (id != METRIC_KERNEL && id != METRIC_E2E &&
            (metric_is_user_defined(&sweep->metrics.items[id]) || sweep_has_measure(sweep, id)))
            list_push(arena, &metrics, id);
    return metrics;
}

/* An axis of the user's keeps its name, and a column of ours that has it too gets a prefix. */
static void add_heading(Text *out, Arena *arena, const Sweep *sweep, const char *name) {
    int axis = sweep_find_axis(sweep, name);
    bool taken = axis >= 0 && set_has(axes_of_row(sweep), axis);
    csv_add_text(out, arena_printf(arena, "%s%s", taken ? "suite_" : "", name));
}

static void add_csv_header(Text *out, Arena *arena, const Sweep *sweep, const MetricIds *metrics) {
    static const char *const parts[] = {"", "_lo", "_hi"};
    csv_add_text(out, "variant");
    for (size_t i = 0; i < sweep->axes.count; i++)
        if (set_has(axes_of_row(sweep), i))
            csv_add_text(out, sweep->axes.items[i].name);
    add_heading(out, arena, sweep, "problems");
    LIST_EACH (id, *metrics)
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            add_heading(
                out, arena, sweep,
                arena_printf(arena, "%s%s", speedup_column_name(arena, sweep, *id), parts[i]));
    add_heading(out, arena, sweep, "left_out");
    csv_add_text(out, "flags");
    csv_end_row(out);
}

void suite_write_csv(Text *out, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Arena arena = {0};
    MetricIds metrics = csv_metrics(&arena, sweep);
    SuiteRows rows = suite_rows(&arena, analysis);
    add_csv_header(out, &arena, sweep, &metrics);
    LIST_EACH (row, rows) {
        const Case *first = row->cases.items[0]->sweep_case;
        SuiteMean mean = suite_mean(&arena, &row->cases, analysis->measure);
        csv_add_text(out, first->variant->name);
        for (size_t i = 0; i < sweep->axes.count; i++)
            if (set_has(axes_of_row(sweep), i))
                csv_add_text(out, first->values[i] ? first->values[i]->text : NULL);
        csv_add_number(out, (double)mean.covered.count);
        LIST_EACH (id, metrics)
            csv_add_estimate(out, suite_mean_beside(&arena, &mean, *id));
        csv_add_text(out, suite_left_out(&arena, sweep, &mean));
        csv_add_text(out, flags_text(&arena, &mean, " "));
        csv_end_row(out);
    }
    arena_release(&arena);
}

static bool is_all_baselines(const SuiteMean *mean) {
    LIST_EACH (summary, mean->covered)
        if ((*summary)->baseline != *summary)
            return false;
    return true;
}

Table suite_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    SuiteRows rows = suite_rows(arena, analysis);
    if (!rows.count)
        return (Table){0};
    uint32_t axes = axes_of_row(sweep) & axes_worth_naming(sweep);
    const Axis *suite = &sweep->axes.items[benchmark_axis(sweep)];
    Table table = table_of_cases(
        arena, arena_printf(arena, "%s: geometric means over %s", sweep->name, suite->name), sweep,
        axes);
    table_add_column(&table, "benchmarks", true);
    LIST_EACH (measure, sweep->measures)
        table_add_column(&table, arena_printf(arena, "%s speedup", measure_name(sweep, *measure)),
                         true);
    table_add_column(&table, "left out", false);
    table_add_column(&table, "notes", false);
    LIST_EACH (row, rows) {
        SuiteMean mean = suite_mean(arena, &row->cases, analysis->measure);
        if (!mean.covered.count)
            continue;
        table_add_case(&table, sweep, row->cases.items[0]->sweep_case, axes, false);
        table_add_count(&table, mean.covered.count);
        LIST_EACH (measure, sweep->measures) {
            Estimate speedup = suite_mean_beside(arena, &mean, *measure);
            if (is_all_baselines(&mean))
                speedup.lo = speedup.hi = NAN;
            table_add_ratio(&table, speedup);
        }
        table_add_text(&table, suite_left_out(arena, sweep, &mean));
        table_add_text(&table, flags_text(arena, &mean, ", "));
    }
    table_drop_empty_columns(&table);
    return table;
}
