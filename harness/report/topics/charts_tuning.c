/* Time by block size, schedule and the like. */
#include "analysis/trend.h"
#include "report/topics/charts.h"

enum { MOST_AXES = 3, MOST_VALUES = 200 };

static bool varies_on(const Entry *entry, size_t axis) {
    LIST_EACH (summary, entry->cases)
        if (summary_is_ok(summary) &&
            summary->spec->values[axis] != entry->best->spec->values[axis])
            return true;
    return false;
}

static const Contest *largest_contest_varying(const Analysis *analysis, size_t axis) {
    const Contest *largest = NULL;
    LIST_EACH (contest, analysis->contests)
        LIST_EACH (entry, contest->entries)
            if (varies_on(entry, axis) &&
                (!largest ||
                 problem_is_larger(analysis->sweep, contest->problem, largest->problem)))
                largest = contest;
    return largest;
}

/* The other tuning axes stay where the best case has them. */
static void add_entry(Chart *chart, const Analysis *analysis, const Entry *entry, size_t axis) {
    const Sweep *sweep = analysis->sweep;
    uint32_t others = ~(1u << axis);
    Hash best = values_key(0, sweep, entry->best->spec->values, others);
    Mark mark = axis_is_numeric(&sweep->axes.items[axis]) ? MARK_LINE : MARK_POINTS;
    Series *series = chart_add_variant(chart, chart_variant_label(chart->arena, entry->variant),
                                       mark, entry->variant);
    LIST_EACH (summary, entry->cases) {
        size_t position = summary->spec->values[axis]->position;
        if (position < MOST_VALUES && values_key(0, sweep, summary->spec->values, others) == best)
            chart_add_point(chart, series, (double)position,
                            summary->time[analysis->measure].median);
    }
}

static void add_chart(Arena *arena, Charts *charts, const Analysis *analysis, size_t position,
                      const Contest *contest) {
    const Axis *axis = &analysis->sweep->axes.items[position];
    const char *time = chart_time_label(analysis->measure);
    const char *name = axis->kind == AXIS_USER ? arena_printf(arena, "time-tuning-%zu", position)
                                               : arena_printf(arena, "time-%s", axis->name);
    Chart *chart =
        chart_new(arena, name, TOPIC_TUNING, arena_printf(arena, "%s by %s", time, axis->name));
    chart->subtitle = chart_problem_label(arena, analysis->sweep, contest->problem, -1);
    chart->caption = "Any other tuning is held at its best. Whiskers are 95% intervals, where wide "
                     "enough to see.";
    chart->x = (ChartAxis){.label = chart_axis_label(axis), .scale = SCALE_CATEGORIES};
    chart->y = (ChartAxis){.label = time, .seconds = true};
    for (size_t i = 0; i < axis->values.count && i < MOST_VALUES; i++)
        chart_add_tick(chart, &chart->x.ticks, (double)i, axis->values.items[i]->text);
    size_t left_out = axis->values.count - chart->x.ticks.count;
    LIST_EACH (entry, contest->entries) {
        if (varies_on(entry, position) && chart->series.count < MOST_SERIES)
            add_entry(chart, analysis, entry, position);
        else
            left_out += varies_on(entry, position);
    }
    chart_note_left_out(chart, left_out);
    chart_finish(chart, charts);
}

void charts_add_tuning(Arena *arena, Charts *charts, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    size_t most = charts->count + MOST_AXES;
    for (size_t i = 0; i < sweep->axes.count && charts->count < most; i++) {
        if (!sweep->axes.items[i].tuning || (int)i == sweep->scaling_axis)
            continue;
        const Contest *contest = largest_contest_varying(analysis, i);
        if (contest)
            add_chart(arena, charts, analysis, i, contest);
    }
}
