/* The unit, range and round ticks of an axis. Left to gnuplot, one point is an empty range. */
#include "report/chart/chart.h"

#include "base/text.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

/* An axis turns logarithmic when its largest value is this many times its smallest. Bars need a
 * larger ratio, since they then have to become symbols, and colours a smaller one. */
enum { WIDE_RANGE = 20, WIDE_RANGE_OF_BARS = 50, WIDE_RANGE_OF_COLOURS = 8 };

typedef struct {
    double least, most;
    bool has_bars; /* which grow along this axis */
} Extent;

static void extend(Extent *extent, double value) {
    extent->least = fmin(extent->least, value);
    extent->most = fmax(extent->most, value);
}

static Extent extent_of(const Chart *chart, const ChartAxis *axis) {
    Extent extent = {INFINITY, -INFINITY, false};
    LIST_EACH (series, chart->series) {
        bool of_values = series_value_axis(chart, *series) == axis;
        extent.has_bars |= of_values && series_is_bars(*series);
        LIST_EACH (point, (*series)->points) {
            extend(&extent, of_values ? point->value.value : point->place);
            if (of_values && axis != &chart->colour) {
                extend(&extent, point->value.lo);
                extend(&extent, point->value.hi);
            }
        }
    }
    return extent;
}

/* Settles the unit that the axis is shown in, and has its label name that. Returns what turns the
 * values into it. */
static double settle_unit(const Chart *chart, ChartAxis *axis) {
    double factor = 1;
    if (axis->label_is_final) {
        axis->drawn_in = unit_in_label(chart->arena, axis->label, axis->unit);
        return axis->drawn_in.factor;
    }
    double most = extent_of(chart, axis).most;
    const char *unit = !string_equal(axis->unit, "s") || most >= 1 ? axis->unit
                       : most >= 1e-3                              ? "ms"
                                                                   : "\u00B5s";
    axis->label = arena_printf(chart->arena, "%s (%s)", axis->label, unit);
    unit_convert(axis->unit, unit, &factor);
    return factor;
}

static void convert_values(Chart *chart, ChartAxis *axis) {
    double factor = settle_unit(chart, axis);
    if (!axis->label_is_final) {
        axis->range.least *= factor;
        axis->range.most *= factor;
    }
    LIST_EACH (series, chart->series) {
        LIST_EACH (point, (*series)->points) {
            if (series_value_axis(chart, *series) == axis) {
                point->value = estimate_scaled(point->value, factor);
                point->base *= factor;
            } else {
                point->place *= factor;
            }
        }
    }
}

static bool wants_log(const Chart *chart, const ChartAxis *axis, Extent extent) {
    if (axis->scale == SCALE_CATEGORIES || axis->scale == SCALE_LINEAR || !(extent.least > 0) ||
        (extent.has_bars && chart->stacked))
        return false;
    double wide = axis->wide_range         ? axis->wide_range
                  : axis == &chart->colour ? WIDE_RANGE_OF_COLOURS
                  : extent.has_bars        ? WIDE_RANGE_OF_BARS
                                           : WIDE_RANGE;
    return axis->scale == SCALE_LOG || extent.most > wide * extent.least;
}

/* A given end takes the place of the data's, and takes the other with it if it lies beyond that. */
static Extent within_range(Extent extent, FigureRange range) {
    if (range.has_least)
        extent = (Extent){range.least, fmax(extent.most, range.least), extent.has_bars};
    if (range.has_most)
        extent = (Extent){fmin(extent.least, range.most), range.most, extent.has_bars};
    return extent;
}

