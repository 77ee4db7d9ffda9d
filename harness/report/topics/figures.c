/* The figures that the config asks for: what each one names is looked up, checked and drawn. */
#include "analysis/suite.h"
#include "config/expression.h"
#include "report/report.h"
#include "report/topics/topic.h"
#include "results/machine_name.h"

#include <string.h>

/* The defaults suit one column of a two-column paper. Lengths are in points. */
static const double COLUMN_WIDTH = 3.3 * 72, PAPER_FONT_SIZE = 8;
enum { MOST_STACKS = 200 };

static bool add_value(Figure *figure, const SummaryColumns *all, PlacedText name, Error *error) {
    const SummaryColumn *column;
    if (!summary_column_find(all, name.text, name.place, &column, error))
        return false;
    if (column->kind == COLUMN_TEXT || column->kind == COLUMN_AXIS)
        return error_usage(
            error,
            "%s: expected a column of results, such as kernel_s or e2e_speedup, found \"%s\"",
            name.place, name.text);
    const SummaryColumn *first = figure->values.count ? figure->values.items[0] : column;
    if (first->kind != column->kind || !string_equal(first->unit, column->unit))
        return error_usage(error,
                           "%s: \"%s\" cannot share an axis with \"%s\", as their units differ",
                           name.place, name.text, first->name);
    list_push(figure->arena, &figure->values, column);
    return true;
}

/* A heat map's rows are `y`. If `y` is a result, as it is for lines, they are `series` instead, so
 * that changing a figure's kind is enough. With no value named, the colour is the measure. */
static bool find_for_heat_map(Figure *figure, const SummaryColumns *all, Error *error) {
    const FigureRequest *request = &figure->request;
    PlacedText row = request->y.items[0], value = request->value;
    const SummaryColumn *y;
    if (!summary_column_find(all, row.text, row.place, &y, error))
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
    return grouping_column_find(all, row, &figure->row, error) &&
           (!value.text || add_value(figure, all, value, error));
}

static bool find_columns(Figure *figure, Error *error) {
    const FigureRequest *request = &figure->request;
    SummaryColumns all = selectable_columns(figure->arena, figure->sweep);
    if (request->kind == FIGURE_LINES
            ? !summary_column_find(&all, request->x.text, request->x.place, &figure->x, error)
            : !grouping_column_find(&all, request->x, &figure->x, error))
        return false;
    if (request->kind == FIGURE_HEAT_MAP)
        return find_for_heat_map(figure, &all, error);
    LIST_EACH (name, request->y)
        if (!add_value(figure, &all, *name, error))
            return false;
    LIST_EACH (name, request->series) {
        const SummaryColumn *column;
        if (!grouping_column_find(&all, *name, &column, error))
            return false;
        list_push(figure->arena, &figure->series, column);
    }
    return true;
}

static bool is_given(FigureRange range) {
    return range.has_least || range.has_most;
}

/* Why the figure cannot have the looks that it asks for, or NULL. */
static const char *obstacle_to(const Figure *figure) {
    const FigureRequest *request = &figure->request;
    if (is_given(request->x_range) &&
        (request->kind != FIGURE_LINES || !column_is_numeric(figure->sweep, figure->x)))
        return "\"x_range\" is for lines along numbers; a \"where\" chooses bars, cells or names";
    if (is_given(request->y_range) && request->kind == FIGURE_HEAT_MAP)
        return "a heat map has no \"y_range\"; a \"where\" chooses its rows";
    return request->ideal ? figure_ideal_obstacle(figure) : NULL;
}

static bool figure_from(Arena *arena, const Sweep *sweep, const FigureRequest *request,
                        Figure *figure, Error *error) {
    *figure = (Figure){arena, sweep, *request, .for_print = true,
                       .most_places = request->kind == FIGURE_STACKED ? MOST_STACKS : 0};
    FigureStyle *style = &figure->request.style;
    style->width = style->width ? style->width : COLUMN_WIDTH;
    style->font_size = style->font_size ? style->font_size : PAPER_FONT_SIZE;
    if (!find_columns(figure, error))
        return false;
    const char *obstacle = obstacle_to(figure);
    return !obstacle || error_usage(error, "%s: %s", request->place, obstacle);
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
    Arena arena SCOPED(arena_release) = {0};
    Figure figure;
    Sweep wider = with_machine_axis(&arena, sweep);
    bool ok = true;
    LIST_EACH (request, sweep->figures) {
        ok = ok && figure_from(&arena, sweep, request, &figure, error);
        LIST_EACH (condition, request->where)
            ok = ok && check_condition(&wider, *condition, error);
    }
    return ok;
}

/* In weak scaling the baseline also runs each grown problem with its fewest workers. Along the
 * workers, each such case would be a series of one point. */
