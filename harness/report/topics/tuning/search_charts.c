/* The charts of one search: its progress, which parameters matter, and a map of the two that matter
 * most. */
#include "analysis/tuning.h"
#include "report/topics/topic.h"

/* A heat map's axis has at most this many bands, which join neighbouring values if need be. */
enum { MOST_BANDS = 24 };

static Chart *search_chart(Arena *arena, const SearchStory *story, const char *name, size_t number,
                           const char *title) {
    const Summary *best = story->tunings->best;
    Chart *chart = chart_new(arena, chart_name(arena, name, number), title);
    const char *problem = problem_name(arena, best->sweep, best->sweep_case->problem, 0);
    chart->subtitle = comma_joined(arena, story->tunings->variant->name, problem);
    return chart;
}

static bool is_better(const SearchStory *story, double value, double so_far) {
    const VariantSummary *tunings = story->tunings;
    bool higher = tunings->best->sweep->metrics.items[tunings->measure].higher_is_better;
    return !isnan(value) && (isnan(so_far) || (higher ? value > so_far : value < so_far));
}

static void add_progress(Arena *arena, Charts *charts, const SearchStory *story, size_t number) {
    const VariantSummary *tunings = story->tunings;
    Chart *chart = search_chart(arena, story, "search-progress", number, "Best so far");
    chart->caption = "Each dot is what the search saw of one tuning, so the best are partly luck. "
                     "Tunings that failed or were cut short have no dot.";
    chart->x = (ChartAxis){.label = "Tunings tried", .scale = SCALE_LINEAR};
    chart->y = chart_axis_of(arena, median_column(arena, tunings->best->sweep, tunings->measure));
    Series *dots = chart_add_series(chart, "a tuning", MARK_DOTS, CHART_GREY);
    Series *steps = chart_add_series(chart, "best so far", MARK_GUIDE, NULL);
    steps->dash = DASH_NONE;
    double best = NAN, place = 0;
    LIST_EACH (tried, story->tried) {
        chart_add_plain_point(chart, dots, ++place, tried->value);
        if (!is_better(story, tried->value, best))
            continue;
        if (!isnan(best))
            chart_add_plain_point(chart, steps, place, best);
        chart_add_plain_point(chart, steps, place, best = tried->value);
    }
    chart_add_plain_point(chart, steps, place, best);
    if (summary_is_fresh(tunings->best))
        chart_add_point(chart,
                        chart_add_series(chart, "winner, measured afresh", MARK_POINTS, NULL),
                        place, tunings->best->values[tunings->measure].median);
    chart_finish(chart, charts);
}

static void add_influences(Arena *arena, Charts *charts, const SearchStory *story,
                           const Influences *influences, size_t number) {
    const Sweep *sweep = story->tunings->best->sweep;
    Chart *chart =
        search_chart(arena, story, "search-influence", number, "Which parameters matter");
    chart->caption =
        "How much a change of that parameter alone moves the result, by a model fitted "
        "to the tunings tried. The shares add up to 100%.";
    chart->x = (ChartAxis){.label = "Share of the influence (%)", .scale = SCALE_LINEAR};
    Series *bars = chart_add_series(chart, NULL, MARK_ROWS, NULL);
    LIST_EACH (influence, *influences)
        chart_add_plain_point(
            chart, bars,
            chart_add_category(chart, &chart->y, sweep->axes.items[influence->axis].name),
            100 * influence->share);
    chart_finish(chart, charts);
}

static int compare_values(const void *a, const void *b) {
    const AxisValue *left = *(AxisValue *const *)a, *right = *(AxisValue *const *)b;
    if (isnan(left->number) != isnan(right->number))
        return isnan(left->number) ? 1 : -1;
    if (left->number < right->number || left->number > right->number)
        return left->number < right->number ? -1 : 1;
    return (left->position > right->position) - (left->position < right->position);
}

/* Gives the chart's axis its bands, numbers rising, and returns each value's band by position. */
static const size_t *add_bands(Chart *chart, ChartAxis *chart_axis, const Axis *axis) {
    AxisValues sorted = {0};
    LIST_EACH (value, axis->values)
        list_push(chart->arena, &sorted, *value);
    if (sorted.count)
        qsort(sorted.items, sorted.count, sizeof(AxisValue *), compare_values);
    size_t *bands = arena_array(chart->arena, sorted.count, sizeof *bands);
    size_t width = (sorted.count + MOST_BANDS - 1) / MOST_BANDS;
    chart_axis->label = axis_label(axis);
    for (size_t first = 0; first < sorted.count; first += width) {
        size_t last = MIN(first + width, sorted.count) - 1;
        const char *label = sorted.items[first]->text;
        if (last > first)
            label = arena_printf(chart->arena, "%s\u2013%s", label, sorted.items[last]->text);
        size_t band = (size_t)chart_add_category(chart, chart_axis, label);
        for (size_t i = first; i <= last; i++)
            bands[sorted.items[i]->position] = band;
    }
    return bands;
}

static void add_heat_map(Arena *arena, Charts *charts, const SearchStory *story,
                         const Influences *influences, size_t number) {
    const VariantSummary *tunings = story->tunings;
    const Sweep *sweep = tunings->best->sweep;
    SummaryColumn value = median_column(arena, sweep, tunings->measure);
    size_t across = influences->items[0].axis, up = influences->items[1].axis;
    Chart *chart =
        search_chart(arena, story, "search-map", number,
                     arena_printf(arena, "%s by %s and %s", capitalised(arena, value.label),
                                  sweep->axes.items[across].name, sweep->axes.items[up].name));
    chart->caption = "Each cell is the best tuning tried with those two values. An empty cell was "
                     "not tried, or gave no result.";
    chart->colour = chart_axis_of(arena, value);
    const size_t *columns = add_bands(chart, &chart->x, &sweep->axes.items[across]);
    const size_t *rows = add_bands(chart, &chart->y, &sweep->axes.items[up]);
    SummaryRefs cells[MOST_BANDS][MOST_BANDS] = {0};
    LIST_EACH (tried, story->tried) {
        const Summary *summary = tried->summary;
        const AxisValue *const *values = summary->sweep_case->values;
        SummaryRefs *cell = &cells[columns[values[across]->position]][rows[values[up]->position]];
        if (!isnan(tried->value))
            list_push(arena, cell, summary);
    }
    Series *series = chart_add_series(chart, NULL, MARK_CELLS, NULL);
    for (size_t column = 0; column < MOST_BANDS; column++) {
        for (size_t row = 0; row < MOST_BANDS; row++) {
            const Summary *best =
                cells[column][row].count ? best_tuning_among(cells[column][row]) : NULL;
            if (best)
                chart_add_cell(chart, series, (double)column, (double)row,
                               best->values[tunings->measure].median);
        }
    }
    chart_finish(chart, charts);
}

void charts_add_search(Arena *arena, Charts *charts, const SearchStory *story, size_t number) {
    add_progress(arena, charts, story, number);
    Influences influences = search_influences(arena, story);
    if (influences.count < 2)
        return;
    add_influences(arena, charts, story, &influences, number);
    add_heat_map(arena, charts, story, &influences, number);
}
