#include "report/chart/labels.h"

#include "report/names.h"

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

const char *chart_variant_label(Arena *arena, const Variant *variant) {
    return variant->skips_work ? arena_printf(arena, "%s (skips work)", variant->name)
                               : variant->name;
}

const char *chart_problem_label(Arena *arena, const Sweep *sweep, const Problem *problem,
                                int except) {
    uint32_t axes = axes_that_vary(sweep);
    for (size_t i = 0; i < sweep->axes.count; i++)
        axes |= (uint32_t)!sweep->axes.items[i].quiet << i;
    return values_name(arena, sweep, problem->values, except < 0 ? axes : axes & ~(1u << except));
}

void chart_note_left_out(Chart *chart, size_t left_out) {
    bool has_subtitle = chart->subtitle && *chart->subtitle;
    if (left_out)
        chart->subtitle =
            arena_printf(chart->arena, "%s%s(%zu more not shown)",
                         has_subtitle ? chart->subtitle : "", has_subtitle ? " " : "", left_out);
}