static void set_range(const Chart *chart, ChartAxis *axis, Extent extent) {
    axis->log = wants_log(chart, axis, extent);
    if (axis->scale == SCALE_CATEGORIES) {
        axis->min = -0.5;
        axis->max = (double)axis->ticks.count - 0.5;
    } else if (axis == &chart->colour && extent.most - extent.least > 1e-3 * fabs(extent.most)) {
        axis->min = extent.least;
        axis->max = extent.most;
    } else if (axis->log) {
        double margin = fmax(pow(extent.most / extent.least, 0.06), 1.06);
        axis->min = fmax(extent.least / margin, DBL_TRUE_MIN);
        axis->max = fmin(extent.most * margin, DBL_MAX);
    } else {
        bool tight = axis->scale == SCALE_TIGHT && !extent.has_bars;
        double least = tight ? extent.least : fmin(extent.least, 0);
        double most = tight ? extent.most : fmax(extent.most, 0);
        double span = fmax(most - least, 0.02 * fabs(least));
        double margin = span > 0 ? 0.06 * span : 1;
        bool from_zero = least == 0 && !tight && !(axis->range.has_most && most == 0);
        axis->min = from_zero ? 0 : least - margin;
        axis->max = most + margin;
    }
    axis->min = axis->range.has_least ? axis->range.least : axis->min;
    axis->max = axis->range.has_most ? axis->range.most : axis->max;
}

/* printf's "2e+06" is not fit for a paper, so it becomes "2×10⁶". */
static const char *number_label(Arena *arena, double number) {
    static const char *const raised[] = {"\u2070", "\u00B9", "\u00B2", "\u00B3", "\u2074",
                                         "\u2075", "\u2076", "\u2077", "\u2078", "\u2079"};
    double size = fabs(number);
    if (size == 0 || (size > 0.99e-4 && size < 1e6))
        return arena_printf(arena, "%.8g", number);
    int power = (int)floor(log10(size) + 1e-9);
    const char *factor = arena_printf(arena, "%.6g\u00D7", number / pow(10, power));
    Text label = {0};
    text_printf(&label, "%s10%s", string_equal(factor, "1\u00D7") ? "" : factor,
                power < 0 ? "\u207B" : "");
    for (const char *digit = arena_printf(arena, "%d", abs(power)); *digit; digit++)
        text_add(&label, raised[*digit - '0']);
    return text_finish(&label, arena);
}

static void add_number_tick(Chart *chart, ChartAxis *axis, double at) {
    if (at >= axis->min && at <= axis->max)
        chart_add_tick(chart, &axis->ticks, at, number_label(chart->arena, at));
}

static void add_log_ticks(Chart *chart, ChartAxis *axis, int wanted) {
    double decades = log10(fmin(axis->max / axis->min, DBL_MAX));
    int step = (int)ceil(decades / (wanted + 1));
    for (int power = (int)floor(log10(axis->min)); power <= (int)log10(axis->max); power++) {
        if (power % step == 0)
            add_number_tick(chart, axis, pow(10, power));
        if (3 * decades <= wanted + 1 || decades < 1.3) {
            add_number_tick(chart, axis, 2 * pow(10, power));
            add_number_tick(chart, axis, 5 * pow(10, power));
        } else if (decades < 2) {
            add_number_tick(chart, axis, 3 * pow(10, power));
        }
    }
}

static void add_linear_ticks(Chart *chart, ChartAxis *axis, int wanted) {
    double rough = (axis->max - axis->min) / wanted, decade = pow(10, floor(log10(rough)));
    double step = decade * (rough <= 1.1 * decade   ? 1
                            : rough <= 2.5 * decade ? 2
                            : rough <= 6 * decade   ? 5
                                                    : 10);
    for (int i = 0; i <= 2 * wanted; i++)
        add_number_tick(chart, axis, (floor(axis->min / step) + i) * step);
}

void scale_fit(Chart *chart, ChartAxis *axis, int ticks) {
    if (axis->unit)
        convert_values(chart, axis);
    set_range(chart, axis, within_range(extent_of(chart, axis), axis->range));
    if (!axis->ticks.count)
        (axis->log && axis->max > 5 * axis->min ? add_log_ticks : add_linear_ticks)(chart, axis,
                                                                                    ticks);
}
