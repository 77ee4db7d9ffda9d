#include "report/topics/figures/columns.h"

#include "config/expression.h"
#include "results/machine_name.h"

static bool find_one(const FigureColumns *columns, PlacedText name, const SummaryColumn **column,
                     Error *error) {
    return summary_column_find(&columns->all, name.text, name.place, column, error);
}

static bool add_value(Arena *arena, FigureColumns *columns, PlacedText name, Error *error) {
    const SummaryColumn *column;
    if (!find_one(columns, name, &column, error))
        return false;
    if (column->kind == COLUMN_TEXT || column->kind == COLUMN_AXIS)
        return error_usage(
            error,
            "%s: expected a column of results, such as kernel_s or e2e_speedup, found \"%s\"",
            name.place, name.text);
    const SummaryColumn *first = columns->values.count ? columns->values.items[0] : column;
    if (first->kind != column->kind || !string_equal(first->unit, column->unit))
        return error_usage(error,
                           "%s: \"%s\" cannot share an axis with \"%s\", as their units differ",
                           name.place, name.text, first->name);
    list_push(arena, &columns->values, column);
    return true;
}

static bool find_grouping(const FigureColumns *columns, PlacedText name,
                          const SummaryColumn **column, Error *error) {
    return grouping_column_find(&columns->all, name, column, error);
}

/* A heat map's rows are `y`. If `y` is a result, as it is for lines, they are `series` instead, so
 * that changing a figure's kind is enough. With no value named, the colour is left to the measure.
 */
static bool find_for_heat_map(Arena *arena, const FigureRequest *request, FigureColumns *columns,
                              Error *error) {
    PlacedText row = request->y.items[0], value = request->value;
    const SummaryColumn *y;
    if (!find_one(columns, row, &y, error))
        return false;
    if (column_is_measured(y) && request->series.count == 1 && !value.text) {
        value = row;
        row = request->series.items[0];
    } else if (request->series.count) {
        return error_usage(
            error,
            "%s: a heat map has no series; \"x\" and \"y\" are its axes, and \"value\" its colour",
            request->series.items[0].place);
    }
    return find_grouping(columns, row, &columns->row, error) &&
           (!value.text || add_value(arena, columns, value, error));
}

bool figure_columns_find(Arena *arena, const Sweep *sweep, const FigureRequest *request,
                         FigureColumns *columns, Error *error) {
    *columns = (FigureColumns){.all = selectable_columns(arena, sweep)};
    if (!(request->kind == FIGURE_LINES ? find_one : find_grouping)(columns, request->x,
                                                                    &columns->x, error))
        return false;
    if (request->kind == FIGURE_HEAT_MAP)
        return find_for_heat_map(arena, request, columns, error);
    LIST_EACH (name, request->y)
        if (!add_value(arena, columns, *name, error))
            return false;
    LIST_EACH (name, request->series) {
        const SummaryColumn *column;
        if (!find_grouping(columns, *name, &column, error))
            return false;
        list_push(arena, &columns->series, column);
    }
    return true;
}

/* A condition may name the machine, which becomes an axis only in a report of several. */
static Sweep with_machine_axis(Arena *arena, const Sweep *sweep) {
    Sweep wider = *sweep;
    if (sweep_machine_axis(sweep) >= 0 || sweep->axes.count == MAX_AXES)
        return wider;
    wider.axes = (__typeof__(wider.axes)){0};
    LIST_EACH (axis, sweep->axes)
        list_push(arena, &wider.axes, *axis);
    list_push(arena, &wider.axes, (Axis){.name = machine_column_name(sweep)});
    return wider;
}

static bool check_condition(const Sweep *sweep, PlacedText condition, Error *error) {
    Error cause;
    Expression *expression = expression_compile(sweep, condition.text, &cause);
    if (!expression)
        return error_usage(error, "%s: %s", condition.place, cause.message);
    expression_free(expression);
    return true;
}

bool figures_check(const Sweep *sweep, Error *error) {
    Arena arena = {0};
    FigureColumns columns;
    Sweep wider = with_machine_axis(&arena, sweep);
    bool ok = true;
    LIST_EACH (request, sweep->figures) {
        ok = ok && figure_columns_find(&arena, sweep, request, &columns, error);
        LIST_EACH (condition, request->where)
            ok = ok && check_condition(&wider, *condition, error);
    }
    arena_release(&arena);
    return ok;
}
