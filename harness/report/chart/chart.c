#include "report/chart/chart.h"

const char CHART_GREY[] = "#777777";

/* Okabe and Ito's palette without its yellow, which is faint on white, then Paul Tol's muted one.
 */
const char *variant_colour(const Variant *variant) {
    static const char *const colours[MOST_SERIES] = {
        "#222222", "#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#332288",
        "#999933", "#882255", "#44AA99", "#DDCC77", "#117733", "#CC6677", "#AA4499", "#888888"};
    return colours[variant->position % MOST_SERIES];
}

Chart *chart_new(Arena *arena, const char *name, const char *title) {
    Chart *chart = arena_new(arena, Chart);
    *chart = (Chart){.arena = arena, .name = name, .title = title};
    return chart;
}

Series *chart_add_series(Chart *chart, const char *label, Mark mark, const char *colour) {
    Series *series = arena_new(chart->arena, Series);
    *series = (Series){.label = label, .mark = mark, .colour = colour, .dash = DASH_NONE};
    list_push(chart->arena, &chart->series, series);
    return series;
}

Series *chart_add_variant(Chart *chart, const char *label, Mark mark, const Variant *variant) {
    Series *series = chart_add_series(chart, label, mark, variant_colour(variant));
    series->symbol = variant->position;
    series->dash = variant->skips_work ? DASH_LONG : DASH_NONE;
    return series;
}

void chart_add_point(Chart *chart, Series *series, double x, Estimate y) {
    if (isfinite(x) && isfinite(y.value))
        list_push(chart->arena, &series->points, (ChartPoint){x, y.value, y.lo, y.hi, NAN});
}

void chart_add_plain_point(Chart *chart, Series *series, double x, double y) {
    chart_add_point(chart, series, x, (Estimate){y, NAN, NAN});
}

void chart_add_row(Chart *chart, Series *series, double y, double from, Estimate x) {
    if (isfinite(x.value))
        list_push(chart->arena, &series->points, (ChartPoint){x.value, y, x.lo, x.hi, from});
}

void chart_add_tick(Chart *chart, Ticks *ticks, double at, const char *label) {
    list_push(chart->arena, ticks, (Tick){at, label});
}

int chart_plot_height(const Chart *chart) {
    return chart->y.scale == SCALE_CATEGORIES ? 28 * (int)chart->y.ticks.count + 16 : 290;
}
