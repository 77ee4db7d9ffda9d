/* The lines of perfect scaling in a figure. Each is y = factor * x^power, where x counts workers.
 * Series that have the same line share it. */
#include "analysis/scaling.h"
#include "cases/cases.h"
#include "report/chart/figure.h"

typedef struct {
    double factor, power;
    double from; /* the least x */
} Ideal;

static bool is_standard(const SummaryColumn *column, const char *name) {
    return column->kind != COLUMN_QUANTITY && string_equal(column->name, name);
}

static bool has_ideal(const SummaryColumn *column) {
    if (column->kind == COLUMN_QUANTITY)
        return string_equal(column->unit, "s") || !column->lower_is_better;
    return summary_column_is_speedup(column) || is_standard(column, "scaling_speedup") ||
           is_standard(column, "efficiency");
}

bool figure_counts_workers(const Figure *figure) {
    const SummaryColumn *x = figure->x;
    int axis = figure->sweep->scaling.axis;
    return column_is_axis(x, axis) ||
           (x->kind == COLUMN_AXIS && set_has(axes_behind(figure->sweep, axis), x->subject));
}

const char *figure_ideal_obstacle(const Figure *figure) {
    if (figure->request.kind != FIGURE_LINES)
        return "only lines have an ideal";
    if (!figure_counts_workers(figure))
        return "an ideal needs an \"x\" that counts workers: threads, or the axis that "
               "\"scaling_axis\" names";
    LIST_EACH (column, figure->values)
        if (!has_ideal(*column))
            return "only a speedup, efficiency, a time or a rate has an ideal";
    return NULL;
}

/* A ratio's ideal is the factor by which the case has more workers than what it is held against.
 * A time or a rate has the ideal that passes through the first point of its series. */
static double ideal_at(const Figure *figure, const SummaryColumn *column, const Summary *first,
                       const Summary *point) {
    const Sweep *sweep = figure->sweep;
    if (is_standard(column, "efficiency"))
        return 100;
    if (is_standard(column, "scaling_speedup"))
        return point->own_speedup.value / point->efficiency.value;
    double workers = scaling_count(sweep, point);
    if (summary_column_is_speedup(column)) {
        /* A baseline without the scaling axis is one worker. */
        double of_baseline = point->baseline ? scaling_count(sweep, point->baseline) : NAN;
        return workers / (isnan(of_baseline) ? 1 : of_baseline);
    }
    double y = summary_column_value(figure->arena, column, first).number.value;
    double growth = workers / scaling_count(sweep, first);
    if (column_is_median(column))
        growth /= scaling_uncounted_work(point, first, column->subject);
    else if (column->lower_is_better)
        growth /= scaling_work_ratio(sweep, point->sweep_case, first->sweep_case);
    return column->lower_is_better ? y / growth : y * growth;
}

/* The power is -1, 0 or 1, but for the rounding of grown sizes. */
static Ideal ideal_of(const Figure *figure, const SummaryColumn *column, const GridLine *row) {
    const Summary *first = row->cells.items[0]->summary;
    const Summary *last = row->cells.items[row->cells.count - 1]->summary;
    double x = summary_column_value(figure->arena, figure->x, first).number.value;
    double to = summary_column_value(figure->arena, figure->x, last).number.value;
    double y = ideal_at(figure, column, first, first);
    bool is_level = is_standard(column, "efficiency") ||
                    (summary_column_is_speedup(column) &&
                     axes_matched_in_baseline(figure->sweep) & figure->sweep->baseline->axes &
                         axes_behind(figure->sweep, (int)figure->x->subject));
    double power = first == last
                       ? !is_level
                       : round(log(ideal_at(figure, column, first, last) / y) / log(to / x));
    return (Ideal){y / pow(x, power), power, x};
}

typedef LIST(Ideal) Ideals;

static void add_once(Arena *arena, Ideals *ideals, Ideal ideal) {
    LIST_EACH (other, *ideals) {
        if (other->power == ideal.power && fabs(other->factor / ideal.factor - 1) < 1e-6) {
            other->from = fmin(other->from, ideal.from);
            return;
        }
    }
    if (ideal.factor > 0 && ideal.from > 0 && !isnan(ideal.power))
        list_push(arena, ideals, ideal);
}

void figure_draw_ideals(Figure *figure, const char *label) {
    Chart *chart = figure->chart;
    Ideals ideals = {0};
    for (size_t i = 0; i < chart->series.count; i++) {
        const GridLine *row = figure->grid.rows.items[i / figure->values.count];
        const SummaryColumn *column = figure->values.items[i % figure->values.count];
        /* A time or a rate that has one point has nothing to hold against an ideal. */
        if (column->kind != COLUMN_QUANTITY || row->cells.count > 1)
            add_once(figure->arena, &ideals, ideal_of(figure, column, row));
    }
    double to = chart->x.ticks.items[chart->x.ticks.count - 1].at;
    LIST_EACH (ideal, ideals) {
        Series *series = chart_add_series(chart, ideal == ideals.items && *label ? label : NULL,
                                          MARK_GUIDE, CHART_GREY);
        series->dash = DASH_LONG;
        int steps = ideal->power == 0 ? 1 : GUIDE_STEPS;
        for (int step = 0; step <= steps; step++) {
            double x = ideal->from * pow(to / ideal->from, (double)step / steps);
            chart_add_plain_point(chart, series, x, ideal->factor * pow(x, ideal->power));
        }
    }
}
