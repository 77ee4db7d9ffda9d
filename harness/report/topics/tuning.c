/* How much block sizes, schedules and the like matter, and which are best. */
#include "analysis/tuning.h"
#include "analysis/trend.h"
#include "report/chart/labels.h"
#include "report/names.h"
#include "report/table/cells.h"
#include "report/topics/topic.h"

enum { MOST_AXES = 3, MOST_VALUES = 200, MOST_TIES_NAMED = 12 };

static bool varies_on(const VariantSummary *tunings, size_t axis) {
    LIST_EACH (summary, tunings->cases)
        if (summary_is_ok(summary) &&
            summary->sweep_case->values[axis] != tunings->best->sweep_case->values[axis])
            return true;
    return false;
}

static const ProblemSummary *largest_problem_varying(const Analysis *analysis, size_t axis) {
    const ProblemSummary *largest = NULL;
    LIST_EACH (on_problem, analysis->problems)
        LIST_EACH (tunings, on_problem->variants)
            if (varies_on(tunings, axis) &&
                (!largest ||
                 problem_is_larger(analysis->sweep, on_problem->problem, largest->problem)))
                largest = on_problem;
    return largest;
}

/* The other tuning axes stay where the best case has them. */
static void add_tunings(Chart *chart, const Analysis *analysis, const VariantSummary *tunings,
                        size_t axis) {
    const Sweep *sweep = analysis->sweep;
    uint32_t others = ~(1u << axis);
    Hash best = values_key(0, sweep, tunings->best->sweep_case->values, others);
    Mark mark = axis_is_numeric(&sweep->axes.items[axis]) ? MARK_LINE : MARK_POINTS;
    Series *series = chart_add_variant(chart, chart_variant_label(chart->arena, tunings->variant),
                                       mark, tunings->variant);
    LIST_EACH (summary, tunings->cases) {
        size_t position = summary->sweep_case->values[axis]->position;
        if (position < MOST_VALUES &&
            values_key(0, sweep, summary->sweep_case->values, others) == best)
            chart_add_point(chart, series, (double)position,
                            summary->values[analysis->measure].median);
    }
}

static void add_chart(Arena *arena, Charts *charts, const Analysis *analysis, size_t position,
                      const ProblemSummary *on_problem) {
    const Axis *axis = &analysis->sweep->axes.items[position];
    const char *time = chart_measure_label(arena, analysis->sweep, analysis->measure);
    const char *name = !axis->declared ? arena_printf(arena, "time-tuning-%zu", position)
                                       : arena_printf(arena, "time-%s", axis->name);
    Chart *chart = chart_new(arena, name, arena_printf(arena, "%s by %s", time, axis->name));
    chart->subtitle = chart_problem_label(arena, analysis->sweep, on_problem->problem, -1);
    chart->caption = "Any other tuning is held at its best. Whiskers are 95% intervals, where wide "
                     "enough to see.";
    chart->x = (ChartAxis){.label = axis_label(axis), .scale = SCALE_CATEGORIES};
    chart->y = chart_measure_axis(arena, analysis->sweep, analysis->measure);
    for (size_t i = 0; i < axis->values.count && i < MOST_VALUES; i++)
        chart_add_tick(chart, &chart->x.ticks, (double)i, axis->values.items[i]->text);
    size_t left_out = axis->values.count - chart->x.ticks.count;
    LIST_EACH (tunings, on_problem->variants) {
        if (varies_on(tunings, position) && chart->series.count < MOST_SERIES)
            add_tunings(chart, analysis, tunings, position);
        else
            left_out += varies_on(tunings, position);
    }
    chart_note_left_out(chart, left_out);
    chart_finish(chart, charts);
}

static void charts_add_tuning(Arena *arena, Charts *charts, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    size_t most = charts->count + MOST_AXES;
    for (size_t i = 0; i < sweep->axes.count && charts->count < most; i++) {
        if (!sweep->axes.items[i].tuning || (int)i == sweep->scaling_axis)
            continue;
        const ProblemSummary *on_problem = largest_problem_varying(analysis, i);
        if (on_problem)
            add_chart(arena, charts, analysis, i, on_problem);
    }
}

/* Thread counts have findings of their own, so this is about variants without them. */
static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    const ProblemSummary *on_problem = headline_problem(analysis);
    if (!on_problem)
        return;
    const Summary *worst = NULL;
    Estimate most = {NOTABLE_RATIO, NAN, NAN};
    LIST_EACH (tunings, on_problem->variants) {
        const Summary *its_worst = tuning_of(arena, tunings).worst;
        Estimate ratio = summaries_ratio(its_worst, tunings->best, tunings->measure);
        if (!variant_uses(tunings->variant, analysis->sweep->scaling_axis) && ratio.lo > 1 &&
            ratio.value > most.value) {
            most = ratio;
            worst = its_worst;
        }
    }
    if (!worst)
        return;
    const Sweep *sweep = analysis->sweep;
    uint32_t axes = axes_of_tuning(sweep) & axes_that_vary(sweep);
    Text text = {0};
    text_printf(&text, "Tuning matters for %s: %s takes ", worst->sweep_case->variant->name,
                values_name(arena, sweep, worst->sweep_case->values, axes));
    text_add_ratio(&text, most);
    text_printf(&text, " as long as %s.",
                values_name(arena, sweep, worst->tunings->best->sweep_case->values, axes));
    list_push(arena, findings, text_finish(&text, arena));
}

static const char *describe_ties(Arena *arena, const Sweep *sweep, const Tuning *tuning) {
    Text ties = {0};
    for (size_t i = 0; i < tuning->ties.count && i < MOST_TIES_NAMED; i++)
        text_printf(&ties, "%s%s", i ? "; " : "",
                    values_name(arena, sweep, tuning->ties.items[i]->sweep_case->values,
                                axes_of_tuning(sweep) & axes_that_vary(sweep)));
    if (tuning->ties.count > MOST_TIES_NAMED)
        text_printf(&ties, "; and %zu more", tuning->ties.count - MOST_TIES_NAMED);
    if (tuning->unjudged)
        text_printf(&ties, "%stoo few samples to judge %zu", ties.length ? "; " : "",
                    tuning->unjudged);
    text_add(&ties, ties.length ? "" : "none");
    return text_finish(&ties, arena);
}

static Table tuning_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = table_of_cases(arena, "Best tuning", sweep, axes_that_vary(sweep));
    table_add_column(&table, "time", true);
    table_add_column(&table, "worst / best", true);
    table_add_column(&table, "cannot be told from it", false);
    LIST_EACH (tunings, analysis->variants) {
        Tuning tuning = tuning_of(arena, tunings);
        if (tuning.tunings < 2)
            continue;
        Estimate time = tunings->best->values[tunings->measure].median;
        Estimate spread = summaries_ratio(tuning.worst, tunings->best, tunings->measure);
        table_add_case(&table, sweep, tunings->best->sweep_case, axes_that_vary(sweep), false);
        table_add_figure(&table, figure_median(tunings->best, tunings->measure), time.value);
        table_add_figure(&table, figure_ratio(spread), spread.value);
        table_add_text(&table, describe_ties(arena, sweep, &tuning));
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    charts_add_tuning(section->arena, &section->charts, analysis);
    section_add_table(section, tuning_table, OPEN_IF_SHORT);
}

const Topic topic_tuning = {"tuning", "Tuning", add_findings, fill_section};
