/* Where the time goes: each variant's phases, stacked to its end-to-end time. */
#include "analysis/phases.h"
#include "analysis/trend.h"
#include "report/topics/topic.h"
#include "report/topics/variant_labels.h"

/* Past this ratio of totals, the short bars could not be read on a common scale. */
enum { WIDEST_COMMON_SCALE = 15, MOST_BARS = 24 };

/* This is Paul Tol's light scheme, so that no phase has a variant's colour. */
static const char *const COLOURS[] = {"#CCCCCC", "#EEDD88", "#99DDFF", "#4477AA", "#44BB99",
                                      "#EE8866", "#FFAABB", "#BBCC33", "#AAAA00"};

/* The phase's seconds or, for a column of fractions, its share. */
static ColumnValue get_phase(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    double seconds = phases_of(arena, summary).items[column->subject].seconds;
    double whole = column->kind == COLUMN_FRACTION ? summary->values[METRIC_E2E].median.value : 1;
    return (ColumnValue){NULL, {seconds / whole, NAN, NAN}};
}

/* Returns whether the totals are too far apart for a common scale. */
static bool add_best_cases(Figure *figure, const Analysis *analysis, const Problem *headline) {
    double least = INFINITY, most = 0;
    LIST_EACH (tunings, analysis->variants) {
        const Summary *best = tunings->best;
        if (!best || !problems_are_peers(figure->sweep, best->sweep_case->problem, headline) ||
            !phases_of(figure->arena, best).count)
            continue;
        list_push(figure->arena, &figure->cases, best);
        least = fmin(least, best->values[METRIC_E2E].median.value);
        most = fmax(most, best->values[METRIC_E2E].median.value);
    }
    return most > WIDEST_COMMON_SCALE * least;
}

static const char *label_in_chart(const Figure *figure, const Phases *phases, size_t position) {
    LIST_EACH (best, figure->cases) {
        Phases parts = phases_of(figure->arena, *best);
        LIST_EACH (part, parts)
            if (part->within == phases->items[position].metric && part->seconds > 0)
                return arena_printf(figure->arena, "rest of %s", phases->items[position].label);
    }
    return phases->items[position].label;
}

static void add_chart(Arena *arena, Charts *charts, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    const ProblemSummary *headline = headline_problem(analysis);
    if (!headline)
        return;
    Figure figure = figure_along(arena, sweep, -1,
                                 (FigureRequest){"phases", .kind = FIGURE_STACKED,
                                                 .title = "Where the time goes", .x_label = ""});
    figure_split(&figure, false, axes_of_names(sweep));
    bool as_shares = add_best_cases(&figure, analysis, headline->problem);
    Phases phases = phases_of_sweep(arena, sweep);
    for (size_t i = 0; i < phases.count; i++)
        figure_add_value(&figure, (SummaryColumn){"", label_in_chart(&figure, &phases, i),
                                                  as_shares ? COLUMN_FRACTION : COLUMN_QUANTITY,
                                                  .get = get_phase, .unit = "s", .subject = i});
    figure.lying = true;
    figure.most_places = MOST_BARS;
    figure.request.y_range = (FigureRange){.has_most = as_shares, .most = 100};
    figure.subtitle = problem_name(arena, sweep, headline->problem, axes_of_names(sweep));
    figure_label_variants(&figure);
    figure.caption = "Each variant at its best tuning, with its end-to-end time on the right.";
    Chart *chart = figure_draw(&figure);
    chart->x.label = as_shares ? "Share of end-to-end time" : "End-to-end time";
    for (size_t i = 0; i < chart->series.count; i++)
        chart->series.items[i]->colour = COLOURS[i % COUNT_OF(COLOURS)];
    for (size_t i = 0; i < figure.places.count; i++)
        chart_add_tick(
            chart, &chart->y.opposite, (double)i,
            arena_string(arena, rounded_median(figure.places.items[i], METRIC_E2E).value));
    chart_finish(chart, charts);
}

static void note_overlap(Arena *arena, Table *table, const Sweep *sweep, const Phase *phase) {
    if (phase->within && phase->seconds > 0)
        strings_add_once(arena, &table->notes,
                         arena_printf(arena, "%s %s %s, and is counted once.", phase->label,
                                      sweep->metrics.items[phase->metric].within
                                          ? "is within"
                                          : "seems to overlap",
                                      sweep->metrics.items[phase->within].label));
}

static Table phase_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = {arena, .title = "Phases of the median sample"};
    LIST_EACH (tunings, analysis->variants) {
        const Summary *best = tunings->best;
        Phases phases = best ? phases_of(arena, best) : (Phases){0};
        if (!phases.count)
            continue;
        table_add_case(&table, best, axes_that_vary(sweep), false);
        LIST_EACH (phase, phases) {
            table_add_seconds(&table, phase->label,
                              phase->whole_seconds > 0 ? phase->whole_seconds : NAN);
            note_overlap(arena, &table, sweep, phase);
        }
        table_add_seconds(&table, "end-to-end", best->values[METRIC_E2E].median.value);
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
