#include "report/topics/scaling/charts.h"

#include "analysis/scaling.h"
#include "analysis/trend.h"
#include "report/chart/labels.h"
#include "report/names.h"

enum { MOST_CURVES = 6, GUIDE_STEPS = 24, WIDEST_LINEAR_RANGE = 20 };

typedef struct {
    const Sweep *sweep;
    CurveRefs curves;
    uint32_t label_axes; /* those that tell the curves apart */
    size_t left_out;
} View;

static double count_at(const View *view, const Curve *curve, size_t point) {
    return scaling_count(view->sweep, curve->points.items[point]);
}

static int by_value(const void *a, const void *b) {
    double left = ((const Tick *)a)->at, right = ((const Tick *)b)->at;
    return (left > right) - (left < right);
}

static void mark_cores(Chart *chart, const Machine *machine, double most) {
    if (machine->cores > 0)
        chart_add_tick(chart, &chart->x.opposite, machine->cores,
                       arena_printf(chart->arena, "%d core%s", machine->cores,
                                    plural((size_t)machine->cores)));
    if (machine->cpus > machine->cores && machine->cpus < most)
        chart_add_tick(chart, &chart->x.opposite, machine->cpus,
                       arena_printf(chart->arena, "%d CPUs", machine->cpus));
    if (machine->cores > most)
        chart->caption = arena_printf(chart->arena, "%s The machine has %d physical cores.",
                                      chart->caption, machine->cores);
}

/* Returns the least and the most on the axis. */
static FitPoint set_count_axis(Chart *chart, const View *view) {
    Ticks *ticks = &chart->x.ticks;
    LIST_EACH (curve, view->curves)
        for (size_t i = 0; i < (*curve)->points.count; i++)
            chart_add_tick(chart, ticks, count_at(view, *curve, i),
                           arena_printf(chart->arena, "%g", count_at(view, *curve, i)));
    qsort(ticks->items, ticks->count, sizeof *ticks->items, by_value);
    double least = ticks->items[0].at, most = ticks->items[ticks->count - 1].at;
    chart->x.label = axis_label(&view->sweep->axes.items[view->sweep->scaling_axis]);
    chart->x.scale = most > WIDEST_LINEAR_RANGE * least ? SCALE_LOG : SCALE_TIGHT;
    mark_cores(chart, view->curves.items[0]->points.items[0]->result->machine, most);
    return (FitPoint){least, most};
}

static Series *add_curve(Chart *chart, const View *view, size_t index) {
    const Case *start = curve_start(view->curves.items[index]);
    Series *series =
        chart_add_variant(chart, case_name(chart->arena, view->sweep, start, view->label_axes),
                          MARK_LINE, start->variant);
    size_t earlier = 0;
    for (size_t i = 0; i < index; i++)
        earlier += curve_start(view->curves.items[i])->variant == start->variant;
    series->symbol += earlier;
    if (earlier)
        series->dash = (Dash)(DASH_NONE + (series->dash - DASH_NONE + earlier) % DASH_MIXED);
    if (view->label_axes & axes_of_problem(view->sweep))
        series->label = values_name(chart->arena, view->sweep, start->values, view->label_axes);
    return series;
}

static void add_fit(Chart *chart, const View *view, const Curve *curve, bool in_key) {
    double most = count_at(view, curve, curve->points.count - 1);
    const char *law = view->sweep->weak ? "Gustafson fit" : "Amdahl fit";
    Series *series =
        chart_add_variant(chart, in_key ? law : NULL, MARK_GUIDE, curve_start(curve)->variant);
    series->dash = DASH_DOTTED;
    for (int step = 0; step <= GUIDE_STEPS; step++) {
        double count = pow(most, (double)step / GUIDE_STEPS);
        chart_add_plain_point(
            chart, series, count,
            (view->sweep->weak ? gustafson_speedup : amdahl_speedup)(curve->fit.parameter, count));
    }
}

static const char *measure_of_curves(Arena *arena, const View *view) {
    Strings phrases = {0};
    LIST_EACH (curve, view->curves)
        strings_add_once(arena, &phrases, measure_phrase(arena, view->sweep, (*curve)->measure));
    Text text = {0};
    LIST_EACH (phrase, phrases)
        text_printf(&text, "%s%s", text.length ? " or " : "", *phrase);
    return text_finish(&text, arena);
}

static Chart *begin_chart(Arena *arena, const View *view, const char *name, const char *what) {
    const Case *start = curve_start(view->curves.items[0]);
    bool one_variant = view->label_axes & axes_of_problem(view->sweep);
    Chart *chart =
        chart_new(arena, name,
                  arena_printf(arena, "%s scaling: %s on %s", view->sweep->weak ? "Weak" : "Strong",
                               what, measure_of_curves(arena, view)));
    const char *problem = chart_problem_label(arena, view->sweep, start->problem, -1);
    chart->subtitle = one_variant                     ? start->variant->name
                      : view->sweep->weak && *problem ? arena_printf(arena, "from %s", problem)
                                                      : problem;
    chart->caption = "Each line is against its own first point. Whiskers are 95% intervals, where "
                     "wide enough to see.";
    chart_note_left_out(chart, view->left_out);
    return chart;
}

static Series *add_ideal(Chart *chart) {
    Series *ideal = chart_add_series(chart, "ideal", MARK_GUIDE, CHART_GREY);
    ideal->dash = DASH_LONG;
    return ideal;
}