static bool is_off_the_growth(const Figure *figure, const Case *sweep_case) {
    SweepScaling scaling = figure->sweep->scaling;
    const Variant *variant = sweep_case->variant;
    return figure->request.kind != FIGURE_HEAT_MAP && figure_counts_workers(figure) &&
           !sweep_case->ungrown && variant_uses(variant, scaling.axis) &&
           variant_uses(variant, scaling.grown_axis) &&
           !variant->space.fixed[scaling.grown_axis].count;
}

static bool choose_cases(Figure *figure, const Analysis *analysis, Error *error) {
    const FigureRequest *request = &figure->request;
    SummaryRefs chosen;
    if (!cases_where(figure->arena, analysis, &request->where, &chosen, error))
        return false;
    LIST_EACH (summary, chosen)
        if (!is_off_the_growth(figure, (*summary)->sweep_case))
            figure_add_case(figure, *summary);
    /* A printed figure cannot say that a mean lacks a benchmark that was asked for. */
    if (request->kind == FIGURE_BARS && column_is_axis(figure->x, figure->sweep->suite_axis))
        figure->fewest_in_mean = suite_benchmarks_among(&chosen);
    return figure->cases.count ||
           error_usage(error, "no case with a good result has a value for its columns%s",
                       request->where.count ? " and meets its \"where\"" : "");
}

static bool is_off(const ChartAxis *axis, double at) {
    return is_given(axis->range) && (at < axis->min || at > axis->max);
}

/* A "%" suggests that a unit is meant, and so does a bracket that is not known to hold none. */
static bool suggests_unit(Arena *arena, const char *label) {
    static const char NO_UNITS[] = "\u00D7|x|times|vs *|vs.*|over *|relative to *|"
                                   "higher is better|lower is better";
    char *unwrapped = arena_copy(arena, label, strlen(label));
    for (char *at = unwrapped; (at = strchr(at, '\n'));)
        *at = ' ';
    for (const char *at = strpbrk(unwrapped, "(["); at; at = strpbrk(at, "([,")) {
        at += 1 + strspn(at + 1, " ");
        if (!string_matches(arena_copy(arena, at, strcspn(at, ")],")), NO_UNITS))
            return true;
    }
    return strchr(label, '%');
}

/* A unit can be spelt in more ways than are understood, so where a label leaves any doubt, the
 * user is told what was drawn. */
static void notice_unit(Figure *figure, const ChartAxis *axis, const char *name) {
    if (!axis->label_is_final || axis->drawn_in.is_plain)
        return;
    if (axis->unit)
        strings_printf(figure->arena, &figure->notices, "its %s values are drawn in %s, %s", name,
                       axis->drawn_in.name,
                       axis->drawn_in.is_named
                           ? "which is what was understood of their label"
                           : "as no unit that they convert to was found in their label");
    else if (axis->label && suggests_unit(figure->arena, axis->label))
        strings_printf(figure->arena, &figure->notices,
                       "its %s values are drawn unconverted, as they have no unit", name);
}

static void notice_layout(Figure *figure) {
    const Chart *chart = figure->chart;
    notice_unit(figure, &chart->x, "x");
    notice_unit(figure, &chart->y, "y");
    notice_unit(figure, &chart->colour, "colour");
    size_t cut = 0;
    LIST_EACH (series, chart->series)
        LIST_EACH (point, (*series)->points)
            cut += (*series)->mark != MARK_GUIDE &&
                   (is_off(&chart->x, point->place) || is_off(&chart->y, point->value.value));
    if (cut)
        strings_printf(figure->arena, &figure->notices, "its ranges cut off %zu value%s", cut,
                       plural(cut));
    if (chart->cramped)
        list_push(figure->arena, &figure->notices,
                  "its text leaves little room for the plot; try a greater \"height\" or "
                  "\"width\", a smaller \"font_size\" or another \"key\"");
}

static bool add_figure(Section *section, const Analysis *analysis, const FigureRequest *request,
                       Figure *figure, Error *error) {
    if (!figure_from(section->arena, analysis->sweep, request, figure, error))
        return false;
    if (!figure->values.count)
        figure_add_value(figure, median_column(section->arena, analysis->sweep, analysis->measure));
    if (!choose_cases(figure, analysis, error))
        return false;
    if (!chart_finish(figure_draw(figure), &section->charts))
        return error_usage(error, "it has no value that can be drawn");
    notice_layout(figure);
    return true;
}

/* A figure that cannot be drawn is no reason to go without the rest of the report. */
static void fill_section(Section *section, const Analysis *analysis) {
    Arena *arena = section->arena;
    section->starts_open = true;
    LIST_EACH (request, analysis->sweep->figures) {
        Figure figure;
        Error error;
        if (!add_figure(section, analysis, request, &figure, &error))
            strings_printf(arena, &figure.notices, "not drawn: %s", error.message);
        LIST_EACH (notice, figure.notices)
            strings_printf(arena, &section->notices, "figure %s: %s", request->name, *notice);
    }
}

const Topic topic_figures = {"figures", "Figures", NULL, fill_section};
