/* How long each variant takes, and how that grows with the problem. */
#include "analysis/trend.h"
#include "report/table/cells.h"
#include "report/topics/topic.h"
#include "report/topics/trend_charts.h"
#include "report/words/names.h"

static void add_growth(Table *table, const Analysis *analysis, const Slice *slice) {
    const Sweep *sweep = analysis->sweep;
    const Axis *axis = &sweep->axes.items[slice->axis];
    bool first = true;
    LIST_EACH (variant, sweep->variants) {
        Fit fit = slice_growth(slice, *variant, analysis->measure);
        if (isnan(fit.parameter) || fit.points < FEWEST_POINTS_TO_FIT)
            continue;
        table_add_row(table, ROW_PLAIN, first);
        first = false;
        table_add_text(table, axis_quantity(axis));
        table_add_text(table,
                       values_name(table->arena, sweep, slice->problems.items[0]->problem->values,
                                   axes_that_vary(sweep) & ~(1u << slice->axis), VOICE_LISTED));
        table_add_text(table, (*variant)->name);
        table_add_number(table, exponent_text(fit.parameter).string, fit.parameter);
        table_add_fit_quality(table, fit);
    }
}

static Table growth_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = {.arena = arena,
                   .title = arena_printf(arena, "Fitted exponents of %s",
                                         measure_phrase(arena, sweep, analysis->measure))};
    table_add_column(&table, "against", false);
    table_add_column(&table, "with", false);
    table_add_column(&table, "variant", false);
    table_add_column(&table, "exponent", true);
    table_add_column(&table, "points fitted", true);
    table_add_column(&table, "largest misfit", true);
    for (int axis = 0; axis < (int)sweep->axes.count; axis++) {
        if (!set_has(axes_of_problem(sweep) & axes_that_vary(sweep), axis))
            continue;
        Slices slices = slices_along(arena, analysis, axis);
        LIST_EACH (slice, slices)
            add_growth(&table, analysis, slice);
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    trend_charts_of_values(section->arena, &section->charts, analysis);
    section_add_table(section, growth_table, OPEN_IF_SHORT);
}

const Topic topic_time = {"time", "Time", NULL, fill_section};
