#include "report/table/cells.h"

#include "report/words/names.h"

Table table_of_cases(Arena *arena, const char *title, const Sweep *sweep, uint32_t axes) {
    Table table = {.arena = arena, .title = title};
    table_add_axis_columns(&table, sweep, axes & axes_of_problem(sweep));
    table_add_column(&table, "variant", false);
    table_add_axis_columns(&table, sweep, axes & axes_of_tuning(sweep));
    return table;
}

void table_add_case(Table *table, const Sweep *sweep, const Case *sweep_case, uint32_t axes,
                    bool starts_group) {
    table_add_row(table, ROW_PLAIN, starts_group);
    table_add_axis_cells(table, sweep, sweep_case->values, axes & axes_of_problem(sweep));
    table_add_text(table, sweep_case->variant->name);
    table_add_axis_cells(table, sweep, sweep_case->values, axes & axes_of_tuning(sweep));
}

Table table_of_text(Arena *arena, const char *title, const char *const *headings) {
    Table table = {.arena = arena, .title = title};
    for (; *headings; headings++)
        table_add_column(&table, *headings, false);
    return table;
}

void table_add_percent(Table *table, double fraction) {
    table_add_number(table, percent_text(fraction).string, fraction);
}

void table_add_count(Table *table, size_t count) {
    table_add_number(table, number_text((double)count).string, (double)count);
}

/* Two points leave a one-parameter law nothing to miss. */
void table_add_fit_quality(Table *table, Fit fit) {
    table_add_count(table, fit.points);
    table_add_percent(table, fit.points > 2 ? fit.misfit : NAN);
}
