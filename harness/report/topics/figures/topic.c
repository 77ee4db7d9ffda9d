/* The figures that the config asks for. columns.c looks up what each one names, points.c sorts the
 * cases into series, and this file makes a chart of them. */
#include "report/topics/topic.h"
#include "analysis/suite.h"
#include "report/topics/figures/points.h"
#include "report/words/names.h"

/* The defaults suit one column of a two-column paper. Lengths are in points. */
static const double COLUMN_WIDTH = 3.3 * 72, PAPER_FONT_SIZE = 8;

typedef struct {
    Section *section;
    const Sweep *sweep;
    const FigureRequest *request;
    FigureColumns columns;
    FigurePoints points;
    Chart *chart;
    unsigned flags; /* of the cases shown */
} Drawing;

static void add_notice(const Drawing *drawing, const char *message) {
    Section *section = drawing->section;
    list_push(section->arena, &section->notices,
              arena_printf(section->arena, "figure %s: %s", drawing->request->name, message));
}

static const char *column_label(const Drawing *drawing, const SummaryColumn *column) {
    const char *label = column->kind == COLUMN_AXIS
                            ? axis_label(&drawing->sweep->axes.items[column->subject])
                            : column->label;
    return figure_label(drawing->request, column->name, label);
}

static Scale scale_of(FigureScale chosen, Scale automatic) {
    return chosen == FIGURE_AUTOMATIC ? automatic : chosen == FIGURE_LOG ? SCALE_LOG : SCALE_LINEAR;
}

static ChartAxis result_axis(const Drawing *drawing, const SummaryColumn *column, const char *what,
                             const char *given) {
    Arena *arena = drawing->section->arena;
    const char *unit = column->kind == COLUMN_FRACTION ? "%" : column->unit ? column->unit : "";
    ChartAxis axis = {given ? given : capitalised(arena, what), .seconds = string_equal(unit, "s"),
                      .label_is_final = given != NULL, .lower_is_better = column->lower_is_better};
    if (!given && !axis.seconds && *unit)
        axis.label = arena_printf(arena, "%s (%s)", axis.label, unit);
    return axis;
}

static Estimate result_of(Drawing *drawing, const SummaryColumn *column, const Summary *summary) {
    Estimate result = summary_column_value(drawing->section->arena, column, summary).number;
    drawing->flags |= summary->result->flags;
    return column->kind == COLUMN_FRACTION ? estimate_scaled(result, 100) : result;
}

static ChartAxis axis_of_positions(const Drawing *drawing, const SummaryColumn *column,
                                   const Positions *positions, const char *given, bool as_numbers) {
    const char *label = given ? given : column_label(drawing, column);
    ChartAxis axis = {label, .scale = as_numbers ? SCALE_TIGHT : SCALE_CATEGORIES};
    LIST_EACH (position, *positions)
        chart_add_tick(drawing->chart, &axis.ticks,
                       as_numbers ? (*position)->number : (double)(*position)->index,
                       (*position)->label);
    return axis;
}

/* Several columns are named in the key, so their axis says only what they have in common. */
static ChartAxis values_axis(const Drawing *drawing, const char *given) {
    const ColumnRefs *values = &drawing->columns.values;
    const SummaryColumn *first = values->items[0];
    const char *kind = first->kind == COLUMN_RATIO                          ? "speedup"
                       : string_equal(first->unit, "s")                     ? "time"
                       : first->unit && string_ends_with(first->unit, "/s") ? "rate"
                                                                            : "value";
    return result_axis(drawing, first, values->count == 1 ? column_label(drawing, first) : kind,
                       given);
}

static void set_x_axis(Drawing *drawing) {
    const FigureRequest *request = drawing->request;
    const SummaryColumn *x = drawing->columns.x;
    ChartAxis *axis = &drawing->chart->x;
    bool as_numbers = request->kind == FIGURE_LINES && !isnan(drawing->points.xs.items[0]->number);
    if (column_is_measured(x))
        *axis = result_axis(drawing, x, column_label(drawing, x), request->x_label);
    else
        *axis = axis_of_positions(drawing, x, &drawing->points.xs, request->x_label, as_numbers);
    if (as_numbers)
        axis->scale = scale_of(request->x_scale, axis->scale);
}

