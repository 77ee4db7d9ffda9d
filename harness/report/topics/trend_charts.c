#include "report/topics/trend_charts.h"

#include "analysis/trend.h"
#include "report/chart/labels.h"
#include "report/words/names.h"

enum { MOST_OTHER_AXES = 2, MOST_BAR_GROUPS = 30, FEW_POINTS = 20, MOST_POINTS = 200 };
enum { NARROWEST_LOG_RANGE = 3 };

/* What one chart shows. */
typedef struct {
    Arena *arena;
    const Sweep *sweep;
    Slice slice;
    MetricId measure;
    bool speedup; /* rather than the measure's own values */
} Trend;

/* Every chart and table of a report shows the same tuning as a variant's best. */
static const Summary *best_case(const Trend *trend, size_t problem, const Variant *variant) {
    const VariantSummary *tunings = problem_variant(trend->slice.problems.items[problem], variant);
    return tunings ? tunings->best : NULL;
}

static Estimate estimate_at(const Trend *trend, size_t problem, const Variant *variant) {
    const Summary *best = best_case(trend, problem, variant);
    if (!best)
        return NO_ESTIMATE;
    return trend->speedup ? best->speedup[trend->measure] : best->values[trend->measure].median;
}

/* Returns a case of the variant that has something to show, or NULL. */
static const Summary *any_case_shown(const Trend *trend, const Variant *variant) {
    for (size_t i = 0; i < trend->slice.problems.count; i++)
        if (estimate_exists(estimate_at(trend, i, variant)))
            return best_case(trend, i, variant);
    return NULL;
}

/* The thread count, or its like, at which the variant is shown: "threads=16", or "best threads" if
 * that differs between problems. It is NULL for a variant without the scaling axis. */
static const char *count_label(const Trend *trend, const Variant *variant) {
    const Sweep *sweep = trend->sweep;
    int axis = sweep->scaling.axis;
    const Summary *shown = any_case_shown(trend, variant);
    const AxisValue *count = axis < 0 || !shown ? NULL : shown->sweep_case->values[axis];
    if (!count)
        return NULL;
    for (size_t i = 0; i < trend->slice.problems.count; i++) {
        const Summary *best = best_case(trend, i, variant);
        if (best && best->sweep_case->values[axis] != count)
            return arena_printf(trend->arena, "%s %s", sweep->scaling.weak ? "growing" : "best",
                                sweep->axes.items[axis].name);
    }
    return arena_printf(trend->arena, "%s=%s", sweep->axes.items[axis].name, count->text);
}

/* Returns the count that all variants with one share, or NULL. */
static const char *shared_count(const Trend *trend) {
    Strings counts = {0};
    LIST_EACH (variant, trend->sweep->variants) {
        const char *count = count_label(trend, *variant);
        if (count)
            strings_add_once(trend->arena, &counts, count);
    }
    return counts.count == 1 ? counts.items[0] : NULL;
}

static const char *const APPROACH_MARKS[APPROACH_COUNT] = {"", "*", "**"};

/* A speedup means little without its thread count, so the label gives that unless the title has. */
static const char *variant_label(const Trend *trend, const Variant *variant) {
    const char *count = shared_count(trend) ? NULL : count_label(trend, variant);
    return arena_printf(trend->arena, "%s%s%s%s", variant->name,
                        APPROACH_MARKS[variant_approach(variant)], count ? ", " : "",
                        count ? count : "");
}

/* Names what the cases were divided into. It is NULL if every case shown is its own baseline. */
static const char *baseline_label(const Trend *trend) {
    Strings names = {0};
    bool compared = false;
    LIST_EACH (variant, trend->sweep->variants) {
        for (size_t i = 0; i < trend->slice.problems.count; i++) {
            if (!estimate_exists(estimate_at(trend, i, *variant)))
                continue;
            const Summary *best = best_case(trend, i, *variant);
            compared = compared || best->baseline != best;
            if (names.count < 2)
                strings_add_once(trend->arena, &names,
                                 tuned_name(trend->arena, trend->sweep, best->baseline->sweep_case,
                                            VOICE_LISTED));
        }
    }
    if (!compared)
        return NULL;
    return names.count == 1 ? names.items[0]
                            : arena_printf(trend->arena, "%s at matching settings",
                                           trend->sweep->baseline->name);
}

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
 * coincide, as 1023 and 1024 do.
 */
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

static void set_problem_axis(Chart *chart, const Trend *trend) {
    const Axis *axis = &trend->sweep->axes.items[trend->slice.axis];
    bool as_numbers = axis_is_numeric(axis) && suits_log_scale(&trend->slice);
    chart->x = (ChartAxis){axis_label(axis), .scale = as_numbers ? SCALE_LOG : SCALE_CATEGORIES};
    for (size_t i = 0; i < trend->slice.problems.count; i++) {
        const AxisValue *value = trend->slice.problems.items[i]->problem->values[trend->slice.axis];
        chart_add_tick(chart, &chart->x.ticks, as_numbers ? value->number : (double)i,
                       value_name(trend->arena, axis, value));
    }
}

/* A line would suggest values between two names. It would also zigzag over problems grown from
 * different sizes, which lie mixed along the axis. */
