#include "report/chart/figure.h"

#include "analysis/suite.h"
#include "report/words/names.h"
#include "report/words/scaling_notes.h"

Figure figure_along(Arena *arena, const Sweep *sweep, int axis, FigureRequest request) {
    const SummaryColumn *x =
        axis < 0 ? &VARIANT_COLUMN : columns_of_axes(arena, sweep, 1u << axis).items[0];
    return (Figure){arena, sweep, request, .x = x};
}

void figure_add_value(Figure *figure, SummaryColumn column) {
    SummaryColumn *copy = arena_new(figure->arena, SummaryColumn);
    *copy = column;
    list_push(figure->arena, &figure->values, copy);
}

void figure_split(Figure *figure, bool by_variant, uint32_t axes) {
    if (by_variant)
        list_push(figure->arena, &figure->series, &VARIANT_COLUMN);
    ColumnRefs columns = columns_of_axes(figure->arena, figure->sweep, axes);
    LIST_EACH (column, columns)
        list_push(figure->arena, &figure->series, *column);
}

void figure_add_case(Figure *figure, const Summary *summary) {
    Arena *arena = figure->arena;
    if (!summary || !summary_is_ok(summary) || !column_text(arena, figure->x, summary) ||
        (figure->row && !column_text(arena, figure->row, summary)))
        return;
    bool has_value = false;
    LIST_EACH (column, figure->values)
        has_value =
            has_value || estimate_exists(summary_column_value(arena, *column, summary).number);
    if (has_value)
        list_push(arena, &figure->cases, summary);
}

void figure_rename_variant(Figure *figure, const Variant *variant, const char *label) {
    list_push(figure->arena, &figure->request.labels,
              (NamedText){arena_printf(figure->arena, "variant=%s", variant->name), label});
}

void figure_remark_on_variants(Figure *figure) {
    LIST_EACH (variant, figure->sweep->variants) {
        const char *remark = approach_remark(variant_approach(*variant));
        if (remark)
            figure_rename_variant(figure, *variant,
                                  arena_printf(figure->arena, "%s (%s)", (*variant)->name, remark));
    }
}

/* What the figure's "labels" call this text, or `otherwise`. */
static const char *renamed(const Figure *figure, const char *text, const char *otherwise) {
    LIST_EACH (label, figure->request.labels)
        if (string_equal(label->name, text))
            return label->value;
    return otherwise;
}

static const char *value_label(const Figure *figure, const SummaryColumn *key, const char *text,
                               const char *otherwise) {
    return renamed(figure, arena_printf(figure->arena, "%s=%s", key->name, text),
                   renamed(figure, text, otherwise));
}

/* It is empty if the figure has one series. A bare number gets its key's name. */
static const char *series_label(const Figure *figure, const GridLine *row) {
    Arena *arena = figure->arena;
    const Summary *example = row->example;
    Text label = {0};
    LIST_EACH (key, figure->grid.keys.rows) {
        const char *text = grid_row_text(&figure->grid, *key, example), *shown = text;
        if (!text)
            continue;
        if (!figure->for_print && (*key)->kind == COLUMN_AXIS)
            shown = values_name(arena, figure->sweep, example->sweep_case->values,
                                1u << (*key)->subject, VOICE_SHORT);
        else if (estimate_exists(summary_column_value(arena, *key, example).number))
            shown = arena_printf(arena, "%s=%s", renamed(figure, (*key)->name, (*key)->name), text);
        else if ((*key)->kind == COLUMN_AXIS)
            shown = value_text(arena, &figure->sweep->axes.items[(*key)->subject],
                               example->sweep_case->values[(*key)->subject]);
        shown = value_label(figure, *key, text, shown);
        if (*shown)
            text_add_item(&label, ", ", shown);
    }
    return text_finish(&label, arena);
}

static const char *tick_label(const Figure *figure, const SummaryColumn *key,
                              const Summary *summary) {
    const char *text = column_text(figure->arena, key, summary), *shown = text;
    if (key->kind == COLUMN_AXIS)
        shown = value_name(figure->arena, &figure->sweep->axes.items[key->subject],
                           summary->sweep_case->values[key->subject]);
    return value_label(figure, key, text, shown);
}

