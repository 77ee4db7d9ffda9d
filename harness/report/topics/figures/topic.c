/* The figures that the config asks for. columns.c looks up what each one names, a grid sorts the
 * cases into a row for each series and a column for each place along x, and this file makes a chart
 * of them. */
#include "report/topics/topic.h"
#include "analysis/suite.h"
#include "report/columns/grid.h"
#include "report/topics/figures/columns.h"
#include "report/words/names.h"

/* The defaults suit one column of a two-column paper. Lengths are in points. */
static const double COLUMN_WIDTH = 3.3 * 72, PAPER_FONT_SIZE = 8;

typedef struct {
    Section *section;
    const Sweep *sweep;
    const FigureRequest *request;
    FigureColumns columns;
    Grid grid;
    size_t benchmarks; /* of the suite, that the figure's conditions leave */
    Strings remarks;   /* for the caption */
    Chart *chart;
    unsigned flags; /* of the cases shown */
} Drawing;

static void add_notice(const Drawing *drawing, const char *message) {
    Section *section = drawing->section;
    list_push(section->arena, &section->notices,
              arena_printf(section->arena, "figure %s: %s", drawing->request->name, message));
}

/* What the figure's "labels" call this text, or `otherwise`. */
static const char *figure_label(const FigureRequest *request, const char *text,
                                const char *otherwise) {
    LIST_EACH (label, request->labels)
        if (string_equal(label->name, text))
            return label->value;
    return otherwise;
}

static const char *value_label(const Drawing *drawing, const SummaryColumn *key, const char *text,
                               const char *otherwise) {
    const char *with_key = arena_printf(drawing->section->arena, "%s=%s", key->name, text);
    return figure_label(drawing->request, with_key,
                        figure_label(drawing->request, text, otherwise));
}

/* It is empty if the figure has one series. A bare number says nothing, so it gets its key's name.
 */
static const char *series_label(const Drawing *drawing, const GridLine *row) {
    Arena *arena = drawing->section->arena;
    Text label = {0};
    LIST_EACH (key, drawing->grid.keys.rows) {
        const char *text = grid_row_text(&drawing->grid, *key, row->example), *name = (*key)->name;
        if (!text)
            continue;
        const char *shown = text;
        if (estimate_exists(summary_column_value(arena, *key, row->example).number))
            shown = arena_printf(arena, "%s=%s", figure_label(drawing->request, name, name), text);
        shown = value_label(drawing, *key, text, shown);
        if (*shown)
            text_add_item(&label, ", ", shown);
    }
    return text_finish(&label, arena);
}

