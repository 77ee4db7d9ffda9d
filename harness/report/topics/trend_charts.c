#include "report/topics/trend_charts.h"

#include "analysis/trend.h"
#include "report/chart/labels.h"
#include "report/digits.h"
#include "report/names.h"

enum { MOST_OTHER_AXES = 2, MOST_BAR_GROUPS = 8, FEW_POINTS = 20, MOST_POINTS = 200 };

typedef struct {
    Arena *arena;
    Charts *charts;
    const Sweep *sweep;
    Slice slice;
    MetricId measure;
    LIST(const Variant *) variants; /* those shown */
    size_t left_out;
} View;

static const Summary *best_case(const View *view, size_t problem, const Variant *variant) {
    return variant_fastest(problem_variant(view->slice.problems.items[problem], variant),
                           view->measure);
}

static View view_of(Arena *arena, Charts *charts, const Sweep *sweep, const Slice *slice,
                    MetricId measure) {
    View view = {arena, charts, sweep, *slice, .measure = measure};
    LIST_EACH (variant, sweep->variants) {
        bool has_data = false;
        for (size_t i = 0; i < slice->problems.count && !has_data; i++)
            has_data = best_case(&view, i, *variant) != NULL;
        if (has_data && view.variants.count < MOST_SERIES)
            list_push(arena, &view.variants, *variant);
        else
            view.left_out += has_data;
    }
    return view;
}

/* At most `most` problems, evenly spread, with the first and the last. */
static Slice thinned(Arena *arena, const Slice *slice, size_t most) {
    Slice few = {.axis = slice->axis};
    size_t count = slice->problems.count;
    for (size_t i = 0; count > most && i < most; i++)
        list_push(arena, &few.problems, slice->problems.items[i * (count - 1) / (most - 1)]);
    return count > most ? few : *slice;
}

static const char *value_label(Arena *arena, const Axis *axis, const AxisValue *value) {
    if (axis->square && value->x == value->y)
        return arena_printf(arena, "%d\u00B2", value->x);
    return value->text;
}

static double number_at(const Slice *slice, size_t index) {
    return slice->problems.items[index]->problem->values[slice->axis]->number;
}

/* Not words, zeros, or a few values of which two all but coincide, as 1023 and 1024 do. */
static bool suits_log_scale(const Slice *slice) {
    size_t count = slice->problems.count;
    double span = log(number_at(slice, count - 1) / number_at(slice, 0));
    double least_step = count > FEW_POINTS ? 0 : fmax(span, 1) / 100;
    for (size_t i = 1; i < count; i++)
        if (!(number_at(slice, i - 1) > 0 &&
              log(number_at(slice, i) / number_at(slice, i - 1)) > least_step))
            return false;
    return true;
}

static void set_problem_axis(Chart *chart, const View *view, bool as_categories) {
    const Axis *axis = &view->sweep->axes.items[view->slice.axis];
    as_categories = as_categories || !suits_log_scale(&view->slice);
    chart->x.label = axis_label(axis);
    chart->x.scale = as_categories ? SCALE_CATEGORIES : SCALE_LOG;

    for (size_t i = 0; i < view->slice.problems.count; i++) {
        const AxisValue *value = view->slice.problems.items[i]->problem->values[view->slice.axis];
        chart_add_tick(chart, &chart->x.ticks, as_categories ? (double)i : value->number,
                       value_label(view->arena, axis, value));
    }
}

static Chart *begin_chart(const View *view, const char *name, const char *what) {
    bool several = view->slice.problems.count > 1;
    const char *by = several ? view->sweep->axes.items[view->slice.axis].name : "variant";
    Chart *chart = chart_new(view->arena, name, arena_printf(view->arena, "%s by %s", what, by));
    chart->subtitle =
        chart_problem_label(view->arena, view->sweep, view->slice.problems.items[0]->problem,
                            several ? view->slice.axis : -1);
    chart->caption =
        "Each variant at its best tuning. Whiskers are 95% intervals, where wide enough to see.";
    chart_note_left_out(chart, view->left_out);
    return chart;
}

static Estimate figure_of(const View *view, size_t problem, const Variant *variant, bool speedup) {
    const Summary *best = best_case(view, problem, variant);
    if (!best)
        return NO_ESTIMATE;
    return speedup ? best->speedup[view->measure] : best->values[view->measure].median;
}

/* One problem has no trend: a bar for each variant. */
static void add_rows(Chart *chart, const View *view, bool speedup) {
    chart->y.scale = SCALE_CATEGORIES;
    LIST_EACH (variant, view->variants) {
        Estimate figure = figure_of(view, 0, *variant, speedup);
        if (!estimate_exists(figure))
            continue;
        double y = (double)chart->y.ticks.count;
        Series *series = chart_add_variant(chart, NULL, MARK_ROWS, *variant);
        series->thickness = 0.65;
        chart_add_row(chart, series, y, NAN, figure);
        chart_add_tick(chart, &chart->y.ticks, y, chart_variant_label(view->arena, *variant));
        chart_add_tick(
            chart, &chart->y.opposite, y,
            speedup ? arena_printf(view->arena, "%s\u00D7", figure_ratio(figure).value)
                    : arena_string(
                          view->arena,
                          figure_quantity(figure, view->sweep->metrics.items[view->measure].unit)
                              .value));
    }
}

/* Problems grown from different sizes lie mixed along the axis, and a line would zigzag. */
static Mark mark_of(const View *view) {
    const Sweep *sweep = view->sweep;
    bool mixed = sweep->weak && view->slice.axis == sweep->grown_axis &&
                 sweep->axes.items[sweep->grown_axis].given.count > 1;
    return mixed ? MARK_POINTS : MARK_LINE;
}