static const char *column_label(const Figure *figure, const SummaryColumn *column) {
    return renamed(figure, column->name,
                   column->kind == COLUMN_AXIS
                       ? axis_label(&figure->sweep->axes.items[column->subject])
                       : column->label);
}

static Scale scale_of(FigureScale chosen, Scale automatic) {
    return chosen == FIGURE_LOG ? SCALE_LOG : chosen == FIGURE_LINEAR ? SCALE_LINEAR : automatic;
}

ChartAxis chart_axis_of(Arena *arena, SummaryColumn column) {
    const char *unit = column.kind == COLUMN_FRACTION ? "%" : column.unit ? column.unit : "";
    return (ChartAxis){capitalised(arena, column.label), .unit = *unit ? unit : NULL,
                       .lower_is_better = column.lower_is_better};
}

/* Several columns are named in the key, so their axis says only what they have in common. */
static ChartAxis axis_of_results(const Figure *figure, const SummaryColumn *first, bool several,
                                 const char *given) {
    SummaryColumn named = *first;
    named.label = !several                                             ? column_label(figure, first)
                  : first->kind == COLUMN_RATIO                        ? "speedup"
                  : string_equal(first->unit, "s")                     ? "time"
                  : first->unit && string_ends_with(first->unit, "/s") ? "rate"
                                                                       : "value";
    ChartAxis axis = chart_axis_of(figure->arena, named);
    const char *own = several ? NULL : renamed(figure, first->name, NULL);
    if (!given && own && axis.unit && unit_in_label(figure->arena, own, axis.unit).is_named)
        given = own;
    axis.label = given ? given : axis.label;
    axis.label_is_final = given != NULL;
    return axis;
}

static ChartAxis axis_of_lines(const Figure *figure, const SummaryColumn *key,
                               const GridLines *lines, const char *given, bool as_numbers) {
    ChartAxis axis = {given ? given : column_label(figure, key),
                      .scale = as_numbers ? SCALE_TIGHT : SCALE_CATEGORIES};
    LIST_EACH (line, *lines) {
        double number = summary_column_value(figure->arena, key, (*line)->example).number.value;
        chart_add_tick(figure->chart, &axis.ticks, as_numbers ? number : (double)(*line)->index,
                       tick_label(figure, key, (*line)->example));
    }
    return axis;
}

static ChartAxis *axis_of_places(const Figure *figure) {
    return figure->lying ? &figure->chart->y : &figure->chart->x;
}

static void set_places(Figure *figure) {
    const FigureRequest *request = &figure->request;
    bool as_numbers = (request->kind == FIGURE_LINES || request->kind == FIGURE_POINTS) &&
                      request->x_scale != FIGURE_EVEN &&
                      column_is_numeric(figure->sweep, figure->x);
    ChartAxis *axis = axis_of_places(figure);
    *axis =
        column_is_measured(figure->x)
            ? axis_of_results(figure, figure->x, false, request->x_label)
            : axis_of_lines(figure, figure->x, &figure->grid.columns, request->x_label, as_numbers);
    axis->scale = as_numbers ? scale_of(request->x_scale, axis->scale) : axis->scale;
    axis->range = request->x_range;
    LIST_EACH (column, figure->grid.columns)
        list_push(figure->arena, &figure->places, (*column)->example);
}

static void set_values(const Figure *figure, Scale automatic) {
    ChartAxis *axis = figure->lying ? &figure->chart->x : &figure->chart->y;
    *axis = axis_of_results(figure, figure->values.items[0], figure->values.count > 1,
                            figure->request.y_label);
    axis->scale = scale_of(figure->request.y_scale, automatic);
    axis->range = figure->request.y_range;
}

static Estimate result_of(Figure *figure, const SummaryColumn *column, const Summary *summary) {
    Estimate result = summary_column_value(figure->arena, column, summary).number;
    figure->flags |= column->of_scaling ? summary->scaling_flags : summary->flags;
    figure->flags |= summary_column_is_speedup(column) ? summary_baseline_flags(summary) : 0;
    return column->kind == COLUMN_FRACTION ? estimate_scaled(result, 100) : result;
}

