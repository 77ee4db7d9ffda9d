/* Each variant's phases, stacked to its end-to-end time. */
#include "analysis/phases.h"
#include "analysis/trend.h"
#include "report/digits.h"
#include "report/topics/charts.h"

/* Past this ratio of totals, the short bars could not be read on a common scale. */
enum { WIDEST_COMMON_SCALE = 15, MOST_BARS = 20 };

static void add_stacks(Chart *chart, const Phases *bars, size_t count, bool as_shares) {
    /* Paul Tol's light scheme, so that no phase has a variant's colour. */
    static const char *const colours[PHASE_COUNT] = {"#CCCCCC", "#EEDD88", "#99DDFF",
                                                     "#4477AA", "#44BB99", "#EE8866"};
    double done[MOST_BARS] = {0};
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        Series *series = chart_add_series(chart, phase_name(phase), MARK_ROWS, colours[phase]);
        series->thickness = 0.65;
        for (size_t i = 0; i < count; i++) {
            const Phases *phases = &bars[i];
            double length = phases->seconds[phase] * (as_shares ? 100 / phases->total : 1);
            if (length > 0)
                chart_add_row(chart, series, (double)i, done[i],
                              (Estimate){done[i] + length, NAN, NAN});
            done[i] += length;
        }
    }
}

void charts_add_phases(Arena *arena, Charts *charts, const Analysis *analysis) {
    const ProblemSummary *on_problem = headline_problem(analysis);
    if (!on_problem)
        return;
    Chart *chart = chart_new(arena, "phases", TOPIC_PHASES, "Where the time goes");
    Phases bars[MOST_BARS];
    size_t count = 0, left_out = 0;
    double least = INFINITY, most = 0;
    LIST_EACH (tunings, on_problem->variants) {
        const Summary *best = variant_fastest(tunings, METRIC_E2E);
        Phases phases;
        if (!best || !phases_of(best, &phases))
            continue;
        if (count == MOST_BARS) {
            left_out++;
            continue;
        }
        chart_add_tick(chart, &chart->y.ticks, (double)count, tunings->variant->name);
        chart_add_tick(chart, &chart->y.opposite, (double)count,
                       arena_string(arena, figure_seconds(best->values[METRIC_E2E].median).value));
        bars[count++] = phases;
        least = fmin(least, phases.total);
        most = fmax(most, phases.total);
    }
    bool as_shares = most > WIDEST_COMMON_SCALE * least;
    chart->subtitle = chart_problem_label(arena, analysis->sweep, on_problem->problem, -1);
    chart->caption = "Each variant at its fastest tuning end to end, with that time on the right.";
    chart_note_left_out(chart, left_out);
    chart->y.scale = SCALE_CATEGORIES;
    chart->x = (ChartAxis){.label = as_shares ? "Share of end-to-end time (%)" : "End-to-end time",
                           .scale = SCALE_LINEAR,
                           .seconds = !as_shares,
                           .max = as_shares ? 100 : 0};
    add_stacks(chart, bars, count, as_shares);
    chart_finish(chart, charts);
}
