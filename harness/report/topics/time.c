/* How long each variant takes at its best tuning, and how that grows with the problem. */
#include "analysis/steps.h"
#include "analysis/trend.h"
#include "analysis/tuning.h"
#include "cases/growth.h"
#include "report/topics/topic.h"
#include "report/topics/variant_labels.h"

enum { MOST_OTHER_AXES = 2, MOST_BAR_GROUPS = 30, FEW_POINTS = 20, MOST_POINTS = 200 };
enum { NARROWEST_LOG_RANGE = 3 };

/* What one chart shows. */
typedef struct {
    Arena *arena;
    const Sweep *sweep;
    Slice slice;
    MetricId measure;
    bool speedup;    /* rather than the measure's own values */
    bool by_workers; /* who bring their own work; the slice is then one problem */
} Trend;

/* Keeps at most `most` problems, evenly spread, with the first and the last. */
static Slice thinned(Arena *arena, const Slice *slice, size_t most) {
    Slice few = {.axis = slice->axis};
    size_t count = slice->problems.count;
    for (size_t i = 0; count > most && i < most; i++)
        list_push(arena, &few.problems, slice->problems.items[i * (count - 1) / (most - 1)]);
    return count > most ? few : *slice;
}

static double number_at(const Slice *slice, size_t index) {
    return slice->problems.items[index]->problem->values[slice->axis]->number;
}

/* A logarithmic axis cannot show zeros, and does not suit a few values of which two all but
 * coincide, as 1023 and 1024 do. */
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

/* A line would suggest values between two names. It would also zigzag over problems grown from
 * different sizes, which lie mixed along the axis. */
static FigureKind kind_along(const Sweep *sweep, const Slice *slice) {
    const Axis *axis = &sweep->axes.items[slice->axis];
    if (!axis_is_numeric(axis))
        return slice->problems.count > MOST_BAR_GROUPS ? FIGURE_POINTS : FIGURE_BARS;
    bool mixed =
        sweep->scaling.weak && slice->axis == sweep->scaling.grown_axis && axis->given.count > 1;
    return mixed ? FIGURE_POINTS : FIGURE_LINES;
}

/* One problem has no trend, so each variant gets a bar. */
static Figure begin_figure(const Trend *trend, const char *name) {
    Arena *arena = trend->arena;
    const Sweep *sweep = trend->sweep;
    int axis = trend->slice.problems.count > 1 ? trend->slice.axis : -1;
    SummaryColumn value =
        (trend->speedup ? speedup_column : median_column)(arena, sweep, trend->measure);
    FigureRequest request = {name,
                             .kind = axis < 0 ? FIGURE_BARS : kind_along(sweep, &trend->slice)};
    request.title = arena_printf(arena, "%s by %s", capitalised(arena, value.label),
                                 axis < 0 ? "variant" : sweep->axes.items[axis].name);
    Figure figure = figure_along(arena, sweep, axis, request);
    if (axis < 0) {
        figure.request.x_label = "";
        figure.request.style.key = KEY_NONE;
    } else {
        bool as_log = column_is_numeric(sweep, figure.x) && suits_log_scale(&trend->slice);
        figure.request.x_scale = as_log ? FIGURE_LOG : FIGURE_EVEN;
    }
    figure_add_value(&figure, value);
    figure_split(&figure, true, 0);
    figure.lying = axis < 0;
    figure.has_gaps = true;
    figure.subtitle = problem_name(arena, sweep, trend->slice.problems.items[0]->problem,
                                   axis < 0 ? 0 : 1u << axis);
    figure.caption = "Each variant at its best tuning.";
    return figure;
}

static void add_variants(Figure *figure, const Slice *slice) {
    size_t shown = 0;
    const ProblemSummary *last = slice->problems.items[slice->problems.count - 1];
    const AxisValue *size = headline_own_size(last);
    LIST_EACH (variant, figure->sweep->variants) {
        size_t before = figure->cases.count;
        LIST_EACH (on_problem, slice->problems) {
            const VariantSummary *tunings = problem_variant(*on_problem, *variant);
            if (tunings)
                figure_add_case(figure,
                                size ? variant_fastest_at(tunings, tunings->measure,
                                                          own_size_carried(size, last, *on_problem))
                                     : tunings->best);
        }
        size_t added = figure->cases.count - before;
        if (added && shown == MOST_SERIES) {
            figure->cases.count = before;
            figure->left_out++;
        } else if (added) {
            shown++;
        }
    }
}

