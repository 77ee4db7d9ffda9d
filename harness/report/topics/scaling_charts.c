/* Which scaling curves a report draws, and the fits and cores that it marks on them. */
#include "analysis/scaling.h"
#include "report/topics/topic.h"

enum { MOST_CURVES = 6, MOST_VARIANTS = 4, WIDEST_LINEAR_RANGE = 20 };

typedef struct {
    const Sweep *sweep;
    CurveRefs curves;
    uint32_t label_axes; /* those that tell the curves apart */
    size_t left_out;
    const char *name_suffix; /* of the charts' files */
} ScalingView;

/* Such a view has one variant, and a curve for each problem. */
static bool compares_problems(const ScalingView *view) {
    return view->label_axes & axes_of_problem(view->sweep);
}

/* Gives NULL if the points are from machines, or allocations, with different numbers of cores. */
static const Machine *machine_of_curves(const ScalingView *view) {
    const Machine *first = view->curves.items[0]->points.items[0]->result->machine;
    LIST_EACH (curve, view->curves)
        LIST_EACH (point, (*curve)->points)
            if ((*point)->result->machine->cores != first->cores)
                return NULL;
    return first;
}

static void mark_cores(Chart *chart, const Machine *machine, double most) {
    if (machine->fast_cores)
        chart_add_tick(chart, &chart->x.opposite, machine->fast_cores,
                       arena_printf(chart->arena, "%d fast", machine->fast_cores));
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

static const char *measure_of_curves(Arena *arena, const ScalingView *view) {
    Strings phrases = {0};
    LIST_EACH (curve, view->curves)
        strings_add_once(arena, &phrases, measure_phrase(arena, view->sweep, (*curve)->measure));
    return strings_joined(arena, &phrases, " or ");
}

/* The fit has the colour of its curve. The first one stands for all of them in the key. */
static void add_fit(Chart *chart, const ScalingView *view, const Curve *curve, const char *colour) {
    double first = scaling_count(view->sweep, curve->reference);
    double most = scaling_count(view->sweep, curve->points.items[curve->points.count - 1]) / first;
    Series *series = chart_add_series(chart, NULL, MARK_GUIDE, colour);
    series->dash = DASH_DOTTED;
    for (int step = 0; step <= GUIDE_STEPS; step++) {
        double growth = pow(most, (double)step / GUIDE_STEPS);
        chart_add_plain_point(chart, series, first * growth,
                              (view->sweep->scaling.weak ? gustafson_speedup : amdahl_speedup)(
                                  curve->fit.parameter, growth));
    }
}

static void add_fits(Chart *chart, const ScalingView *view) {
    size_t before = chart->series.count;
    for (size_t i = 0; i < view->curves.count; i++) {
        const Curve *curve = view->curves.items[i];
        if (!isnan(curve->fit.parameter) && curve->fit.points >= FEWEST_POINTS_TO_FIT)
            add_fit(chart, view, curve, chart->series.items[i]->colour);
    }
    if (chart->series.count == before)
        return;
    chart->series.items[before]->label = view->sweep->scaling.weak ? "Gustafson fit" : "Amdahl fit";
    chart->caption = arena_printf(
        chart->arena, "%s Fits are dotted and ignore oversubscribed points.", chart->caption);
}

static const char *subtitle_of(Arena *arena, const ScalingView *view) {
    const Sweep *sweep = view->sweep;
    const Case *start = curve_start(view->curves.items[0]);
    const char *problem = problem_name(arena, sweep, start->problem, view->label_axes);
    if (sweep->scaling.weak && *problem)
        problem = arena_printf(arena, "from %s", problem);
    if (!compares_problems(view))
        return problem;
    return comma_joined(arena, start->variant->name, problem);
}

/* A key that tells curves apart. Their axes alone do not, since the stale cases of a variant and
 * those from another class of machine are curves of their own. */
typedef struct {
    SummaryColumn column;
    const char **by_case;
} CurveKey;

static ColumnValue get_curve(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena;
    return (ColumnValue){((const CurveKey *)column)->by_case[summary->sweep_case->position],
                         NO_ESTIMATE};
}

static void add_curves(Figure *figure, const CurveRefs *curves) {
    Arena *arena = figure->arena;
    CurveKey *key = arena_new(arena, CurveKey);
    key->column = (SummaryColumn){"#", "", COLUMN_TEXT, .get = get_curve};
    key->by_case = arena_array(arena, figure->sweep->cases.count, sizeof *key->by_case);
    list_push(arena, &figure->series, &key->column);
    for (size_t i = 0; i < curves->count; i++) {
        const char *number = arena_printf(arena, "%zu", i);
        list_push(arena, &figure->request.labels,
                  (NamedText){arena_printf(arena, "#=%s", number), ""});
        LIST_EACH (point, curves->items[i]->points) {
            key->by_case[(*point)->sweep_case->position] = number;
            list_push(arena, &figure->cases, *point);
        }
    }
}

/* The chart's first series are the view's curves. */
static Chart *draw(Arena *arena, const ScalingView *view, FigureRequest request,
                   SummaryColumn value, const char *measure) {
    const Sweep *sweep = view->sweep;
    request.name = arena_printf(arena, "%s%s", request.name, view->name_suffix);
    request.title = arena_printf(arena, "%s: %s%s", capitalised(arena, scaling_kind(sweep)),
                                 request.title, measure);
    Figure figure = figure_along(arena, sweep, sweep->scaling.axis, request);
    figure_add_value(&figure, value);
    figure_split(&figure, !compares_problems(view), view->label_axes);
    add_curves(&figure, &view->curves);
    figure.subtitle = subtitle_of(arena, view);
    figure.caption = request.ideal ? "Each variant is against its own fewest workers." : NULL;
    figure.left_out = view->left_out;
    Chart *chart = figure_draw(&figure);
    const Machine *machine = machine_of_curves(view);
    if (machine)
        mark_cores(chart, machine, chart->x.ticks.items[chart->x.ticks.count - 1].at);
    return chart;
}

static void add_speedup(Arena *arena, Charts *charts, const ScalingView *view) {
    bool weak = view->sweep->scaling.weak;
    FigureRequest request = {"scaling", .title = weak ? "scaled speedup in " : "speedup in ",
                             .y_label = weak ? "Scaled speedup" : "Speedup", .ideal = true};
    Chart *chart =
        draw(arena, view, request, standard_column(arena, view->sweep, "scaling_speedup"),
             measure_of_curves(arena, view));
    /* The ideal is straight only if the two axes have one kind of scale. */
    const Ticks *counts = &chart->x.ticks;
    bool wide = counts->items[counts->count - 1].at > WIDEST_LINEAR_RANGE * counts->items[0].at;
    chart->y.scale = wide ? SCALE_LOG : SCALE_LINEAR;
    if (!compares_problems(view))
        add_fits(chart, view);
    chart_finish(chart, charts);
}

static void add_charts(Arena *arena, Charts *charts, const ScalingView *view) {
    const Sweep *sweep = view->sweep;
    add_speedup(arena, charts, view);
    /* With two points to a curve, efficiency would only repeat the one speedup that each has. */
    bool has_shape = false;
    LIST_EACH (curve, view->curves)
        has_shape = has_shape || (*curve)->points.count > 2;
    FigureRequest efficiency = {"efficiency", .title = "efficiency in ", .y_scale = FIGURE_LINEAR,
                                .ideal = true};
    if (has_shape)
        chart_finish(draw(arena, view, efficiency, standard_column(arena, sweep, "efficiency"),
                          measure_of_curves(arena, view)),
                     charts);
    /* A rate such as MB/s is wanted in its own unit, which a speedup hides. */
    MetricId measure = summary_measure(view->curves.items[0]->reference);
    FigureRequest values = {"scaling-values", .title = ""};
    if (!metric_is_time(&sweep->metrics.items[measure]))
        chart_finish(draw(arena, view, values, median_column(arena, sweep, measure),
                          measure_phrase(arena, sweep, measure)),
                     charts);
}

/* Every curve on the problem if they are few, else each variant's fastest. */
static ScalingView view_of_problem(Arena *arena, const Analysis *analysis, const Problem *problem) {
    const Sweep *sweep = analysis->sweep;
    ScalingView view = {.sweep = sweep, .name_suffix = "", .label_axes = axes_naming_curves(sweep)};
    LIST_EACH (curve, analysis->curves)
        if (curve->reference->sweep_case->problem == problem)
            list_push(arena, &view.curves, curve);
    size_t all = view.curves.count;
    if (all > MOST_CURVES)
        view.curves = curves_leading(arena, analysis, problem);
    view.curves.count = MIN(view.curves.count, MOST_SERIES);
    view.left_out = all - view.curves.count;
    return view;
}

/* The curves that are tuned as `model` is, on every problem, or on as many as fit. */
static ScalingView view_of_variant(Arena *arena, const Analysis *analysis, const Case *model) {
    const Sweep *sweep = analysis->sweep;
    uint32_t tuning = axes_of_tuning(sweep) & ~axes_along_curves(sweep);
    ScalingView view = {.sweep = sweep,
                        .label_axes = axes_of_problem(sweep) & axes_that_vary(sweep),
                        .name_suffix = "-problems"};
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

const Curve *leading_curve_of(Arena *arena, const Analysis *analysis, const Problem *problem,
                              const Variant *variant) {
    CurveRefs curves = curves_leading(arena, analysis, problem);
    LIST_EACH (curve, curves)
        if (curve_start(*curve)->variant == variant)
            return *curve;
    return NULL;
}

const Curve *fastest_full_curve(Arena *arena, const Analysis *analysis, const Problem *problem) {
    CurveRefs leading = curves_leading(arena, analysis, problem);
    const Curve *fastest = NULL;
    LIST_EACH (curve, leading)
        if (variant_approach(curve_start(*curve)->variant) == APPROACH_FULL &&
            (!fastest || curve_is_faster(*curve, fastest)))
            fastest = *curve;
    return fastest;
}

/* The variant's leading curve on each benchmark: each peer of the problem. */
static ScalingView view_of_peers(Arena *arena, const Analysis *analysis, const Problem *problem,
                                 const Variant *variant) {
    ScalingView view = {.sweep = analysis->sweep, .label_axes = axes_of_names(analysis->sweep)};
    LIST_EACH (peer, analysis->problems) {
        if (!problems_are_peers(view.sweep, peer->problem, problem))
            continue;
        const Curve *curve = leading_curve_of(arena, analysis, peer->problem, variant);
        if (curve && view.curves.count < MOST_SERIES)
            list_push(arena, &view.curves, curve);
        else if (curve)
            view.left_out++;
    }
    return view;
}

/* No benchmark can stand for the others, so each variant gets charts with a curve for every one. */
static void add_benchmarks(Arena *arena, Charts *charts, const Analysis *analysis,
                           const Problem *problem) {
    int shown = 0;
    LIST_EACH (variant, analysis->sweep->variants) {
        ScalingView view = view_of_peers(arena, analysis, problem, *variant);
        if (!view.curves.count)
            continue;
        view.name_suffix = shown++ ? arena_printf(arena, "-%d", shown) : "";
        add_charts(arena, charts, &view);
        if (shown == MOST_VARIANTS)
            return;
    }
}

void charts_add_scaling(Arena *arena, Charts *charts, const Analysis *analysis) {
    const Problem *problem = scaling_headline(analysis);
    if (!problem)
        return;
    if (axes_of_names(analysis->sweep)) {
        add_benchmarks(arena, charts, analysis, problem);
        return;
    }
    ScalingView view = view_of_problem(arena, analysis, problem);
    if (!view.curves.count)
        return;
    add_charts(arena, charts, &view);
    const Curve *fastest = fastest_full_curve(arena, analysis, problem);
    if (!fastest)
        return;
    view = view_of_variant(arena, analysis, curve_start(fastest));
    if (view.curves.count > 1)
        add_speedup(arena, charts, &view);
}
