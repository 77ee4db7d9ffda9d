#include "report/chart/chart.h"

#include "base/text.h"

const char CHART_GREY[] = "#777777";

/* These are Okabe and Ito's colours without their yellow, which is faint on white, and then Paul
 * Tol's muted ones. Black is first, for the baseline. */
static const char *const palette[MOST_SERIES] = {
    "#222222", "#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#332288",
    "#999933", "#882255", "#44AA99", "#DDCC77", "#117733", "#CC6677", "#AA4499", "#888888"};

static const double ALIKE_WITHIN = 0.01;

const char *chart_name(Arena *arena, const char *stem, size_t number) {
    return number > 1 ? arena_printf(arena, "%s-%zu", stem, number) : stem;
}

Chart *chart_new(Arena *arena, const char *name, const char *title) {
    Chart *chart = arena_new(arena, Chart);
    *chart = (Chart){.arena = arena, .name = name, .title = title, .caption = ""};
    return chart;
}

static bool colour_is_taken(const Chart *chart, const char *colour) {
    LIST_EACH (series, chart->series)
        if ((*series)->label && (*series)->mark != MARK_GUIDE &&
            string_equal((*series)->colour, colour))
            return true;
    return false;
}

/* Returns the first position in the palette, from `wanted` on, that the chart does not use yet. */
static size_t free_look(const Chart *chart, size_t wanted) {
    for (size_t step = 0; step < MOST_SERIES; step++)
        if (!colour_is_taken(chart, palette[(wanted + step) % MOST_SERIES]))
            return (wanted + step) % MOST_SERIES;
    return wanted % MOST_SERIES;
}

static Series *add_series(Chart *chart, const char *label, Mark mark, size_t look) {
    Series *series = arena_new(chart->arena, Series);
    *series = (Series){label, mark, palette[look], look, .dash = DASH_NONE};
    list_push(chart->arena, &chart->series, series);
    return series;
}

Series *chart_add_series(Chart *chart, const char *label, Mark mark, const char *colour) {
    Series *series = add_series(chart, label, mark, colour ? 0 : free_look(chart, 1));
    if (colour)
        series->colour = colour;
    return series;
}

Series *chart_add_variant(Chart *chart, const char *label, Mark mark, const Variant *variant) {
    Series *series = add_series(chart, label, mark, free_look(chart, variant->position));
    series->dash = variant_approach(variant) == APPROACH_FULL ? DASH_NONE : DASH_LONG;
    return series;
}

void chart_add_cell(Chart *chart, Series *series, double x, double y, Estimate value) {
    bool exists = isfinite(x) && isfinite(value.value);
    if (exists)
        list_push(chart->arena, &series->points,
                  (ChartPoint){x, value, y, .after_gap = series->in_gap && series->points.count});
    series->in_gap = !exists;
}

void chart_add_point(Chart *chart, Series *series, double x, Estimate y) {
    chart_add_cell(chart, series, x, 0, y);
}

void chart_add_plain_point(Chart *chart, Series *series, double x, double y) {
    chart_add_point(chart, series, x, (Estimate){y, NAN, NAN});
}

void chart_add_tick(Chart *chart, Ticks *ticks, double at, const char *label) {
    list_push(chart->arena, ticks, (Tick){at, label});
}

double chart_add_category(Chart *chart, ChartAxis *axis, const char *label) {
    double place = (double)axis->ticks.count;
    axis->scale = SCALE_CATEGORIES;
    chart_add_tick(chart, &axis->ticks, place, label);
    return place;
}

void chart_note_left_out(Chart *chart, size_t left_out) {
    const char *before = chart->subtitle ? chart->subtitle : "";
    if (left_out)
        chart->subtitle = arena_printf(chart->arena, "%s%s(%zu more not shown)", before,
                                       *before ? " " : "", left_out);
}

bool series_is_bars(const Series *series) {
    return series->mark == MARK_BARS || series->mark == MARK_ROWS;
}

const ChartAxis *series_value_axis(const Chart *chart, const Series *series) {
    if (series->mark == MARK_CELLS)
        return &chart->colour;
    return series->mark == MARK_ROWS ? &chart->x : &chart->y;
}

double chart_fraction(const ChartAxis *axis, double at) {
    return axis->log ? log(at / axis->min) / log(axis->max / axis->min)
                     : (at - axis->min) / (axis->max - axis->min);
}

static bool series_look_alike(const ChartAxis *axis, const Series *a, const Series *b) {
    if (a->points.count != b->points.count)
        return false;
    for (size_t i = 0; i < a->points.count; i++) {
        const ChartPoint *first = &a->points.items[i], *second = &b->points.items[i];
        double apart =
            chart_fraction(axis, first->value.value) - chart_fraction(axis, second->value.value);
        if (first->place != second->place || !(fabs(apart) < ALIKE_WITHIN))
            return false;
    }
    return true;
}

bool charts_look_alike(const Chart *a, const Chart *b) {
    bool alike = a->series.count == b->series.count;
    for (size_t i = 0; alike && i < a->series.count; i++)
        alike = series_look_alike(series_value_axis(a, a->series.items[i]), a->series.items[i],
                                  b->series.items[i]);
    return alike;
}