static void add_figures_beside_bars(const Figure *figure, const Trend *trend) {
    Chart *chart = figure->chart;
    for (size_t i = 0; i < figure->places.count; i++) {
        const Summary *best = figure->places.items[i];
        const char *text = arena_string(trend->arena, rounded_median(best, trend->measure).value);
        if (trend->speedup)
            text = arena_printf(trend->arena, "%s\u00D7 (%s)",
                                rounded_ratio(best->speedup[trend->measure]).value, text);
        chart_add_tick(chart, &chart->y.opposite, (double)i, text);
    }
}

/* The axis along which the work grows within a problem, or -1. */
static int axis_of_workers(const Sweep *sweep) {
    int axis = sweep->scaling.per_axis >= 0 ? sweep->scaling.per_axis : sweep->scaling.axis;
    return axes_of_any_own_size(sweep) && sweep->axes.items[axis].values.count > 1 ? axis : -1;
}

/* No number of workers is best if each brings its own work, so all of them are shown. */
static Chart *add_chart_by_workers(Charts *charts, const Trend *trend, const char *name) {
    Arena *arena = trend->arena;
    const Sweep *sweep = trend->sweep;
    const ProblemSummary *on_problem = trend->slice.problems.items[0];
    int axis = axis_of_workers(sweep);
    SummaryColumn value =
        (trend->speedup ? speedup_column : median_column)(arena, sweep, trend->measure);
    FigureRequest request = {name, .title = arena_printf(arena, "%s by %s",
                                                         capitalised(arena, value.label),
                                                         sweep->axes.items[axis].name)};
    Figure figure = figure_along(arena, sweep, axis, request);
    figure_add_value(&figure, value);
    figure_split(&figure, true, 0);
    LIST_EACH (tunings, on_problem->variants)
        LIST_EACH (summary, tunings->cases)
            figure_add_case(&figure, summary);
    figure.subtitle = comma_joined(arena, problem_name(arena, sweep, on_problem->problem, 0),
                                   "the work grows along the axis");
    figure.caption = "Each variant at its best tuning for each number of workers.";
    if (trend->speedup && !(figure.request.y_label = speedup_axis_label(arena, &figure.cases)))
        return NULL;
    figure_remark_on_variants(&figure);
    Chart *chart = figure_draw(&figure);
    return chart_finish(chart, charts) ? chart : NULL;
}

/* Returns the chart, or NULL if there is too little to show. */
static Chart *add_chart(Charts *charts, const Trend *trend, const char *name) {
    if (trend->by_workers)
        return add_chart_by_workers(charts, trend, name);
    Figure figure = begin_figure(trend, name);
    add_variants(&figure, &trend->slice);
    figure_label_variants(&figure);
    if (trend->speedup &&
        !(figure.request.y_label = speedup_axis_label(trend->arena, &figure.cases)))
        return NULL;
    Chart *chart = figure_draw(&figure);
    if (figure.lying)
        add_figures_beside_bars(&figure, trend);
    /* A power law is a straight line only if both axes are logarithmic. */
    if (!trend->speedup && chart->x.scale == SCALE_LOG)
        chart->y.wide_range = NARROWEST_LOG_RANGE;
    return chart_finish(chart, charts) ? chart : NULL;
}

/* The trend along an axis, by the measure that ranks the cases. It has no problems if none of them
 * has a good result. */
static Trend trend_along(Arena *arena, const Analysis *analysis, int axis) {
    Slices slices = slices_along(arena, analysis, axis);
    const Slice *slice = headline_slice(analysis->sweep, &slices);
    return (Trend){arena, analysis->sweep, slice ? thinned(arena, slice, MOST_POINTS) : (Slice){0},
                   .measure = analysis->measure};
}

/* What the charts `speedup` and `time` show. */
static Trend main_trend(Arena *arena, const Analysis *analysis) {
    const ProblemSummary *on_problem = headline_problem(analysis);
    if (!on_problem || axis_of_workers(analysis->sweep) < 0)
        return trend_along(arena, analysis, main_axis(analysis->sweep));
    Trend trend = {arena, analysis->sweep, {.axis = -1}, analysis->measure, .by_workers = true};
    list_push(arena, &trend.slice.problems, on_problem);
    return trend;
}

