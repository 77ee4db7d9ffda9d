#include "report/table/cells.h"

#include "analysis/trend.h"
#include "cases/cases.h"
#include "model/naming.h"

void table_add_axes(Table *table, const Summary *summary, uint32_t axes) {
    for (size_t i = 0; i < summary->sweep->axes.count; i++) {
        const Axis *axis = &summary->sweep->axes.items[i];
        const AxisValue *value = summary->sweep_case->values[i];
        if (!set_has(axes, i))
            continue;
        table_add_text(table, axis->name, value ? value_text(table->arena, axis, value) : NULL);
        table_last_cell(table)->order = value ? value->number : NAN;
        if (table->rows.count == 1)
            table->columns.items[table->columns.count - 1].numeric = axis_is_numeric(axis);
    }
}

void table_add_case(Table *table, const Summary *summary, uint32_t axes, bool starts_group) {
    table_add_row(table, ROW_PLAIN, starts_group);
    table_add_axes(table, summary, axes & axes_of_problem(summary->sweep));
    table_add_text(table, "variant", summary->sweep_case->variant->name);
    table_add_axes(table, summary, axes & axes_of_tuning(summary->sweep));
}

void table_add_median(Table *table, const char *heading, const Summary *summary, MetricId metric) {
    const char *unit = summary->sweep->metrics.items[metric].unit;
    table_add_quantity(table, heading, (Quantity){summary->values[metric].median, .unit = unit});
}

void table_add_seconds(Table *table, const char *heading, double seconds) {
    table_add_rounded(table, heading, rounded_seconds((Estimate){seconds, NAN, NAN}), seconds);
}

void table_add_decimal(Table *table, const char *heading, double number, int decimals) {
    const char *text = isnan(number) ? "" : arena_printf(table->arena, "%.*f", decimals, number);
    table_add_number(table, heading, text, number);
}

void table_add_percent(Table *table, const char *heading, double fraction) {
    table_add_number(table, heading, percent_text(fraction).string, fraction);
}

/* Two points leave a one-parameter law nothing to miss. */
void table_add_fit_quality(Table *table, Fit fit) {
    table_add_decimal(table, "points fitted", (double)fit.points, 0);
    table_add_percent(table, "largest misfit", fit.points > 2 ? fit.misfit : NAN);
}
