/* The user's own metrics side by side. Those with one unit share a chart. */
#include "analysis/scaling.h"
#include "analysis/trend.h"
#include "report/chart/labels.h"
#include "report/table/cells.h"
#include "report/topics/topic.h"
#include "report/words/names.h"

enum { MOST_CHARTS = 4, MOST_FOUND = 4, MOST_BAR_GROUPS = 20 };

/* The metrics that the user has named, in the config's order. Kernel time stands with their times.
 */
static MetricIds metrics_in_unit(Arena *arena, const Sweep *sweep, const char *unit) {
    MetricIds ids = {0};
    for (MetricId id = 0; id < sweep->metrics.count; id++) {
        const Metric *metric = &sweep->metrics.items[id];
        if ((metric_is_shown(metric) || id == METRIC_KERNEL) && string_equal(metric->unit, unit))
            list_push(arena, &ids, id);
    }
    return ids;
}

static Strings units_of_own_metrics(Arena *arena, const Sweep *sweep) {
    Strings units = {0};
    LIST_EACH (metric, sweep->metrics)
        if (metric_is_shown(metric))
            strings_add_once(arena, &units, metric->unit);
    return units;
}

static const Summary *best_overall(const ProblemSummary *on_problem, MetricId metric) {
    return on_problem ? problem_fastest(on_problem, SIDE_ANY, false, metric) : NULL;
}

static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    const ProblemSummary *on_problem = headline_problem(analysis);
    const Summary *best = best_overall(on_problem, analysis->measure);
    Text text = {0};
    size_t found = 0;
    for (MetricId id = 0; best && id < sweep->metrics.count && found < MOST_FOUND; id++)
        if (id != analysis->measure && metric_is_shown(&sweep->metrics.items[id]) &&
            best->values[id].count)
            text_printf(&text, "%s%s %s", found++ ? ", " : "", sweep->metrics.items[id].label,
                        rounded_median(best, id).value);
    if (found)
        list_push(arena, findings,
                  arena_printf(arena, "The other metrics of %s%s are: %s.",
                               tuned_name(arena, sweep, best->sweep_case, VOICE_SPOKEN),
                               at_problem(arena, sweep, on_problem->problem),
                               text_finish(&text, arena)));
}

/* The curve of the variant that is best on the headline problem, or NULL. */
static const Curve *leading_curve(Arena *arena, const Analysis *analysis) {
    CurveRefs curves = curves_leading(arena, analysis, scaling_headline(analysis));
    const Curve *leading = NULL;
    LIST_EACH (curve, curves)
        if (!leading || curve_is_faster(*curve, leading))
            leading = *curve;
    return leading;
}

static void add_lines(Chart *chart, const Curve *curve, const MetricIds *ids) {
    const Sweep *sweep = curve->points.items[0]->sweep;
    const Case *start = curve_start(curve);
    const char *problem = chart_problem_label(chart->arena, sweep, start->problem, 0);
    chart->subtitle = comma_joined(chart->arena, start->variant->name, problem);
    chart->x =
        (ChartAxis){axis_label(&sweep->axes.items[sweep->scaling.axis]), .scale = SCALE_TIGHT};
    LIST_EACH (point, curve->points)
        chart_add_tick(chart, &chart->x.ticks, scaling_count(sweep, *point),
                       (*point)->sweep_case->values[sweep->scaling.axis]->text);
    LIST_EACH (id, *ids) {
        if (!curve->points.items[0]->values[*id].count || chart->series.count == MOST_SERIES)
            continue;
        Series *series = chart_add_series(chart, sweep->metrics.items[*id].label, MARK_LINE, NULL);
        LIST_EACH (point, curve->points)
            chart_add_point(chart, series, scaling_count(sweep, *point),
                            (*point)->values[*id].median);
    }
}