static Series *begin_series(const Drawing *drawing, const FigureSeries *group,
                            const SummaryColumn *column) {
    Chart *chart = drawing->chart;
    bool several = drawing->columns.values.count > 1;
    const char *label =
        several ? comma_joined(chart->arena, group->label, column_label(drawing, column))
                : group->label;
    /* Nothing lies between two names or two results, so no line joins them. */
    bool ordered =
        !isnan(drawing->points.xs.items[0]->number) && !column_is_measured(drawing->columns.x);
    Mark mark = drawing->request->kind == FIGURE_BARS ? MARK_BARS
                : ordered                             ? MARK_LINE
                                                      : MARK_POINTS;
    if (drawing->points.one_series_a_variant && !several)
        return chart_add_variant(chart, label, mark, group->variant);
    return chart_add_series(chart, *label ? label : NULL, mark, NULL);
}

static int by_x(const void *a, const void *b) {
    size_t left = (*(FigurePoint *const *)a)->x->index,
           right = (*(FigurePoint *const *)b)->x->index;
    return (left > right) - (left < right);
}

/* Bars of speedups over a suite end in their geometric mean. */
static bool has_mean(const Drawing *drawing, const SummaryColumn *column) {
    const SummaryColumn *x = drawing->columns.x;
    return drawing->request->kind == FIGURE_BARS && summary_column_is_speedup(column) &&
           x->kind == COLUMN_AXIS && (int)x->subject == drawing->sweep->suite_axis;
}

static void add_mean(Drawing *drawing, const FigureSeries *group, const SummaryColumn *column,
                     Series *series) {
    Chart *chart = drawing->chart;
    size_t benchmarks = drawing->points.xs.count;
    SummaryRefs cases = {0};
    LIST_EACH (point, group->points)
        list_push(chart->arena, &cases, (*point)->summary);
    SuiteMean mean = suite_mean(chart->arena, &cases, column->subject);
    if (chart->x.ticks.count == benchmarks)
        chart_add_category(chart, &chart->x, figure_label(drawing->request, "geomean", "gmean"));
    /* A printed figure could not say that one mean is over fewer benchmarks than the rest. */
    if (mean.covered.count == benchmarks)
        chart_add_point(chart, series, (double)benchmarks, mean.speedup);
    else
        add_notice(drawing, arena_printf(chart->arena, "%s lacks a benchmark, so it has no mean",
                                         group->label));
}

static void add_series(Drawing *drawing, FigureSeries *group, const SummaryColumn *column) {
    Series *series = begin_series(drawing, group, column);
    bool categories = drawing->chart->x.scale == SCALE_CATEGORIES;
    qsort(group->points.items, group->points.count, sizeof *group->points.items, by_x);
    LIST_EACH (point, group->points) {
        const Summary *summary = (*point)->summary;
        double x = categories ? (double)(*point)->x->index
                              : result_of(drawing, drawing->columns.x, summary).value;
        chart_add_point(drawing->chart, series, x, result_of(drawing, column, summary));
    }
    if (has_mean(drawing, column))
        add_mean(drawing, group, column, series);
}

static void add_lines_or_bars(Drawing *drawing) {
    const FigureRequest *request = drawing->request;
    Chart *chart = drawing->chart;
    chart->y = values_axis(drawing, request->y_label);
    chart->y.scale =
        scale_of(request->y_scale, request->kind == FIGURE_BARS ? SCALE_LINEAR : SCALE_FROM_ZERO);
    size_t wanted = drawing->points.series.count * drawing->columns.values.count;
    LIST_EACH (group, drawing->points.series)
        LIST_EACH (column, drawing->columns.values)
            if (chart->series.count < MOST_SERIES)
                add_series(drawing, *group, *column);
    if (wanted > MOST_SERIES)
        add_notice(drawing, arena_printf(chart->arena,
                                         "it shows %d of its %zu series; a \"where\" chooses which",
                                         MOST_SERIES, wanted));
}

