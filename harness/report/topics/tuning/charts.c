/* A chart has one tuning axis along the bottom. Each point is the best case that has that value,
 * whatever its other tuning, so a space that is measured only in part still gives every value one.
 */
#include "report/topics/tuning/charts.h"

#include "analysis/trend.h"
#include "analysis/tuning.h"
#include "report/chart/labels.h"
#include "report/words/names.h"

enum { MOST_AXES = 3, MOST_VALUES = 200 };

typedef struct {
    const Analysis *analysis;
    size_t axis;
    const Problem *problem; /* its peers are shown too */
    LIST(const VariantSummary *) lines;
} TuningView;

static bool varies_on(const VariantSummary *tunings, size_t axis) {
    LIST_EACH (summary, tunings->cases)
        if (summary_is_ok(summary) && tunings->best &&
            summary->sweep_case->values[axis] != tunings->best->sweep_case->values[axis])
            return true;
    return false;
}

/* The view is of the largest problem on which the axis varies. It has no lines if there is none. */
static TuningView view_of(Arena *arena, const Analysis *analysis, size_t axis) {
    const Sweep *sweep = analysis->sweep;
    TuningView view = {analysis, .axis = axis};
    LIST_EACH (on_problem, analysis->problems)
        LIST_EACH (tunings, on_problem->variants)
            if (varies_on(tunings, axis) &&
                (!view.problem || problem_is_larger(sweep, on_problem->problem, view.problem)))
                view.problem = on_problem->problem;
    LIST_EACH (on_problem, analysis->problems)
        LIST_EACH (tunings, on_problem->variants)
            if (varies_on(tunings, axis) &&
                problems_are_peers(sweep, on_problem->problem, view.problem))
                list_push(arena, &view.lines, tunings);
    return view;
}

/* Fills `cases` with an ok case for each of the axis's values. Returns the other tuning axes whose
 * value follows from this one's, as threads do from ranks when their product is fixed. */
static uint32_t tied_axes(const TuningView *view, const Case **cases) {
    const Sweep *sweep = view->analysis->sweep;
    uint32_t tied = axes_of_tuning(sweep) & ~(1u << view->axis), varying = 0;
    const Case *first = view->lines.items[0]->best->sweep_case;
    LIST_EACH (tunings, view->lines) {
        LIST_EACH (summary, (*tunings)->cases) {
            if (!summary_is_ok(summary))
                continue;
            const AxisValue *const *values = summary->sweep_case->values;
            const Case **earlier = &cases[values[view->axis]->position];
            *earlier = *earlier ? *earlier : summary->sweep_case;
            for (size_t i = 0; i < sweep->axes.count; i++) {
                tied &= ~((uint32_t)(!values[i] || values[i] != (*earlier)->values[i]) << i);
                varying |= (uint32_t)(values[i] != first->values[i]) << i;
            }
        }
    }
    return tied & varying;
}

/* Gives each value that has a case a category, whose place goes into `places`. */
static void set_axis(Chart *chart, const TuningView *view, const Case *const *cases, uint32_t tied,
                     double *places) {
    const Sweep *sweep = view->analysis->sweep;
    const Axis *axis = &sweep->axes.items[view->axis];
    Text label = {0};
    text_add(&label, axis_label(axis));
    for (size_t i = 0; i < sweep->axes.count; i++)
        if (set_has(tied, i))
            text_printf(&label, " \u00D7 %s", sweep->axes.items[i].name);
    chart->x.label = text_finish(&label, chart->arena);
    for (size_t value = 0; value < axis->values.count; value++) {
        places[value] = NAN;
        if (!cases[value] || chart->x.ticks.count == MOST_VALUES)
            continue;
        text_add(&label, axis->values.items[value]->text);
        for (size_t i = 0; i < sweep->axes.count; i++)
            if (set_has(tied, i))
                text_printf(&label, "\u00D7%s", cases[value]->values[i]->text);
        places[value] = chart_add_category(chart, &chart->x, text_finish(&label, chart->arena));
    }
}

static void add_line(Chart *chart, const TuningView *view, const VariantSummary *tunings,
                     const double *places) {
    const Sweep *sweep = view->analysis->sweep;
    const Axis *axis = &sweep->axes.items[view->axis];
    const Summary **best = arena_array(chart->arena, axis->values.count, sizeof *best);
    LIST_EACH (summary, tunings->cases) {
        const Summary **so_far = &best[summary->sweep_case->values[view->axis]->position];
        if (summary_is_ok(summary) && summary_is_better_tuning(summary, *so_far))
            *so_far = summary;
    }
    const char *label = chart_variant_label(chart->arena, tunings->variant);
    const char *problem = values_name(chart->arena, sweep, tunings->best->sweep_case->values,
                                      axes_of_names(sweep), VOICE_SHORT);
    Series *series = chart_add_variant(
        chart, *problem ? arena_printf(chart->arena, "%s: %s", problem, label) : label,
        axis_is_numeric(axis) ? MARK_LINE : MARK_BARS, tunings->variant);
    for (size_t value = 0; value < axis->values.count; value++)
        if (!isnan(places[value]))
            chart_add_point(chart, series, places[value],
                            best[value] ? best[value]->values[view->analysis->measure].median
                                        : NO_ESTIMATE);
}

/* Returns the other axes that the chart shows too. */
static uint32_t add_chart(Arena *arena, Charts *charts, const TuningView *view) {
    const Sweep *sweep = view->analysis->sweep;
    const Axis *axis = &sweep->axes.items[view->axis];
    const char *name = axis->declared ? arena_printf(arena, "time-%s", axis->name)
                                      : arena_printf(arena, "time-tuning-%zu", view->axis);
    Chart *chart = chart_new(
        arena, name,
        arena_printf(arena, "%s by %s", chart_measure_label(arena, sweep, view->analysis->measure),
                     axis->name));
    chart->subtitle = chart_problem_label(arena, sweep, view->problem, axes_of_names(sweep));
    chart->caption = "Each point is the best tuning that has that value. Whiskers are 95% "
                     "intervals, where wide enough to see.";
    chart->y = chart_measure_axis(arena, sweep, view->analysis->measure);
    const Case **cases = arena_array(arena, axis->values.count, sizeof *cases);
    double *places = arena_array(arena, axis->values.count, sizeof *places);
    uint32_t tied = tied_axes(view, cases);
    set_axis(chart, view, cases, tied, places);
    size_t left_out = view->lines.count;
    for (size_t i = 0; i < view->lines.count && i < MOST_SERIES; i++, left_out--)
        add_line(chart, view, view->lines.items[i], places);
    for (size_t value = 0; value < axis->values.count; value++)
        left_out += cases[value] && isnan(places[value]);
    chart_note_left_out(chart, left_out);
    chart_finish(chart, charts);
    return tied;
}

void charts_add_tuning(Arena *arena, Charts *charts, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    uint32_t wanted = axes_of_tuning(sweep) & axes_that_vary(sweep);
    size_t most = charts->count + MOST_AXES;
    for (size_t i = 0; i < sweep->axes.count && charts->count < most; i++) {
        if (!set_has(wanted, i) || (int)i == sweep->scaling.axis)
            continue;
        TuningView view = view_of(arena, analysis, i);
        if (view.lines.count)
            wanted &= ~add_chart(arena, charts, &view);
    }
}
