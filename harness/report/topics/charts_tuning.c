/* Time by block size, schedule and the like. */
#include "analysis/trend.h"
#include "report/topics/charts.h"

enum { MOST_AXES = 3, MOST_VALUES = 200 };

static bool varies_on(const VariantSummary *tunings, size_t axis) {
    LIST_EACH (summary, tunings->cases)
        if (summary_is_ok(summary) &&
            summary->sweep_case->values[axis] != tunings->best->sweep_case->values[axis])
            return true;
    return false;
}

static const ProblemSummary *largest_problem_varying(const Analysis *analysis, size_t axis) {
    const ProblemSummary *largest = NULL;
    LIST_EACH (on_problem, analysis->problems)
        LIST_EACH (tunings, on_problem->variants)
            if (varies_on(tunings, axis) &&
                (!largest ||
                 problem_is_larger(analysis->sweep, on_problem->problem, largest->problem)))
                largest = on_problem;
    return largest;
}

/* The other tuning axes stay where the best case has them. */
static void add_tunings(Chart *chart, const Analysis *analysis, const VariantSummary *tunings,
                        size_t axis) {
    const Sweep *sweep = analysis->sweep;
    uint32_t others = ~(1u << axis);
    Hash best = values_key(0, sweep, tunings->best->sweep_case->values, others);
    Mark mark = axis_is_numeric(&sweep->axes.items[axis]) ? MARK_LINE : MARK_POINTS;
    Series *series = chart_add_variant(chart, chart_variant_label(chart->arena, tunings->variant),
                                       mark, tunings->variant);
    LIST_EACH (summary, tunings->cases) {
        size_t position = summary->sweep_case->values[axis]->position;
        if (position < MOST_VALUES &&
            values_key(0, sweep, summary->sweep_case->values, others) == best)
            chart_add_point(chart, series, (double)position,
                            summary->values[analysis->measure].median);
    }
}

static void add_chart(Arena *arena, Charts *charts, const Analysis *analysis, size_t position,
                      const ProblemSummary *on_problem) {
    const Axis *axis = &analysis->sweep->axes.items[position];
    const char *time = chart_time_label(analysis->measure);
    const char *name = !axis->declared ? arena_printf(arena, "time-tuning-%zu", position)
                                       : arena_printf(arena, "time-%s", axis->name);
    Chart *chart =
        chart_new(arena, name, TOPIC_TUNING, arena_printf(arena, "%s by %s", time, axis->name));
    chart->subtitle = chart_problem_label(arena, analysis->sweep, on_problem->problem, -1);
    chart->caption = "Any other tuning is held at its best. Whiskers are 95% intervals, where wide "
                     "enough to see.";
    chart->x = (ChartAxis){.label = axis_label(axis), .scale = SCALE_CATEGORIES};
    chart->y = (ChartAxis){.label = time, .seconds = true};
    for (size_t i = 0; i < axis->values.count && i < MOST_VALUES; i++)
        chart_add_tick(chart, &chart->x.ticks, (double)i, axis->values.items[i]->text);
    size_t left_out = axis->values.count - chart->x.ticks.count;
    LIST_EACH (tunings, on_problem->variants) {
        if (varies_on(tunings, position) && chart->series.count < MOST_SERIES)
            add_tunings(chart, analysis, tunings, position);
        else
            left_out += varies_on(tunings, position);
    }
    chart_note_left_out(chart, left_out);
    chart_finish(chart, charts);
}

void charts_add_tuning(Arena *arena, Charts *charts, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    size_t most = charts->count + MOST_AXES;
    for (size_t i = 0; i < sweep->axes.count && charts->count < most; i++) {
        if (!sweep->axes.items[i].tuning || (int)i == sweep->scaling_axis)
            continue;
        const ProblemSummary *on_problem = largest_problem_varying(analysis, i);
        if (on_problem)
            add_chart(arena, charts, analysis, i, on_problem);
    }
}
