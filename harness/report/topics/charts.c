#include "report/topics/charts.h"

#include "report/names.h"

Charts charts_of(Arena *arena, const Analysis *analysis) {
    Charts charts = {0};
    charts_add_trends(arena, &charts, analysis);
    charts_add_scaling(arena, &charts, analysis);
    charts_add_tuning(arena, &charts, analysis);
    charts_add_phases(arena, &charts, analysis);
    charts_add_roofline(arena, &charts, analysis);
    charts_add_drift(arena, &charts, analysis);
    return charts;
}

const char *chart_time_label(MetricId measure) {
    return measure == METRIC_KERNEL ? "Kernel time" : "End-to-end time";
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
