/* The user's own metrics side by side. Those with one unit share a chart. */
#include "analysis/scaling.h"
#include "analysis/trend.h"
#include "report/topics/topic.h"

enum { MOST_CHARTS = 4, MOST_FOUND = 4, MOST_BAR_GROUPS = 20 };

/* The metrics that the user has named, in the config's order, if some case has them. Kernel time
 * stands with their times. */
static void add_metrics_in_unit(Figure *figure, const SummaryRefs *cases, const char *unit) {
    for (MetricId id = 0; id < figure->sweep->metrics.count; id++) {
        const Metric *metric = &figure->sweep->metrics.items[id];
        bool measured = false;
        LIST_EACH (summary, *cases)
            measured = measured || (*summary)->values[id].count;
        if (!measured || !(metric_is_shown(metric) || id == METRIC_KERNEL) ||
            !string_equal(metric->unit, unit))
            continue;
        SummaryColumn column = median_column(figure->arena, figure->sweep, id);
        column.label = metric->label;
        figure_add_value(figure, column);
    }
}

static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    const ProblemSummary *on_problem = headline_problem(analysis);
    const Summary *best =
        on_problem ? problem_fastest(on_problem, SIDE_ANY, APPROACH_FULL, analysis->measure) : NULL;
    Text text = {0};
    size_t found = 0;
    for (MetricId id = 0; best && id < sweep->metrics.count && found < MOST_FOUND; id++)
        if (id != analysis->measure && metric_is_shown(&sweep->metrics.items[id]) &&
            best->values[id].count)
            text_printf(&text, "%s%s %s", found++ ? ", " : "", sweep->metrics.items[id].label,
                        rounded_median(best, id).value);
    if (found)
        strings_printf(arena, findings, "The other metrics of %s%s are: %s.",
                       tuned_name(arena, best, VOICE_SPOKEN),
                       at_problem(arena, sweep, on_problem->problem), text_finish(&text, arena));
}

/* Lines along the fastest curve if there is one, and otherwise bars for each variant's best. */
static void add_chart(Section *section, const Analysis *analysis, const char *unit) {
    Arena *arena = section->arena;
    const Sweep *sweep = analysis->sweep;
    const ProblemSummary *on_problem = headline_problem(analysis);
    if (!on_problem)
        return;
    const Curve *curve = fastest_full_curve(arena, analysis, scaling_headline(analysis));
    FigureRequest request = {chart_name(arena, "metrics", section->charts.count + 1),
                             .kind = curve ? FIGURE_LINES : FIGURE_BARS,
                             .x_label = curve ? NULL : "",
                             .title = string_equal(unit, "s") ? "Timers"
                                      : *unit ? arena_printf(arena, "Metrics in %s", unit)
                                              : "Metrics"};
    Figure figure = figure_along(arena, sweep, curve ? sweep->scaling.axis : -1, request);
    SummaryRefs cases = curve ? curve->points : (SummaryRefs){0};
    LIST_EACH (tunings, on_problem->variants)
        if (!curve && tunings->best)
            list_push(arena, &cases, tunings->best);
    add_metrics_in_unit(&figure, &cases, unit);
    /* The measure alone has charts of its own. */
    if (!cases.count ||
        (figure.values.count == 1 && figure.values.items[0]->subject == analysis->measure))
        return;
    LIST_EACH (summary, cases)
        figure_add_case(&figure, *summary);
    const Case *first = cases.items[0]->sweep_case;
    figure.subtitle = comma_joined(arena, curve ? first->variant->name : "",
                                   problem_name(arena, sweep, first->problem, 0));
    figure.most_places = curve ? 0 : MOST_BAR_GROUPS;
    chart_finish(figure_draw(&figure), &section->charts);
}

static void add_metric(Table *table, const Summary *summary, MetricId id) {
    const Metric *metric = &summary->sweep->metrics.items[id];
    /* A bare number gets no speedup, since the config does not say which way is better. */
    bool has_ratio = metric_is_shown(metric) && summary->baseline != summary;
    table_add_rounded(table, metric->label, rounded_median(summary, id),
                      summary->values[id].median.value);
    table_add_ratio(table, arena_printf(table->arena, "%s speedup", metric->label),
                    has_ratio ? summary->speedup[id] : NO_ESTIMATE);
}

static Table metrics_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = {arena, .title = "Every metric, with its ratio to the baseline's"};
    MetricIds ids = {0};
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        if (metric_is_user_defined(&sweep->metrics.items[id]))
            list_push(arena, &ids, id);
    LIST_EACH (summary, analysis->cases) {
        if (!ids.count || !summary_is_ok(summary))
            continue;
        table_add_case(&table, summary, axes_worth_naming(sweep), false);
        LIST_EACH (id, ids)
            add_metric(&table, summary, *id);
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    Strings units = {0};
    LIST_EACH (metric, analysis->sweep->metrics)
        if (metric_is_shown(metric))
            strings_add_once(section->arena, &units, metric->unit);
    section->introduction = "A speedup above 1 is better, whichever way the metric goes.";
    for (size_t i = 0; i < units.count && i < MOST_CHARTS; i++)
        add_chart(section, analysis, units.items[i]);
    section_add_table(section, metrics_table, OPEN_IF_SHORT);
}

const Topic topic_metrics = {"metrics", "Metrics", add_findings, fill_section};