static void leave_out(Figure *figure, size_t wanted, size_t most, const char *what) {
    if (wanted <= most)
        return;
    figure->left_out += wanted - most;
    strings_printf(figure->arena, &figure->notices,
                   "it shows %zu of its %zu %s; a \"where\" chooses which", most, wanted, what);
}

/* Nothing lies between two names or two results, so no line joins them. */
static Mark mark_of(const Figure *figure) {
    FigureKind kind = figure->request.kind;
    if (kind == FIGURE_BARS || kind == FIGURE_STACKED)
        return figure->lying ? MARK_ROWS : MARK_BARS;
    bool ordered = figure->request.x_scale == FIGURE_EVEN ||
                   (column_is_numeric(figure->sweep, figure->x) && !column_is_measured(figure->x));
    return kind == FIGURE_LINES && ordered ? MARK_LINE : MARK_POINTS;
}

static Series *begin_series(const Figure *figure, const GridLine *row,
                            const SummaryColumn *column) {
    bool several = figure->values.count > 1;
    const char *label = comma_joined(figure->arena, series_label(figure, row),
                                     several ? column_label(figure, column) : "");
    if (!several && columns_contain(&figure->grid.keys.rows, &VARIANT_COLUMN))
        return chart_add_variant(figure->chart, label, mark_of(figure),
                                 row->example->sweep_case->variant);
    return chart_add_series(figure->chart, *label ? label : NULL, mark_of(figure), NULL);
}

static void add_mean(Figure *figure, const GridLine *row, const SummaryColumn *column,
                     Series *series) {
    Arena *arena = figure->arena;
    Chart *chart = figure->chart;
    SummaryRefs cases = grid_cases_of_row(&figure->grid, row);
    SuiteMean mean = suite_mean(arena, &cases, column->subject);
    const char *left_out = suite_left_out(arena, figure->sweep, &mean),
               *name = series->label ? series->label : row->example->sweep_case->variant->name;
    if (mean.covered.count < figure->fewest_in_mean) {
        strings_printf(arena, &figure->notices,
                       "%s lacks a benchmark (%s), so it has no mean; a \"where\" can "
                       "leave benchmarks out",
                       name, left_out);
        strings_printf(arena, &figure->remarks, "There is no mean of %s, which lacks %s.", name,
                       left_out);
        return;
    }
    if (chart->x.ticks.count == figure->grid.columns.count)
        chart_add_category(chart, &chart->x,
                           renamed(figure, "geomean", figure->for_print ? "gmean" : "geo. mean"));
    chart_add_point(chart, series, (double)figure->grid.columns.count, mean.speedup);
    if (*left_out)
        strings_add_once(
            arena, &figure->remarks,
            figure->for_print
                ? arena_printf(arena, "The mean leaves out %s.", left_out)
                : arena_printf(arena, "The mean of %s leaves out %s.", name, left_out));
}

static void add_series(Figure *figure, const GridLine *row, const SummaryColumn *column) {
    Series *series = begin_series(figure, row, column);
    bool categories = axis_of_places(figure)->scale == SCALE_CATEGORIES;
    size_t next = 0;
    LIST_EACH (cell, row->cells) {
        size_t place = (*cell)->column->index;
        if (place >= figure->grid.columns.count)
            break;
        series->in_gap |= figure->has_gaps && place > next;
        next = place + 1;
        double x =
            categories ? (double)place : result_of(figure, figure->x, (*cell)->summary).value;
        chart_add_point(figure->chart, series, x, result_of(figure, column, (*cell)->summary));
    }
    if (figure->fewest_in_mean && summary_column_is_speedup(column))
        add_mean(figure, row, column, series);
}