static void add_speedup(Arena *arena, Charts *charts, const View *view, const char *name) {
    bool weak = view->sweep->weak, fits = !(view->label_axes & axes_of_problem(view->sweep));
    Chart *chart = begin_chart(arena, view, name, weak ? "scaled speedup" : "speedup");
    FitPoint range = set_count_axis(chart, view);
    chart->y.label = weak ? "Scaled speedup (\u00D7)" : "Speedup (\u00D7)";
    chart->y.scale = chart->x.scale == SCALE_LOG ? SCALE_LOG : SCALE_LINEAR;
    for (size_t i = 0; i < view->curves.count; i++) {
        Series *series = add_curve(chart, view, i);
        LIST_EACH (point, view->curves.items[i]->points)
            chart_add_point(chart, series, scaling_count(view->sweep, *point),
                            (*point)->own_speedup);
    }
    Series *ideal = add_ideal(chart);
    chart_add_plain_point(chart, ideal, range.x, 1);
    chart_add_plain_point(chart, ideal, range.y, range.y / range.x);
    size_t fitted = 0;
    LIST_EACH (curve, view->curves)
        if (fits && !isnan((*curve)->fit.parameter))
            add_fit(chart, view, *curve, fitted++ == 0);
    if (fitted)
        chart->caption = arena_printf(arena, "%s Fits are dotted and ignore oversubscribed points.",
                                      chart->caption);
    chart_finish(chart, charts);
}

static void add_efficiency(Arena *arena, Charts *charts, const View *view) {
    Chart *chart = begin_chart(arena, view, "efficiency", "efficiency");
    FitPoint range = set_count_axis(chart, view);
    chart->y = (ChartAxis){.label = "Efficiency (%)", .scale = SCALE_LINEAR};
    for (size_t i = 0; i < view->curves.count; i++) {
        Series *series = add_curve(chart, view, i);
        LIST_EACH (point, view->curves.items[i]->points)
            chart_add_point(chart, series, scaling_count(view->sweep, *point),
                            estimate_scaled((*point)->efficiency, 100));
    }
    Series *ideal = add_ideal(chart);
    chart_add_plain_point(chart, ideal, range.x, 100);
    chart_add_plain_point(chart, ideal, range.y, 100);
    chart_finish(chart, charts);
}

/* Every curve on the problem if they are few, else each variant's fastest. */
static View view_of_problem(Arena *arena, const Analysis *analysis, const Problem *problem) {
    const Sweep *sweep = analysis->sweep;
    View view = {.sweep = sweep,
                 .label_axes =
                     axes_of_tuning(sweep) & axes_that_vary(sweep) & ~(1u << sweep->scaling_axis)};
    LIST_EACH (curve, analysis->curves)
        if (curve_start(curve)->problem == problem)
            list_push(arena, &view.curves, curve);
    size_t all = view.curves.count;
    if (all > MOST_CURVES)
        view.curves = curves_leading(arena, analysis, problem);
    if (view.curves.count > MOST_SERIES)
        view.curves.count = MOST_SERIES;
    view.left_out = all - view.curves.count;
    return view;
}

/* The curves that are tuned as `model` is, on every problem, or on as many as fit. */
static View view_of_variant(Arena *arena, const Analysis *analysis, const Case *model) {
    const Sweep *sweep = analysis->sweep;
    uint32_t tuning = axes_of_tuning(sweep) & ~(1u << sweep->scaling_axis);
    View view = {.sweep = sweep, .label_axes = axes_of_problem(sweep) & axes_that_vary(sweep)};
    LIST_EACH (curve, analysis->curves)
        if (curve_start(curve)->variant == model->variant &&
            values_key(0, sweep, curve_start(curve)->values, tuning) ==
                values_key(0, sweep, model->values, tuning))
            list_push(arena, &view.curves, curve);
    if (view.curves.count > MOST_CURVES) {
        for (size_t i = 0; i < MOST_CURVES; i++)
            view.curves.items[i] =
                view.curves.items[i * (view.curves.count - 1) / (MOST_CURVES - 1)];
        view.left_out = view.curves.count - MOST_CURVES;
        view.curves.count = MOST_CURVES;
    }
    return view;
}

/* Among the variants that skip no work. */
static const Curve *fastest_full_curve(Arena *arena, const Analysis *analysis,
                                       const Problem *problem) {
    CurveRefs leading = curves_leading(arena, analysis, problem);
    const Curve *fastest = NULL;
    LIST_EACH (curve, leading)
        if (!curve_start(*curve)->variant->skips_work &&
            (!fastest || curve_is_faster(*curve, fastest)))
            fastest = *curve;
    return fastest;
}

void charts_add_scaling(Arena *arena, Charts *charts, const Analysis *analysis) {
    const Problem *problem = scaling_headline(analysis);
    if (!problem)
        return;
    View view = view_of_problem(arena, analysis, problem);
    if (!view.curves.count)
        return;
    add_speedup(arena, charts, &view, "scaling");
    add_efficiency(arena, charts, &view);
    const Curve *fastest = fastest_full_curve(arena, analysis, problem);
    if (!fastest)
        return;
    view = view_of_variant(arena, analysis, curve_start(fastest));
    if (view.curves.count > 1)
        add_speedup(arena, charts, &view, "scaling-problems");
}
