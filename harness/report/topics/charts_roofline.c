/* FLOP rate against arithmetic intensity, under the measured limits. */
#include "analysis/trend.h"
#include "report/names.h"
#include "report/topics/charts.h"

enum { MOST_ROOFS = 4 };

typedef struct {
    const Summary *flops, *bytes;
} Roof;

static double roof_rate(const Summary *limit, RateKind kind) {
    return limit->rate[kind].value / 1e9;
}

static double ridge_of(const Roof *roof) {
    return roof_rate(roof->flops, RATE_FLOPS) / roof_rate(roof->bytes, RATE_BYTES);
}

static const char *roof_label(Arena *arena, const Sweep *sweep, const Roof *roof) {
    const AxisValue *threads = case_threads(sweep, roof->flops->sweep_case);
    size_t count = threads ? (size_t)threads->number : 1;
    return roof->flops->sweep_case->variant->gpu
               ? "limit, GPU"
               : arena_printf(arena, "limit, %zu thread%s", count, plural(count));
}

static void add_roofs(Chart *chart, const Sweep *sweep, const Roof *roofs, size_t count,
                      double least, double most) {
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, ridge_of(&roofs[i]));
        most = fmax(most, ridge_of(&roofs[i]));
    }
    for (size_t i = 0; i < count; i++) {
        const Roof *roof = &roofs[i];
        Series *series =
            chart_add_series(chart, roof_label(chart->arena, sweep, roof), MARK_GUIDE, "#444444");
        series->dash = (Dash)(DASH_NONE + i);
        chart_add_plain_point(chart, series, least / 3,
                              least / 3 * roof_rate(roof->bytes, RATE_BYTES));
        chart_add_plain_point(chart, series, ridge_of(roof), roof_rate(roof->flops, RATE_FLOPS));
        chart_add_plain_point(chart, series, most * 3, roof_rate(roof->flops, RATE_FLOPS));
    }
}

void charts_add_roofline(Arena *arena, Charts *charts, const Analysis *analysis) {
    const ProblemSummary *on_problem = headline_problem(analysis);
    if (!on_problem)
        return;
    Chart *chart = chart_new(arena, "roofline", TOPIC_LIMITS, "Roofline");
    Roof roofs[MOST_ROOFS];
    size_t count = 0, left_out = 0;
    double least = INFINITY, most = 0;
    LIST_EACH (tunings, on_problem->variants) {
        const Summary *best = tunings->best;
        if (!best || !best->limit[RATE_FLOPS] || !best->limit[RATE_BYTES])
            continue;
        size_t roof = 0;
        while (roof < count && roofs[roof].flops != best->limit[RATE_FLOPS])
            roof++;
        if (roof == MOST_ROOFS || chart->series.count == MOST_SERIES) {
            left_out++;
            continue;
        }
        roofs[roof] = (Roof){best->limit[RATE_FLOPS], best->limit[RATE_BYTES]};
        count += roof == count;
        double intensity = best->rate[RATE_FLOPS].value / best->rate[RATE_BYTES].value;
        const char *label =
            case_name(arena, analysis->sweep, best->sweep_case,
                      analysis->sweep->scaling_axis < 0 ? 0 : 1u << analysis->sweep->scaling_axis);
        chart_add_point(chart, chart_add_variant(chart, label, MARK_POINTS, tunings->variant),
                        intensity, estimate_scaled(best->rate[RATE_FLOPS], 1e-9));
        least = fmin(least, intensity);
        most = fmax(most, intensity);
    }
    add_roofs(chart, analysis->sweep, roofs, count, least, most);
    chart->subtitle = chart_problem_label(arena, analysis->sweep, on_problem->problem, -1);
    chart->caption = "Each variant at its best tuning. Under the slope of its limit a variant is "
                     "bound by memory, under the flat part by arithmetic.";
    chart_note_left_out(chart, left_out);
    chart->x = (ChartAxis){.label = "Arithmetic intensity (FLOP/byte)", .scale = SCALE_LOG};
    chart->y = (ChartAxis){.label = "Rate (GFLOP/s)", .scale = SCALE_LOG};
    chart_finish(chart, charts);
}