static void draw_lines_or_bars(Figure *figure) {
    GridLines *columns = &figure->grid.columns;
    size_t most = figure->most_places ? figure->most_places : columns->count;
    leave_out(figure, columns->count, most, "places");
    columns->count = MIN(columns->count, most);
    set_places(figure);
    set_values(figure, figure->request.kind == FIGURE_BARS && figure->for_print ? SCALE_LINEAR
                                                                                : SCALE_FROM_ZERO);
    LIST_EACH (row, figure->grid.rows)
        LIST_EACH (column, figure->values)
            if (figure->chart->series.count < MOST_SERIES)
                add_series(figure, *row, *column);
    leave_out(figure, figure->grid.rows.count * figure->values.count, MOST_SERIES, "series");
    if (figure->request.ideal)
        figure_draw_ideals(figure, renamed(figure, "ideal", "ideal"));
}

/* The position of the nearest of the figure's values that this one is a part of, or -1. */
static int whole_of(const Figure *figure, const SummaryColumn *part) {
    if (!column_is_median(part) || !figure->sweep->metrics.items[part->subject].is_phase)
        return -1;
    for (MetricId id = part->subject; id != METRIC_E2E;) {
        id = figure->sweep->metrics.items[id].within;
        id = id ? id : METRIC_E2E;
        LIST_EACH (column, figure->values)
            if (column_is_median(*column) && (*column)->subject == id)
                return (int)(column - figure->values.items);
    }
    return -1;
}

/* A phase is stacked without those of its parts that are stacked too, so that none counts twice. */
static double length_in_stack(Figure *figure, size_t position, const Summary *summary) {
    double length = result_of(figure, figure->values.items[position], summary).value;
    LIST_EACH (part, figure->values)
        if (whole_of(figure, *part) == (int)position)
            length -= fmax(0, result_of(figure, *part, summary).value);
    return length;
}

static const char *label_in_stack(const Figure *figure, size_t position) {
    const SummaryColumn *column = figure->values.items[position];
    LIST_EACH (part, figure->values)
        if (whole_of(figure, *part) == (int)position)
            return renamed(figure, column->name,
                           arena_printf(figure->arena, "rest of %s", column->label));
    return column_label(figure, column);
}

static void add_stack(Figure *figure, const GridCell *cell) {
    Chart *chart = figure->chart;
    const char *series = series_label(figure, cell->row);
    const char *label = tick_label(figure, figure->x, cell->summary);
    /* A bare number after "threads=1" would read as a number of threads. */
    if (*series && number_parse(label, &(double){0}))
        label = arena_printf(figure->arena, "%s, %s=%s", series,
                             renamed(figure, figure->x->name, figure->x->name), label);
    else if (*series)
        label = arena_printf(figure->arena, "%s: %s", series, label);
    double place = chart_add_category(chart, axis_of_places(figure), label);
    list_push(figure->arena, &figure->places, cell->summary);
    for (size_t i = 0; i < chart->series.count; i++) {
        double part = length_in_stack(figure, i, cell->summary);
        if (part > 0)
            chart_add_plain_point(chart, chart->series.items[i], place, part);
        else if (part < 0)
            strings_add_once(figure->arena, &figure->notices,
                             "it leaves out values below zero, which cannot be stacked");
    }
}

/* The colours are the values', so each stack is named by its series as well as its place. */
static void draw_stacks(Figure *figure) {
    const char *label = figure->request.x_label;
    figure->chart->stacked = true;
    axis_of_places(figure)->label = label ? label : column_label(figure, figure->x);
    set_values(figure, SCALE_LINEAR);
    for (size_t i = 0; i < figure->values.count; i++)
        chart_add_series(figure->chart, label_in_stack(figure, i), mark_of(figure), NULL);
    LIST_EACH (row, figure->grid.rows)
        LIST_EACH (cell, (*row)->cells)
            if (figure->places.count < figure->most_places)
                add_stack(figure, *cell);
    leave_out(figure, figure->grid.cells.count, figure->most_places, "bars");
}