static Mark mark_of(const Trend *trend) {
    const Sweep *sweep = trend->sweep;
    const Axis *axis = &sweep->axes.items[trend->slice.axis];
    if (!axis_is_numeric(axis))
        return trend->slice.problems.count > MOST_BAR_GROUPS ? MARK_POINTS : MARK_BARS;
    bool mixed = sweep->scaling.weak && trend->slice.axis == sweep->scaling.grown_axis &&
                 axis->given.count > 1;
    return mixed ? MARK_POINTS : MARK_LINE;
}

static void add_series(Chart *chart, const Trend *trend, const Variant *variant) {
    Series *series =
        chart_add_variant(chart, variant_label(trend, variant), mark_of(trend), variant);
    for (size_t i = 0; i < trend->slice.problems.count; i++)
        chart_add_point(chart, series, chart->x.ticks.items[i].at, estimate_at(trend, i, variant));
}

/* One problem has no trend, so each variant gets a bar, with its figures beside it. */
static void add_row(Chart *chart, const Trend *trend, const Variant *variant) {
    Estimate estimate = estimate_at(trend, 0, variant);
    Rounded median = rounded_median(best_case(trend, 0, variant), trend->measure);
    double y = chart_add_category(chart, &chart->y, variant_label(trend, variant));
    chart_add_row(chart, chart_add_variant(chart, NULL, MARK_ROWS, variant), y, estimate);
    chart_add_tick(chart, &chart->y.opposite, y,
                   trend->speedup ? arena_printf(trend->arena, "%s\u00D7 (%s)",
                                                 rounded_ratio(estimate).value, median.value)
                                  : arena_string(trend->arena, median.value));
}

static void add_variants(Chart *chart, const Trend *trend) {
    size_t left_out = 0;
    bool shown[APPROACH_COUNT] = {0};
    LIST_EACH (variant, trend->sweep->variants) {
        if (!any_case_shown(trend, *variant))
            continue;
        shown[variant_approach(*variant)] = true;
        if (chart->series.count == MOST_SERIES)
            left_out++;
        else
            (trend->slice.problems.count > 1 ? add_series : add_row)(chart, trend, *variant);
    }
    for (Approach approach = APPROACH_SKIPS_WORK; approach < APPROACH_COUNT; approach++)
        if (shown[approach])
            chart_add_note(chart, arena_printf(trend->arena, "%s %s", APPROACH_MARKS[approach],
                                               approach_remark(approach)));
    chart_note_left_out(chart, left_out);
}

static Chart *begin_chart(const Trend *trend, const char *name) {
    Arena *arena = trend->arena;
    const Sweep *sweep = trend->sweep;
    bool several = trend->slice.problems.count > 1;
    const char *what = trend->speedup
                           ? arena_printf(arena, "%s speedup", measure_name(sweep, trend->measure))
                           : measure_phrase(arena, sweep, trend->measure);
    const char *by = several ? sweep->axes.items[trend->slice.axis].name : "variant";
    Chart *chart =
        chart_new(arena, name, capitalised(arena, arena_printf(arena, "%s by %s", what, by)));
    chart->subtitle = chart_problem_label(arena, sweep, trend->slice.problems.items[0]->problem,
                                          several ? 1u << trend->slice.axis : 0);
    const char *count = shared_count(trend);
    if (count)
        chart->subtitle = comma_joined(arena, chart->subtitle, count);
    chart->caption =
        "Each variant at its best tuning. Whiskers are 95% intervals, where wide enough to see.";
    if (several)
        set_problem_axis(chart, trend);
    return chart;
}

/* Returns the chart, or NULL if there is too little to show. */
static Chart *add_chart(Charts *charts, const Trend *trend, const char *name) {
    Chart *chart = begin_chart(trend, name);
    ChartAxis *values = trend->slice.problems.count > 1 ? &chart->y : &chart->x;
    if (trend->speedup) {
        const char *baseline = baseline_label(trend);
        if (!baseline)
            return NULL;
        values->label = arena_printf(trend->arena, "Speedup over %s", baseline);
    } else {
        *values = chart_measure_axis(trend->arena, trend->sweep, trend->measure);
        /* A power law is a straight line only if both axes are logarithmic. */
        if (chart->x.scale == SCALE_LOG)
            values->wide_range = NARROWEST_LOG_RANGE;
    }
    add_variants(chart, trend);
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

void trend_charts_of_speedups(Arena *arena, Charts *charts, const Analysis *analysis) {
    Trend trend = trend_along(arena, analysis, main_axis(analysis->sweep));
    trend.speedup = true;
    if (trend.slice.problems.count)
        add_for_each_measure(charts, trend, "speedup");
}

static void add_other_axes(Arena *arena, Charts *charts, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    int added = 0;
    for (int i = 0; i < (int)sweep->axes.count && added < MOST_OTHER_AXES; i++) {
        const Axis *axis = &sweep->axes.items[i];
        if (!set_has(axes_of_problem(sweep) & axes_that_vary(sweep), i) || i == main_axis(sweep))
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

void trend_charts_of_values(Arena *arena, Charts *charts, const Analysis *analysis) {
    Trend trend = trend_along(arena, analysis, main_axis(analysis->sweep)), speedups = trend;
    speedups.speedup = true;
    /* On one problem, the bars of the speedup chart already have the values beside them. */
    if (trend.slice.problems.count > 1 ||
        (trend.slice.problems.count && !baseline_label(&speedups)))
        add_for_each_measure(charts, trend, "time");
    add_other_axes(arena, charts, analysis);
}