static void add_lines(Chart *chart, const View *view, bool speedup) {
    bool any_exponent = false;
    set_problem_axis(chart, view, false);
    LIST_EACH (variant, view->variants) {
        const char *label = chart_variant_label(view->arena, *variant);
        double exponent = slice_growth(&view->slice, *variant, view->measure).parameter;
        if (!speedup && !isnan(exponent)) {
            label = arena_printf(view->arena, "%s, k = %s", (*variant)->name,
                                 exponent_text(exponent).string);
            any_exponent = true;
        }
        Series *series = chart_add_variant(chart, label, mark_of(view), *variant);
        for (size_t i = 0; i < view->slice.problems.count; i++)
            chart_add_point(chart, series, chart->x.ticks.items[i].at,
                            figure_of(view, i, *variant, speedup));
    }
    if (any_exponent)
        chart->caption = arena_printf(view->arena, "%s k is the fitted exponent.", chart->caption);
}

static void add_speedup(const View *view, const char *name) {
    const Variant *baseline = view->sweep->baseline;
    Chart *chart = begin_chart(
        view, name,
        capitalised(view->arena, arena_printf(view->arena, "%s speedup",
                                              measure_name(view->sweep, view->measure))));
    bool several = view->slice.problems.count > 1;
    (several ? &chart->y : &chart->x)->label =
        arena_printf(view->arena, "Speedup over %s (\u00D7)", baseline ? baseline->name : "");
    (several ? add_lines : add_rows)(chart, view, true);
    chart_finish(chart, view->charts);
}

static void add_time(const View *view, const char *name) {
    Chart *chart =
        begin_chart(view, name, chart_measure_label(view->arena, view->sweep, view->measure));
    bool several = view->slice.problems.count > 1;
    ChartAxis *time = several ? &chart->y : &chart->x;
    *time = chart_measure_axis(view->arena, view->sweep, view->measure);
    (several ? add_lines : add_rows)(chart, view, false);
    if (chart->x.scale == SCALE_LOG)
        time->scale = SCALE_LOG;
    chart_finish(chart, view->charts);
}

static void add_bars(View view) {
    view.slice = thinned(view.arena, &view.slice, MOST_BAR_GROUPS);
    Chart *chart =
        begin_chart(&view, "time-bars", chart_measure_label(view.arena, view.sweep, view.measure));
    chart->y = chart_measure_axis(view.arena, view.sweep, view.measure);
    set_problem_axis(chart, &view, true);
    double width = 0.8 / (double)view.variants.count;
    for (size_t v = 0; v < view.variants.count; v++) {
        const Variant *variant = view.variants.items[v];
        Series *series =
            chart_add_variant(chart, chart_variant_label(view.arena, variant), MARK_BARS, variant);
        series->thickness = 0.9 * width;
        for (size_t i = 0; i < view.slice.problems.count; i++)
            chart_add_point(chart, series, (double)i - 0.4 + ((double)v + 0.5) * width,
                            figure_of(&view, i, variant, false));
    }
    chart_finish(chart, view.charts);
}

static void add_other_axes(Arena *arena, Charts *charts, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    int added = 0;
    for (int i = 0; i < (int)sweep->axes.count && added < MOST_OTHER_AXES; i++) {
        const Axis *axis = &sweep->axes.items[i];
        if (axis->tuning || axis->values.count < 2 || i == main_axis(sweep))
            continue;
        Slices slices = slices_along(arena, analysis, i);
        const Slice *slice = headline_slice(sweep, &slices);
        if (!slice || slice->problems.count < 2)
            continue;
        Slice shown = thinned(arena, slice, MOST_POINTS);
        View view = view_of(arena, charts, sweep, &shown, analysis->measure);
        added++;
        add_time(&view, !axis->declared ? arena_printf(arena, "time-axis-%d", added)
                                        : arena_printf(arena, "time-%s", axis->name));
    }
}

typedef void ChartMaker(const View *view, const char *name);

/* The chart of the measure that ranks the cases comes first, and has the plain name. Returns its
 * view, which has no problems if there is no good result. */
static View add_for_each_measure(Arena *arena, Charts *charts, const Analysis *analysis,
                                 ChartMaker *add, const char *name) {
    const Sweep *sweep = analysis->sweep;
    Slices slices = slices_along(arena, analysis, main_axis(sweep));
    const Slice *headline = headline_slice(sweep, &slices);
    if (!headline)
        return (View){0};
    Slice slice = thinned(arena, headline, MOST_POINTS);
    View first = view_of(arena, charts, sweep, &slice, analysis->measure);
    add(&first, name);
    LIST_EACH (measure, sweep->measures) {
        if (*measure == analysis->measure)
            continue;
        View view = view_of(arena, charts, sweep, &slice, *measure);
        add(&view, arena_printf(arena, "%s-%s", name, sweep->metrics.items[*measure].stem));
    }
    return first;
}

void trend_charts_of_speedups(Arena *arena, Charts *charts, const Analysis *analysis) {
    add_for_each_measure(arena, charts, analysis, add_speedup, "speedup");
}

void trend_charts_of_values(Arena *arena, Charts *charts, const Analysis *analysis) {
    View first = add_for_each_measure(arena, charts, analysis, add_time, "time");
    if (first.slice.problems.count > 1)
        add_bars(first);
    add_other_axes(arena, charts, analysis);
}