static const char *tick_label(const Drawing *drawing, const SummaryColumn *key,
                              const Summary *summary) {
    Arena *arena = drawing->section->arena;
    const char *text = column_text(arena, key, summary), *shown = text;
    const Axis *axis = key->kind == COLUMN_AXIS ? &drawing->sweep->axes.items[key->subject] : NULL;
    if (axis && axis->role == AXIS_IS_SIZE)
        shown = value_name(arena, axis, summary->sweep_case->values[key->subject]);
    return value_label(drawing, key, text, shown);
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

static ChartAxis axis_of_lines(const Drawing *drawing, const SummaryColumn *column,
                               const GridLines *lines, const char *given, bool as_numbers) {
    const char *label = given ? given : column_label(drawing, column);
    ChartAxis axis = {label, .scale = as_numbers ? SCALE_TIGHT : SCALE_CATEGORIES};
    LIST_EACH (line, *lines) {
        const Summary *example = (*line)->example;
        double number = summary_column_value(drawing->chart->arena, column, example).number.value;
        chart_add_tick(drawing->chart, &axis.ticks, as_numbers ? number : (double)(*line)->index,
                       tick_label(drawing, column, example));
    }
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
    bool as_numbers =
        request->kind == FIGURE_LINES && column_is_numeric(drawing->sweep, drawing->columns.x);
    if (column_is_measured(x))
        *axis = result_axis(drawing, x, column_label(drawing, x), request->x_label);
    else
        *axis = axis_of_lines(drawing, x, &drawing->grid.columns, request->x_label, as_numbers);
    if (as_numbers)
        axis->scale = scale_of(request->x_scale, axis->scale);
}

static Series *begin_series(const Drawing *drawing, const GridLine *row,
                            const SummaryColumn *column) {
    Chart *chart = drawing->chart;
    bool several = drawing->columns.values.count > 1;
    const char *label = comma_joined(chart->arena, series_label(drawing, row),
                                     several ? column_label(drawing, column) : "");
    /* Nothing lies between two names or two results, so no line joins them. */
    bool ordered = column_is_numeric(drawing->sweep, drawing->columns.x) &&
                   !column_is_measured(drawing->columns.x);
    Mark mark = drawing->request->kind == FIGURE_BARS ? MARK_BARS
                : ordered                             ? MARK_LINE
                                                      : MARK_POINTS;
    const ColumnRefs *keys = &drawing->grid.keys.rows;
    if (keys->count == 1 && columns_contain(keys, &VARIANT_COLUMN) && !several)
        return chart_add_variant(chart, label, mark, row->example->sweep_case->variant);
    return chart_add_series(chart, *label ? label : NULL, mark, NULL);
}

/* Bars of speedups over a suite end in their geometric mean. */
static bool has_mean(const Drawing *drawing, const SummaryColumn *column) {
    return drawing->request->kind == FIGURE_BARS && summary_column_is_speedup(column) &&
           column_is_axis(drawing->columns.x, drawing->sweep->suite_axis);
}

/* A printed figure cannot say that a mean lacks a benchmark that was asked for, so it has none. */
static void add_mean(Drawing *drawing, const GridLine *row, const SummaryColumn *column,
                     Series *series) {
    Chart *chart = drawing->chart;
    SummaryRefs cases = grid_cases_of_row(&drawing->grid, row);
    SuiteMean mean = suite_mean(chart->arena, &cases, column->subject);
    const char *left_out = suite_left_out(chart->arena, drawing->sweep, &mean),
               *name = series->label ? series->label : row->example->sweep_case->variant->name;
    if (mean.covered.count < drawing->benchmarks) {
        add_notice(drawing, arena_printf(chart->arena,
                                         "%s lacks a benchmark (%s), so it has no mean; a "
                                         "\"where\" can leave benchmarks out",
                                         name, left_out));
        list_push(
            chart->arena, &drawing->remarks,
            arena_printf(chart->arena, "There is no mean of %s, which lacks %s.", name, left_out));
        return;
    }
    if (chart->x.ticks.count == drawing->grid.columns.count)
        chart_add_category(chart, &chart->x, figure_label(drawing->request, "geomean", "gmean"));
    chart_add_point(chart, series, (double)drawing->grid.columns.count, mean.speedup);
    if (*left_out)
        strings_add_once(chart->arena, &drawing->remarks,
                         arena_printf(chart->arena, "The mean leaves out %s.", left_out));
}

static void add_series(Drawing *drawing, const GridLine *row, const SummaryColumn *column) {
    Series *series = begin_series(drawing, row, column);
    bool categories = drawing->chart->x.scale == SCALE_CATEGORIES;
    LIST_EACH (cell, row->cells) {
        const Summary *summary = (*cell)->summary;
        double x = categories ? (double)(*cell)->column->index
                              : result_of(drawing, drawing->columns.x, summary).value;
        chart_add_point(drawing->chart, series, x, result_of(drawing, column, summary));
    }
    if (has_mean(drawing, column))
        add_mean(drawing, row, column, series);
}

static void add_lines_or_bars(Drawing *drawing) {
    const FigureRequest *request = drawing->request;
    Chart *chart = drawing->chart;
    set_x_axis(drawing);
    chart->y = values_axis(drawing, request->y_label);
    chart->y.scale =
        scale_of(request->y_scale, request->kind == FIGURE_BARS ? SCALE_LINEAR : SCALE_FROM_ZERO);
    size_t wanted = drawing->grid.rows.count * drawing->columns.values.count;
    LIST_EACH (row, drawing->grid.rows)
        LIST_EACH (column, drawing->columns.values)
            if (chart->series.count < MOST_SERIES)
                add_series(drawing, *row, *column);
    if (wanted > MOST_SERIES)
        add_notice(drawing, arena_printf(chart->arena,
                                         "it shows %d of its %zu series; a \"where\" chooses which",
                                         MOST_SERIES, wanted));
}

/* Only one series fits in a heat map, so the fullest gets a grid of its own. */
static void choose_heat_map(Drawing *drawing) {
    Chart *chart = drawing->chart;
    const GridLine *shown = drawing->grid.rows.items[0];
    LIST_EACH (row, drawing->grid.rows)
        if ((*row)->cells.count >= shown->cells.count)
            shown = *row;
    if (drawing->grid.rows.count > 1) {
        chart->subtitle = series_label(drawing, shown);
        add_notice(drawing,
                   arena_printf(chart->arena, "it shows only %s; a \"where\" chooses another",
                                chart->subtitle));
    }
    SummaryRefs cases = grid_cases_of_row(&drawing->grid, shown);
    drawing->grid = grid_of(chart->arena, &cases,
                            (GridRequest){.rows = {&drawing->columns.row, 1, 1},
                                          .columns = {&drawing->columns.x, 1, 1}});
    grid_sort_rows(&drawing->grid);
    grid_sort_columns(&drawing->grid);
}

static void add_heat_map(Drawing *drawing) {
    const FigureRequest *request = drawing->request;
    Chart *chart = drawing->chart;
    choose_heat_map(drawing);
    set_x_axis(drawing);
    chart->y =
        axis_of_lines(drawing, drawing->columns.row, &drawing->grid.rows, request->y_label, false);
    chart->colour = values_axis(drawing, request->value_label);
    chart->colour.scale = scale_of(request->value_scale, SCALE_TIGHT);
    Series *series = chart_add_series(chart, NULL, MARK_CELLS, NULL);
    LIST_EACH (cell, drawing->grid.cells)
        chart_add_cell(chart, series, (double)(*cell)->column->index, (double)(*cell)->row->index,
                       result_of(drawing, drawing->columns.values.items[0], (*cell)->summary));
}

/* The figure itself stays clean for print, so what a reader should know goes under it in the page.
 */
static const char *caption_of(const Drawing *drawing) {
    Text caption = {0};
    text_add(&caption, drawing->request->kind == FIGURE_HEAT_MAP
                           ? "A blank cell has no result."
                           : "Whiskers are 95% intervals, where wide enough to see.");
    LIST_EACH (remark, drawing->remarks)
        text_add_item(&caption, " ", *remark);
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

static bool can_be_drawn(Arena *arena, const FigureColumns *columns, const Summary *summary) {
    if (!summary_is_ok(summary) || !column_text(arena, columns->x, summary) ||
        (columns->row && !column_text(arena, columns->row, summary)))
        return false;
    LIST_EACH (column, columns->values)
        if (estimate_exists(summary_column_value(arena, *column, summary).number))
            return true;
    return false;
}

static bool fill_grid(Drawing *drawing, const Analysis *analysis, Error *error) {
    Arena *arena = drawing->section->arena;
    const FigureColumns *columns = &drawing->columns;
    SummaryRefs chosen, drawn = {0};
    if (!cases_where(arena, analysis, &drawing->request->where, &chosen, error))
        return false;
    LIST_EACH (summary, chosen)
        if (can_be_drawn(arena, columns, *summary))
            list_push(arena, &drawn, *summary);
    GridRequest keys = {columns->series, .rows_are_series = true};
    list_push(arena, &keys.columns, columns->x);
    if (columns->row)
        list_push(arena, &keys.columns, columns->row);
    drawing->grid = grid_of(arena, &drawn, keys);
    grid_sort_columns(&drawing->grid);
    drawing->benchmarks = suite_benchmarks_among(&chosen);
    if (drawing->grid.chose_tunings)
        list_push(arena, &drawing->remarks, "Each point is the best of its tunings.");
    return true;
}

static bool add_figure(Drawing *drawing, const Analysis *analysis, Error *error) {
    Arena *arena = drawing->section->arena;
    const FigureRequest *request = drawing->request;
    if (!figure_columns_find(arena, drawing->sweep, request, &drawing->columns, error))
        return false;
    default_to_measure(arena, &drawing->columns, analysis);
    if (!fill_grid(drawing, analysis, error))
        return false;
    if (!drawing->grid.rows.count)
        return error_usage(error, "no case with a good result has a value for its columns%s",
                           request->where.count ? " and meets its \"where\"" : "");
    Chart *chart = drawing->chart = chart_new(arena, request->name, request->title);
    chart->for_print = true;
    chart->style = request->style;
    chart->style.width = request->style.width ? request->style.width : COLUMN_WIDTH;
    chart->style.font_size = request->style.font_size ? request->style.font_size : PAPER_FONT_SIZE;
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
