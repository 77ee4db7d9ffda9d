#include "report/chart/labels.h"

#include "analysis/trend.h"
#include "report/words/names.h"

const char *chart_measure_label(Arena *arena, const Sweep *sweep, MetricId measure) {
    return capitalised(arena, measure_phrase(arena, sweep, measure));
}

ChartAxis chart_measure_axis(Arena *arena, const Sweep *sweep, MetricId measure) {
    const Metric *metric = &sweep->metrics.items[measure];
    ChartAxis axis = {chart_measure_label(arena, sweep, measure),
                      .seconds = metric_is_time(metric)};
    if (!axis.seconds && *metric->unit)
        axis.label = arena_printf(arena, "%s (%s)", axis.label, metric->unit);
    return axis;
}

const char *chart_problem_label(Arena *arena, const Sweep *sweep, const Problem *problem,
                                uint32_t except) {
    uint32_t axes = axes_that_vary(sweep);
    for (size_t i = 0; i < sweep->axes.count; i++)
        axes |= (uint32_t)!sweep->axes.items[i].quiet << i;
    return values_name(arena, sweep, problem->values, axes & ~except, VOICE_LISTED);
}

uint32_t axes_of_names(const Sweep *sweep) {
    uint32_t axes = 0;
    for (size_t i = 0; i < sweep->axes.count; i++)
        axes |= (uint32_t)!axis_is_numeric(&sweep->axes.items[i]) << i;
    return axes & axes_of_problem(sweep) & axes_that_vary(sweep);
}

bool problems_are_peers(const Sweep *sweep, const Problem *a, const Problem *b) {
    uint32_t others = axes_of_problem(sweep) & ~axes_of_names(sweep);
    return values_key(0, sweep, a->values, others) == values_key(0, sweep, b->values, others);
}
