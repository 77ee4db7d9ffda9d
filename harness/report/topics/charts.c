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

const char *chart_axis_label(const Axis *axis) {
    static const char *const labels[AXIS_USER] = {
        [AXIS_RESOLUTION] = "Resolution (pixels)",
        [AXIS_ITERATIONS] = "Iterations",
        [AXIS_REGION] = "Region",
        [AXIS_SIZE] = "Size (elements)",
        [AXIS_THREADS] = "Threads",
        [AXIS_SCHEDULE] = "Schedule",
        [AXIS_BLOCK_SIZE] = "Block size (threads)",
        [AXIS_GRID_SIZE] = "Grid size (blocks)",
    };
    return axis->kind == AXIS_USER ? axis->name : labels[axis->kind];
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
    int region = sweep_axis_of_kind(sweep, AXIS_REGION);
    uint32_t axes = region < 0 ? ~0u : ~(1u << region) | axes_that_vary(sweep);
    return values_name(arena, sweep, problem->values, except < 0 ? axes : axes & ~(1u << except));
}

void chart_note_left_out(Chart *chart, size_t left_out) {
    bool has_subtitle = chart->subtitle && *chart->subtitle;
    if (left_out)
        chart->subtitle =
            arena_printf(chart->arena, "%s%s(%zu more not shown)",
                         has_subtitle ? chart->subtitle : "", has_subtitle ? " " : "", left_out);
}