static void add_bars(Chart *chart, const Sweep *sweep, const ProblemSummary *on_problem,
                     const MetricIds *ids) {
    SummaryRefs shown = {0};
    LIST_EACH (tunings, on_problem->variants) {
        if (!tunings->best || shown.count == MOST_BAR_GROUPS)
            continue;
        list_push(chart->arena, &shown, tunings->best);
        chart_add_category(chart, &chart->x, tunings->variant->name);
    }
    chart->subtitle = chart_problem_label(chart->arena, sweep, on_problem->problem, 0);
    LIST_EACH (id, *ids) {
        if (!best_overall(on_problem, *id) || chart->series.count == MOST_SERIES)
            continue;
        Series *series = chart_add_series(chart, sweep->metrics.items[*id].label, MARK_BARS, NULL);
        for (size_t i = 0; i < shown.count; i++)
            chart_add_point(chart, series, (double)i, shown.items[i]->values[*id].median);
    }
}

static void add_chart(Section *section, const Analysis *analysis, const char *unit) {
    Arena *arena = section->arena;
    const Sweep *sweep = analysis->sweep;
    const ProblemSummary *on_problem = headline_problem(analysis);
    const Curve *curve = leading_curve(arena, analysis);
    MetricIds ids = metrics_in_unit(arena, sweep, unit);
    bool times = string_equal(unit, "s");
    if (!on_problem || !ids.count)
        return;
    const char *name = section->charts.count
                           ? arena_printf(arena, "metrics-%zu", section->charts.count + 1)
                           : "metrics";
    Chart *chart = chart_new(arena, name,
                             times   ? "Timers"
                             : *unit ? arena_printf(arena, "Metrics in %s", unit)
                                     : "Metrics");
    chart->caption = "Whiskers are 95% intervals, where wide enough to see.";
    chart->y = (ChartAxis){times ? "Time" : unit, .seconds = times};
    if (curve)
        add_lines(chart, curve, &ids);
    else
        add_bars(chart, sweep, on_problem, &ids);
    /* The measure alone has charts of its own. */
    if (chart->series.count > 1 || ids.items[ids.count - 1] != analysis->measure)
        chart_finish(chart, &section->charts);
}

static Table metrics_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    uint32_t axes = axes_worth_naming(sweep);
    Table table =
        table_of_cases(arena, "Every metric, with its ratio to the baseline's", sweep, axes);
    MetricIds ids = {0};
    for (MetricId id = 0; id < sweep->metrics.count; id++) {
        if (!metric_is_user_defined(&sweep->metrics.items[id]))
            continue;
        list_push(arena, &ids, id);
        table_add_column(&table, sweep->metrics.items[id].label, true);
        table_add_column(&table, arena_printf(arena, "%s speedup", sweep->metrics.items[id].label),
                         true);
    }
    LIST_EACH (summary, analysis->cases) {
        if (!ids.count || !summary_is_ok(summary))
            continue;
        table_add_case(&table, sweep, summary->sweep_case, axes, false);
        LIST_EACH (id, ids) {
            /* A bare number gets no speedup, since the config does not say which way is better. */
            bool has_ratio =
                metric_is_shown(&sweep->metrics.items[*id]) && summary->baseline != summary;
            Estimate speedup = has_ratio ? summary->speedup[*id] : NO_ESTIMATE;
            table_add_rounded(&table, rounded_median(summary, *id),
                              summary->values[*id].median.value);
            table_add_ratio(&table, speedup);
        }
    }
    table_drop_empty_columns(&table);
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    Strings units = units_of_own_metrics(section->arena, analysis->sweep);
    section->introduction = "A speedup above 1 is better, whichever way the metric goes.";
    for (size_t i = 0; i < units.count && i < MOST_CHARTS; i++)
        add_chart(section, analysis, units.items[i]);
    section_add_table(section, metrics_table, OPEN_IF_SHORT);
}

const Topic topic_metrics = {"metrics", "Metrics", add_findings, fill_section};
