/* Where the time goes: each variant's phases, stacked to its end-to-end time. */
#include "analysis/phases.h"
#include "analysis/trend.h"
#include "report/chart/labels.h"
#include "report/names.h"
#include "report/table/cells.h"
#include "report/topics/topic.h"

/* Past this ratio of totals, the short bars could not be read on a common scale. */
enum { WIDEST_COMMON_SCALE = 15, MOST_BARS = 20 };

typedef struct {
    Phases phases;
    double total;
} Bar;

static void add_stacks(Chart *chart, const Bar *bars, size_t count, bool as_shares) {
    /* This is Paul Tol's light scheme, so that no phase has a variant's colour. */
    static const char *const colours[] = {"#CCCCCC", "#EEDD88", "#99DDFF", "#4477AA", "#44BB99",
                                          "#EE8866", "#FFAABB", "#BBCC33", "#AAAA00"};
    double done[MOST_BARS] = {0};
    for (size_t phase = 0; count && phase < bars->phases.count; phase++) {
        Series *series = chart_add_series(chart, bars->phases.items[phase].label, MARK_ROWS,
                                          colours[phase % COUNT_OF(colours)]);
        series->thickness = 0.65;
        for (size_t i = 0; i < count; i++) {
            double length =
                bars[i].phases.items[phase].seconds * (as_shares ? 100 / bars[i].total : 1);
            if (length > 0)
                chart_add_row(chart, series, (double)i, done[i],
                              (Estimate){done[i] + length, NAN, NAN});
            done[i] += length;
        }
    }
}

static void charts_add_phases(Arena *arena, Charts *charts, const Analysis *analysis) {
    const ProblemSummary *on_problem = headline_problem(analysis);
    if (!on_problem)
        return;
    Chart *chart = chart_new(arena, "phases", "Where the time goes");
    Bar bars[MOST_BARS];
    size_t count = 0, left_out = 0;
    double least = INFINITY, most = 0;
    LIST_EACH (tunings, on_problem->variants) {
        const Summary *best = variant_fastest(tunings, METRIC_E2E);
        Phases phases = best ? phases_of(arena, best) : (Phases){0};
        if (!phases.count)
            continue;
        if (count == MOST_BARS) {
            left_out++;
            continue;
        }
        chart_add_tick(chart, &chart->y.ticks, (double)count, tunings->variant->name);
        chart_add_tick(chart, &chart->y.opposite, (double)count,
                       arena_string(arena, figure_median(best, METRIC_E2E).value));
        double total = best->values[METRIC_E2E].median.value;
        bars[count++] = (Bar){phases, total};
        least = fmin(least, total);
        most = fmax(most, total);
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

static void add_seconds(Table *table, double seconds) {
    Estimate time = {seconds > 0 ? seconds : NAN, NAN, NAN};
    table_add_number(table, figure_seconds(time).value, time.value);
}

static Table phase_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table =
        table_of_cases(arena, "Phases of the median sample", sweep, axes_that_vary(sweep));
    Phases columns = phases_of_sweep(arena, sweep);
    LIST_EACH (phase, columns)
        table_add_column(&table, phase->label, true);
    table_add_column(&table, "end-to-end", true);
    LIST_EACH (tunings, analysis->variants) {
        const Summary *best = variant_fastest(tunings, METRIC_E2E);
        Phases phases = best ? phases_of(arena, best) : (Phases){0};
        if (!phases.count)
            continue;
        table_add_case(&table, sweep, best->sweep_case, axes_that_vary(sweep), false);
        LIST_EACH (phase, phases)
            add_seconds(&table, phase->seconds);
        add_seconds(&table, best->values[METRIC_E2E].median.value);
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    section->introduction =
        "Start-up is all that a program does not report as a phase, its exit included.";
    charts_add_phases(section->arena, &section->charts, analysis);
    section_add_table(section, phase_table, OPEN_IF_SHORT);
}

const Topic topic_phases = {"phases", "Where the time goes", NULL, fill_section};