/* Only one series fits in a heat map, so it shows the fullest. */
static void add_heat_map(Drawing *drawing) {
    const FigureRequest *request = drawing->request;
    Chart *chart = drawing->chart;
    const FigureSeries *shown = drawing->points.series.items[0];
    LIST_EACH (group, drawing->points.series)
        if ((*group)->points.count >= shown->points.count)
            shown = *group;
    if (drawing->points.series.count > 1) {
        chart->subtitle = shown->label;
        add_notice(drawing,
                   arena_printf(chart->arena, "it shows only %s; a \"where\" chooses another",
                                shown->label));
    }
    chart->y = axis_of_positions(drawing, drawing->columns.row, &drawing->points.rows,
                                 request->y_label, false);
    chart->colour = values_axis(drawing, request->value_label);
    chart->colour.scale = scale_of(request->value_scale, SCALE_TIGHT);
    Series *series = chart_add_series(chart, NULL, MARK_CELLS, NULL);
    LIST_EACH (point, shown->points)
        chart_add_cell(chart, series, (double)(*point)->x->index, (double)(*point)->row->index,
                       result_of(drawing, drawing->columns.values.items[0], (*point)->summary));
}

/* The figure itself stays clean for print, so what a reader should know goes under it in the page.
 */
static const char *caption_of(const Drawing *drawing) {
    Text caption = {0};
    text_add(&caption, drawing->request->kind == FIGURE_HEAT_MAP
                           ? "A blank cell has no result."
                           : "Whiskers are 95% intervals, where wide enough to see.");
    if (drawing->points.chose_tunings)
        text_add(&caption, " Each point is the best of its tunings.");
    if (drawing->flags) {
        text_add(&caption, " Some of its cases are flagged: ");
        flags_describe(&caption, drawing->flags, ", ");
        text_add_char(&caption, '.');
    }
    return text_finish(&caption, drawing->section->arena);
}

static void default_to_measure(Arena *arena, FigureColumns *columns, const Analysis *analysis) {
    const Metric *measure = &analysis->sweep->metrics.items[analysis->measure];
    LIST_EACH (column, columns->all)
        if (!columns->values.count && column->kind == COLUMN_QUANTITY &&
            column->subject == analysis->measure && string_ends_with(column->name, measure->name))
            list_push(arena, &columns->values, column);
}

static bool add_figure(Drawing *drawing, const Analysis *analysis, Error *error) {
    Arena *arena = drawing->section->arena;
    const FigureRequest *request = drawing->request;
    if (!figure_columns_find(arena, drawing->sweep, request, &drawing->columns, error))
        return false;
    default_to_measure(arena, &drawing->columns, analysis);
    if (!figure_points_collect(arena, analysis, request, &drawing->columns, &drawing->points,
                               error))
        return false;
    if (!drawing->points.series.count)
        return error_usage(error, "no case with a good result has a value for its columns%s",
                           request->where.count ? " and meets its \"where\"" : "");
    Chart *chart = drawing->chart = chart_new(arena, request->name, request->title);
    chart->for_print = true;
    chart->style = request->style;
    chart->style.width = request->style.width ? request->style.width : COLUMN_WIDTH;
    chart->style.font_size = request->style.font_size ? request->style.font_size : PAPER_FONT_SIZE;
    set_x_axis(drawing);
    (request->kind == FIGURE_HEAT_MAP ? add_heat_map : add_lines_or_bars)(drawing);
    chart->caption = caption_of(drawing);
    chart_finish(chart, &drawing->section->charts);
    if (chart->cramped)
        add_notice(drawing, "its text leaves little room for the plot; try a greater \"height\" or "
                            "\"width\", a smaller \"font_size\" or another \"key\"");
    return true;
}

/* A figure that cannot be drawn is no reason to go without the rest of the report. */
static void fill_section(Section *section, const Analysis *analysis) {
    LIST_EACH (request, analysis->sweep->figures) {
        Drawing drawing = {section, analysis->sweep, .request = request};
        Error error;
        if (!add_figure(&drawing, analysis, &error))
            add_notice(&drawing, arena_printf(section->arena, "not drawn: %s", error.message));
    }
}

const Topic topic_figures = {"figures", "Figures", NULL, fill_section};
