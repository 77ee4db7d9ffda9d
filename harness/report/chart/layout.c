/* Ranges, scales and ticks. Left to gnuplot, one point is an empty range and labels collide. */
#include "report/characters.h"
#include "report/chart/chart.h"

enum { WIDE_RANGE = 20, PLOT_WIDTH = CHART_WIDTH - 130, LONGEST_TICK = 18, LONGEST_ROW_NAME = 32 };

typedef struct {
    double least, most;
    bool has_bars; /* which grow along this axis */
} Extent;

static void extend(Extent *extent, double value) {
    extent->least = fmin(extent->least, value);
    extent->most = fmax(extent->most, value);
}

static Extent extent_of(const Chart *chart, bool along_x) {
    Extent extent = {INFINITY, -INFINITY, false};
    LIST_EACH (series, chart->series) {
        Mark mark = (*series)->mark;
        extent.has_bars |= mark == (along_x ? MARK_ROWS : MARK_BARS);
        LIST_EACH (point, (*series)->points) {
            extend(&extent, along_x ? point->x : point->y);
            if (along_x == (mark == MARK_ROWS)) {
                extend(&extent, point->lo);
                extend(&extent, point->hi);
            }
        }
    }
    return extent;
}

static void convert_seconds(Chart *chart, ChartAxis *axis) {
    bool along_x = axis == &chart->x;
    double most = extent_of(chart, along_x).most;
    double factor = most >= 1 ? 1 : most >= 1e-3 ? 1e3 : 1e6;
    const char *unit = most >= 1 ? "s" : most >= 1e-3 ? "ms" : "\u00B5s";
    axis->label = arena_printf(chart->arena, "%s (%s)", axis->label, unit);
    LIST_EACH (series, chart->series) {
        LIST_EACH (point, (*series)->points) {
            *(along_x ? &point->x : &point->y) *= factor;
            point->lo *= factor;
            point->hi *= factor;
            point->from *= factor;
        }
    }
}

static void set_range(ChartAxis *axis, Extent extent) {
    bool wide = axis->scale != SCALE_LINEAR && extent.most > WIDE_RANGE * extent.least;
    axis->log =
        axis->scale != SCALE_CATEGORIES && extent.least > 0 && (axis->scale == SCALE_LOG || wide);
    if (axis->scale == SCALE_CATEGORIES) {
        axis->min = -0.6;
        axis->max = (double)axis->ticks.count - 0.4;
    } else if (axis->log) {
        double margin = fmax(pow(extent.most / extent.least, 0.06), 1.06);
        axis->min =
            extent.has_bars ? pow(10, floor(log10(extent.least / 1.5))) : extent.least / margin;
        axis->max = extent.most * margin;
    } else {
        double least = axis->scale == SCALE_TIGHT ? extent.least : fmin(extent.least, 0);
        double span = fmax(extent.most - least, 0.02 * fabs(least));
        double margin = span > 0 ? 0.06 * span : 1;
        axis->min = least == 0 && axis->scale != SCALE_TIGHT ? 0 : least - margin;
        axis->max = axis->max > 0 ? axis->max : extent.most + margin;
    }
}

static void add_number_tick(Chart *chart, ChartAxis *axis, double at) {
    if (at >= axis->min && at <= axis->max)
        chart_add_tick(chart, &axis->ticks, at, arena_printf(chart->arena, "%g", at));
}

static void add_round_ticks(Chart *chart, ChartAxis *axis) {
    if (axis->log && axis->max > 5 * axis->min) {
        bool few_decades = axis->max < 500 * axis->min;
        for (int power = (int)floor(log10(axis->min)); power <= (int)log10(axis->max); power++) {
            add_number_tick(chart, axis, pow(10, power));
            if (few_decades) {
                add_number_tick(chart, axis, 2 * pow(10, power));
                add_number_tick(chart, axis, 5 * pow(10, power));
            }
        }
        return;
    }
    double rough = (axis->max - axis->min) / 8, decade = pow(10, floor(log10(rough)));
    double step = decade * (rough <= 2 * decade ? 2 : rough <= 5 * decade ? 5 : 10);
    for (int i = 0; i <= 9; i++)
        add_number_tick(chart, axis, (floor(axis->min / step) + i) * step);
}

double chart_fraction(const ChartAxis *axis, double at) {
    return axis->log ? log(at / axis->min) / log(axis->max / axis->min)
                     : (at - axis->min) / (axis->max - axis->min);
}

static double room_for(const Tick *tick, bool side_by_side) {
    return side_by_side ? (double)(text_columns(tick->label) + 1) * CHART_CHARACTER
                        : 1.5 * CHART_FONT;
}

static bool collide(const ChartAxis *axis, const Tick *a, const Tick *b, double length,
                    bool side_by_side) {
    double distance = length * fabs(chart_fraction(axis, b->at) - chart_fraction(axis, a->at));
    return distance < (room_for(a, side_by_side) + room_for(b, side_by_side)) / 2;
}

/* Drops each tick that is off the axis or too near the one before; the last of the scale stays. */
static void thin_out(const ChartAxis *axis, Ticks *ticks, double length, bool side_by_side) {
    size_t kept = 0;
    for (size_t i = 0; i < ticks->count; i++) {
        const Tick *tick = &ticks->items[i], *last = &ticks->items[ticks->count - 1];
        if (tick->at < axis->min || tick->at > axis->max ||
            (kept && collide(axis, &ticks->items[kept - 1], tick, length, side_by_side)) ||
            (ticks == &axis->ticks && tick != last &&
             collide(axis, tick, last, length, side_by_side)))
            continue;
        ticks->items[kept++] = *tick;
    }
    ticks->count = kept;
}

/* Numbers between two labels can be guessed, but names and long sizes cannot. */
static bool needs_slant(const ChartAxis *axis) {
    for (size_t i = 1; i < axis->ticks.count; i++) {
        const Tick *tick = &axis->ticks.items[i];
        bool named = axis->scale == SCALE_CATEGORIES || text_columns(tick->label) > 7;
        if (named && collide(axis, tick - 1, tick, PLOT_WIDTH, true))
            return true;
    }
    return false;
}

static void lay_out(Chart *chart, ChartAxis *axis) {
    bool along_x = axis == &chart->x;
    if (axis->seconds)
        convert_seconds(chart, axis);
    set_range(axis, extent_of(chart, along_x));
    if (!axis->ticks.count)
        add_round_ticks(chart, axis);
    LIST_EACH (tick, axis->ticks)
        tick->label =
            text_shortened(chart->arena, tick->label, along_x ? LONGEST_TICK : LONGEST_ROW_NAME);
    if (along_x) {
        double width = chart->y.scale == SCALE_CATEGORIES ? PLOT_WIDTH * 0.55 : PLOT_WIDTH;
        axis->slanted = needs_slant(axis);
        thin_out(axis, &axis->ticks, width, !axis->slanted);
        thin_out(axis, &axis->opposite, width, true);
    } else {
        thin_out(axis, &axis->ticks, chart_plot_height(chart), false);
    }
}

void chart_finish(Chart *chart, Charts *charts) {
    size_t kept = 0;
    bool has_data = false;
    LIST_EACH (series, chart->series) {
        if ((*series)->points.count) {
            has_data |= (*series)->mark != MARK_GUIDE;
            chart->series.items[kept++] = *series;
        }
    }
    chart->series.count = kept;
    if (!has_data)
        return;
    lay_out(chart, &chart->x);
    lay_out(chart, &chart->y);
    list_push(chart->arena, charts, chart);
}