/* Only one series fits in a heat map, so the fullest gets a grid of its own. */
static void choose_heat_map(Figure *figure) {
    const GridLine *shown = figure->grid.rows.items[0];
    LIST_EACH (row, figure->grid.rows)
        if ((*row)->cells.count >= shown->cells.count)
            shown = *row;
    if (figure->grid.rows.count > 1) {
        figure->chart->subtitle = series_label(figure, shown);
        strings_printf(figure->arena, &figure->notices,
                       "it shows only %s; a \"where\" chooses another", figure->chart->subtitle);
    }
    SummaryRefs cases = grid_cases_of_row(&figure->grid, shown);
    figure->grid =
        grid_of(figure->arena, &cases,
                (GridRequest){.rows = {&figure->row, 1, 1}, .columns = {&figure->x, 1, 1}});
    grid_sort_rows(&figure->grid);
    grid_sort_columns(&figure->grid);
}

static void draw_heat_map(Figure *figure) {
    const FigureRequest *request = &figure->request;
    const SummaryColumn *value = figure->values.items[0];
    Chart *chart = figure->chart;
    choose_heat_map(figure);
    set_places(figure);
    chart->y = axis_of_lines(figure, figure->row, &figure->grid.rows, request->y_label, false);
    chart->colour = axis_of_results(figure, value, false, request->value_label);
    chart->colour.scale = scale_of(request->value_scale, SCALE_TIGHT);
    Series *series = chart_add_series(chart, NULL, MARK_CELLS, NULL);
    LIST_EACH (cell, figure->grid.cells)
        chart_add_cell(chart, series, (double)(*cell)->column->index, (double)(*cell)->row->index,
                       result_of(figure, value, (*cell)->summary));
}

static void add_scaling_notes(Figure *figure) {
    bool shows_scaling = false;
    LIST_EACH (column, figure->values)
        shows_scaling |= (*column)->of_scaling;
    if (!shows_scaling)
        return;
    const char *measures = scaling_measures_note(figure->arena, &figure->cases);
    if (measures)
        list_push(figure->arena, &figure->remarks, measures);
    LIST_EACH (summary, figure->cases) {
        const char *note = scaling_note(figure->arena, *summary);
        if (note) {
            strings_add_once(figure->arena, &figure->remarks, note);
            strings_add_once(figure->arena, &figure->notices, note);
        }
    }
}

/* The picture stays clean for print, so what a reader should know goes under it in the page. */
static const char *caption_of(const Figure *figure) {
    Text caption = {0};
    text_add(&caption, figure->caption ? figure->caption : "");
    if (figure->request.kind != FIGURE_STACKED)
        text_add_item(&caption, " ",
                      figure->request.kind == FIGURE_HEAT_MAP
                          ? "A blank cell has no result."
                          : "Whiskers are 95% intervals, where wide enough to see.");
    LIST_EACH (remark, figure->remarks)
        text_add_item(&caption, " ", *remark);
    unsigned flags = flags_that_warn(figure->flags);
    if (flags)
        text_printf(&caption, "%sSome of its cases are flagged: %s.", caption.length ? " " : "",
                    flags_phrase(figure->arena, flags, ", "));
    return text_finish(&caption, figure->arena);
}

Chart *figure_draw(Figure *figure) {
    Arena *arena = figure->arena;
    const FigureRequest *request = &figure->request;
    Chart *chart = figure->chart = chart_new(arena, request->name, request->title);
    chart->subtitle = figure->subtitle;
    chart->style = request->style;
    chart->for_print = figure->for_print;
    if (!figure->cases.count)
        return chart;
    GridRequest keys = {figure->series, .rows_are_series = true};
    list_push(arena, &keys.columns, figure->x);
    if (figure->row)
        list_push(arena, &keys.columns, figure->row);
    figure->grid = grid_of(arena, &figure->cases, keys);
    grid_sort_columns(&figure->grid);
    if (figure->grid.chose_tunings)
        list_push(arena, &figure->remarks, "Each point is the best of its tunings.");
    if (request->kind == FIGURE_HEAT_MAP)
        draw_heat_map(figure);
    else if (request->kind == FIGURE_STACKED)
        draw_stacks(figure);
    else
        draw_lines_or_bars(figure);
    add_scaling_notes(figure);
    chart->caption = caption_of(figure);
    if (!figure->for_print)
        chart_note_left_out(chart, figure->left_out);
    return chart;
}
