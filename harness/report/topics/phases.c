/* Where the time goes: each variant's phases, stacked to its end-to-end time. */
#include "analysis/phases.h"
#include "analysis/trend.h"
#include "report/chart/labels.h"
#include "report/table/cells.h"
#include "report/topics/topic.h"
#include "report/words/characters.h"
#include "report/words/names.h"

/* Past this ratio of totals, the short bars could not be read on a common scale. */
enum { WIDEST_COMMON_SCALE = 15, MOST_BARS = 24, LONGEST_PROBLEM_NAME = 14 };

typedef struct {
    Phases phases;
    double total;
} Bar;

typedef struct {
    Bar items[MOST_BARS];
    size_t count, left_out;
    double least, most;
} Bars;

static void add_stacks(Chart *chart, const Bars *bars, bool as_shares) {
    /* This is Paul Tol's light scheme, so that no phase has a variant's colour. */
    static const char *const colours[] = {"#CCCCCC", "#EEDD88", "#99DDFF", "#4477AA", "#44BB99",
                                          "#EE8866", "#FFAABB", "#BBCC33", "#AAAA00"};
    const Phases *phases = &bars->items[0].phases;
    for (size_t phase = 0; phase < phases->count; phase++) {
        Series *series = chart_add_series(chart, phases->items[phase].label, MARK_ROWS,
                                          colours[phase % COUNT_OF(colours)]);
        for (size_t i = 0; i < bars->count; i++) {
            const Bar *bar = &bars->items[i];
            double length = bar->phases.items[phase].seconds * (as_shares ? 100 / bar->total : 1);
            if (length > 0)
                chart_add_row(chart, series, (double)i, (Estimate){length, NAN, NAN});
        }
    }
}

static void add_bar(Chart *chart, Bars *bars, const Summary *best, uint32_t named_axes) {
    Phases phases = phases_of(chart->arena, best);
    if (!phases.count)
        return;
    if (bars->count == MOST_BARS) {
        bars->left_out++;
        return;
    }
    const char *problem =
        values_name(chart->arena, best->sweep, best->sweep_case->values, named_axes, VOICE_SHORT);
    double y =
        chart_add_category(chart, &chart->y,
                           arena_printf(chart->arena, "%s%s%s",
                                        text_shortened(chart->arena, problem, LONGEST_PROBLEM_NAME),
                                        *problem ? ": " : "", best->sweep_case->variant->name));
    chart_add_tick(chart, &chart->y.opposite, y,
                   arena_string(chart->arena, rounded_median(best, METRIC_E2E).value));
    double total = best->values[METRIC_E2E].median.value;
    bars->items[bars->count++] = (Bar){phases, total};
    bars->least = fmin(bars->least, total);
    bars->most = fmax(bars->most, total);
}

static void add_chart(Arena *arena, Charts *charts, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    const ProblemSummary *headline = headline_problem(analysis);
    if (!headline)
        return;
    Chart *chart = chart_new(arena, "phases", "Where the time goes");
    Bars bars = {.least = INFINITY};
    LIST_EACH (on_problem, analysis->problems)
        LIST_EACH (tunings, on_problem->variants)
            if (tunings->best && problems_are_peers(sweep, on_problem->problem, headline->problem))
                add_bar(chart, &bars, tunings->best, axes_of_names(sweep));
    bool as_shares = bars.most > WIDEST_COMMON_SCALE * bars.least;
    chart->subtitle = chart_problem_label(arena, sweep, headline->problem, axes_of_names(sweep));
    chart->caption = "Each variant at its best tuning, with its end-to-end time on the right.";
    chart_note_left_out(chart, bars.left_out);
    chart->stacked = true;
    chart->x = (ChartAxis){.label = as_shares ? "Share of end-to-end time (%)" : "End-to-end time",
                           .scale = SCALE_LINEAR,
                           .seconds = !as_shares,
                           .max = as_shares ? 100 : 0};
    add_stacks(chart, &bars, as_shares);
    chart_finish(chart, charts);
}

static void add_seconds(Table *table, double seconds) {
    Estimate time = {seconds > 0 ? seconds : NAN, NAN, NAN};
    table_add_number(table, rounded_seconds(time).value, time.value);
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
        const Summary *best = tunings->best;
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
    add_chart(section->arena, &section->charts, analysis);
    section_add_table(section, phase_table, OPEN_IF_SHORT);
}

const Topic topic_phases = {"phases", "Where the time goes", NULL, fill_section};