/* The chart of the measure that ranks the cases has the plain name. Another measure gets a chart
 * unless it would be the same picture, as it is when a program is all kernel. */
static void add_for_each_measure(Charts *charts, Trend trend, const char *name) {
    MetricId first_measure = trend.measure;
    const Chart *first = add_chart(charts, &trend, name);
    LIST_EACH (measure, trend.sweep->measures) {
        if (*measure == first_measure)
            continue;
        trend.measure = *measure;
        const char *stem = trend.sweep->metrics.items[*measure].stem;
        const Chart *other =
            add_chart(charts, &trend, arena_printf(trend.arena, "%s-%s", name, stem));
        if (first && other && charts_look_alike(first, other))
            charts->count--;
    }
}

void charts_add_speedups(Arena *arena, Charts *charts, const Analysis *analysis) {
    Trend trend = main_trend(arena, analysis);
    trend.speedup = true;
    if (trend.slice.problems.count)
        add_for_each_measure(charts, trend, "speedup");
}

static void add_other_axes(Arena *arena, Charts *charts, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    int added = 0;
    for (int i = 0; i < (int)sweep->axes.count && added < MOST_OTHER_AXES; i++) {
        const Axis *axis = &sweep->axes.items[i];
        if (!set_has(axes_of_problem(sweep) & axes_that_vary(sweep), i) ||
            (i == main_axis(sweep) && axis_of_workers(sweep) < 0) ||
            (axis->role == AXIS_IS_REVISION && sweep_has_history(sweep)))
            continue;
        Trend trend = trend_along(arena, analysis, i);
        if (trend.slice.problems.count < 2)
            continue;
        added++;
        add_chart(charts, &trend,
                  axis->declared ? arena_printf(arena, "time-%s", axis->name)
                                 : arena_printf(arena, "time-axis-%d", added));
    }
}

static bool has_speedups(Trend trend) {
    trend.speedup = true;
    Figure figure = begin_figure(&trend, "");
    add_variants(&figure, &trend.slice);
    return speedup_axis_label(trend.arena, &figure.cases) != NULL;
}

static void add_growth(Table *table, const Analysis *analysis, const Slice *slice) {
    const Sweep *sweep = analysis->sweep;
    const Axis *axis = &sweep->axes.items[slice->axis];
    bool first = true;
    LIST_EACH (variant, sweep->variants) {
        Fit fit = slice_growth(slice, *variant, analysis->measure);
        if (isnan(fit.parameter) || fit.points < FEWEST_POINTS_TO_FIT)
            continue;
        table_add_row(table, ROW_PLAIN, first);
        first = false;
        table_add_text(table, "against", axis_quantity(axis));
        table_add_text(table, "with",
                       values_name(table->arena, sweep, slice->problems.items[0]->problem->values,
                                   axes_that_vary(sweep) & ~(1u << slice->axis), VOICE_LISTED));
        table_add_text(table, "variant", (*variant)->name);
        table_add_number(table, "exponent", exponent_text(fit.parameter).string, fit.parameter);
        table_add_fit_quality(table, fit);
        table_add_text(table, "notes", fit.includes_drift ? flag_name(FLAG_OTHER_RUN) : "");
    }
}

static Table growth_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = {.arena = arena,
                   .title = arena_printf(arena, "Fitted exponents of %s",
                                         measure_phrase(arena, sweep, analysis->measure))};
    for (int axis = 0; axis < (int)sweep->axes.count; axis++) {
        if (!set_has(axes_of_problem(sweep) & axes_that_vary(sweep), axis))
            continue;
        Slices slices = slices_along(arena, analysis, axis);
        LIST_EACH (slice, slices)
            add_growth(&table, analysis, slice);
    }
    table_drop_empty_columns(&table);
    return table;
}

void section_add_times(Section *section, const Analysis *analysis) {
    Trend trend = main_trend(section->arena, analysis);
    /* On one problem, the bars of the speedup chart already have the values beside them. */
    if (trend.by_workers || trend.slice.problems.count > 1 ||
        (trend.slice.problems.count && !has_speedups(trend)))
        add_for_each_measure(&section->charts, trend, "time");
    add_other_axes(section->arena, &section->charts, analysis);
    section_add_table(section, growth_table, OPEN_IF_SHORT);
}
