/* How much block sizes, schedules and the like matter, and which are best. What `tune` found is the
 * point of its report, so that has a topic of its own, which comes early. */
#include "report/topics/topic.h"
#include "analysis/trend.h"
#include "analysis/tuning.h"
#include "report/topics/tuning/brief.h"

enum {
    MOST_SEARCHES_CHARTED = 3,
    MOST_AXES_CHARTED = 3,
    MOST_VALUES_CHARTED = 200,
    MOST_TIES_NAMED = 12
};

static bool has_search(const VariantSummary *tunings) {
    return tunings->best && tunings->cases.count > 1 && variant_was_searched(tunings);
}

static bool any_has_search(const Analysis *analysis) {
    LIST_EACH (tunings, analysis->variants)
        if (has_search(tunings))
            return true;
    return false;
}

static void add_search_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    const ProblemSummary *on_problem = headline_problem(analysis);
    if (!on_problem)
        return;
    LIST_EACH (tunings, on_problem->variants) {
        if (!has_search(tunings))
            continue;
        SearchStory story = search_story(arena, tunings);
        Tuning tuning = tuning_of(arena, tunings);
        size_t open = tuning.ties.count + tuning.unjudged;
        const char *untimed = untimed_phrase(arena, &story);
        Text text = {0};
        text_printf(&text, "%s%s is the best of %s. ",
                    opening_at_problem(arena, analysis->sweep, on_problem->problem),
                    tuned_name(arena, tunings->best, VOICE_SPOKEN), tries_phrase(arena, &story));
        if (set_has(tunings->best->result->flags, FLAG_SEARCH_ONLY))
            text_add(&text, "It has not won a race, so it may owe its place to luck.");
        else if (open)
            text_printf(&text, "%zu of the others cannot be told from it.", open);
        else if (!untimed)
            text_add(&text, "All the others were measurably worse.");
        if (untimed)
            text_printf(&text, "%s%s.", string_ends_with(text.bytes, " ") ? "" : " ", untimed);
        list_push(arena, findings, text_finish(&text, arena));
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
        if (!variant_uses(tunings->variant, analysis->sweep->scaling.axis) &&
            ratio_order(ratio) == ORDER_ABOVE && ratio.value > most.value) {
            most = ratio;
            worst = its_worst;
        }
    }
    if (!worst)
        return;
    const Sweep *sweep = analysis->sweep;
    uint32_t axes = axes_of_tuning(sweep) & axes_that_vary(sweep);
    const Case *best = worst->tunings->best->sweep_case;
    MetricId measure = worst->tunings->measure;
    SpokenSpeedup words = spoken_speedup(arena, sweep, ratio_inverse(most), measure);
    strings_printf(
        arena, findings, "Tuning matters for %s: %s %s %s %s %s %s.", best->variant->name,
        values_name(arena, sweep, worst->sweep_case->values, axes, VOICE_SPOKEN), words.verb,
        words.amount, words.than, values_name(arena, sweep, best->values, axes, VOICE_SPOKEN),
        spoken_measure(arena, sweep, measure));
}

static Table best_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    bool searched = any_has_search(analysis);
    Table table = {arena, .title = "Best tuning"};
    LIST_EACH (tunings, analysis->variants) {
        Tuning tuning = tuning_of(arena, tunings);
        if (tuning.tunings < 2 && !has_search(tunings))
            continue;
        const Summary *best = tunings->best;
        table_add_case(&table, best, axes_that_vary(sweep), false);
        table_add_median(&table, "median", best, tunings->measure);
        table_add_ratio(&table, "speedup", best->speedup[tunings->measure]);
        if (searched) {
            SearchStory story = search_story(arena, tunings);
            table_add_text(&table, "search", tries_phrase(arena, &story));
        } else {
            table_add_ratio(&table, "worst / best",
                            summaries_ratio(tuning.worst, best, tunings->measure));
        }
        table_add_text(&table, "cannot be told from it",
                       ties_phrase(arena, tunings, MOST_TIES_NAMED));
    }
    return table;
}

static void fill_search_section(Section *section, const Analysis *analysis) {
    if (!any_has_search(analysis))
        return;
    section->introduction = "The search tried a part of the tunings, raced the best, and "
                            "measured the winner and the baseline afresh. A tie is named by how it "
                            "differs from the winner.";
    section_add_table(section, best_table, OPEN_IF_SHORT);
    const ProblemSummary *on_problem = headline_problem(analysis);
    if (!on_problem)
        return;
    size_t charted = 0;
    LIST_EACH (tunings, on_problem->variants) {
        if (charted == MOST_SEARCHES_CHARTED || !has_search(tunings))
            continue;
        SearchStory story = search_story(section->arena, tunings);
        charts_add_search(section->arena, &section->charts, &story, ++charted);
    }
}

static bool varies_on(const VariantSummary *tunings, size_t axis) {
    LIST_EACH (summary, tunings->cases)
        if (summary_is_ok(summary) && tunings->best &&
            summary->sweep_case->values[axis] != tunings->best->sweep_case->values[axis])
            return true;
    return false;
}

/* The largest problem on which the axis varies, or NULL. */
static const Problem *problem_to_chart(const Analysis *analysis, size_t axis) {
    const Problem *largest = NULL;
    LIST_EACH (on_problem, analysis->problems)
        LIST_EACH (tunings, on_problem->variants)
            if (varies_on(tunings, axis) &&
                (!largest || problem_is_larger(analysis->sweep, on_problem->problem, largest)))
                largest = on_problem->problem;
    return largest;
}

/* The other tuning axes whose value follows from this one's, as threads do from ranks when their
 * product is fixed. */
static uint32_t tied_axes(const Figure *figure, size_t axis) {
    const Sweep *sweep = figure->sweep;
    const Case **firsts =
        arena_array(figure->arena, sweep->axes.items[axis].values.count, sizeof *firsts);
    uint32_t tied = axes_of_tuning(sweep) & ~(1u << axis), varying = 0;
    LIST_EACH (summary, figure->cases) {
        const AxisValue *const *values = (*summary)->sweep_case->values;
        const Case **first = &firsts[values[axis]->position];
        *first = *first ? *first : (*summary)->sweep_case;
        for (size_t i = 0; i < sweep->axes.count; i++) {
            tied &= ~((uint32_t)(!values[i] || values[i] != (*first)->values[i]) << i);
            varying |= (uint32_t)(values[i] != figure->cases.items[0]->sweep_case->values[i]) << i;
        }
    }
    return tied & varying;
}

static void name_tied_axis(const Figure *figure, size_t tied) {
    ChartAxis *x = &figure->chart->x;
    x->label =
        arena_printf(figure->arena, "%s \u00D7 %s", x->label, figure->sweep->axes.items[tied].name);
    for (size_t i = 0; i < figure->places.count; i++)
        x->ticks.items[i].label =
            arena_printf(figure->arena, "%s\u00D7%s", x->ticks.items[i].label,
                         figure->places.items[i]->sweep_case->values[tied]->text);
}

/* Each point is the best case that has that value, whatever its other tuning, so a space that is
 * measured only in part still gives every value one. Returns the other axes that it shows too. */
static uint32_t add_chart(Section *section, const Analysis *analysis, size_t position,
                          const Problem *problem) {
    Arena *arena = section->arena;
    const Sweep *sweep = analysis->sweep;
    const Axis *axis = &sweep->axes.items[position];
    SummaryColumn value = median_column(arena, sweep, analysis->measure);
    FigureRequest request = {
        axis->declared ? arena_printf(arena, "time-%s", axis->name)
                       : arena_printf(arena, "time-tuning-%zu", position),
        .kind = axis_is_numeric(axis) ? FIGURE_LINES : FIGURE_BARS, .x_scale = FIGURE_EVEN,
        .title = arena_printf(arena, "%s by %s", capitalised(arena, value.label), axis->name)};
    Figure figure = figure_along(arena, sweep, (int)position, request);
    figure_add_value(&figure, value);
    figure_split(&figure, true, axes_of_names(sweep));
    figure_remark_on_variants(&figure);
    LIST_EACH (tunings, analysis->variants)
        if (varies_on(tunings, position) &&
            problems_are_peers(sweep, tunings->best->sweep_case->problem, problem))
            LIST_EACH (summary, tunings->cases)
                figure_add_case(&figure, summary);
    figure.subtitle = problem_name(arena, sweep, problem, axes_of_names(sweep));
    figure.has_gaps = true;
    figure.most_places = MOST_VALUES_CHARTED;
    Chart *chart = figure_draw(&figure);
    uint32_t tied = tied_axes(&figure, position);
    for (size_t i = 0; i < sweep->axes.count; i++)
        if (set_has(tied, i))
            name_tied_axis(&figure, i);
    chart_finish(chart, &section->charts);
    return tied;
}

static void add_charts(Section *section, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    uint32_t wanted = axes_of_tuning(sweep) & axes_that_vary(sweep);
    for (size_t i = 0; i < sweep->axes.count && section->charts.count < MOST_AXES_CHARTED; i++) {
        const Problem *problem = set_has(wanted, i) && (int)i != sweep->scaling.axis
                                     ? problem_to_chart(analysis, i)
                                     : NULL;
        if (problem)
            wanted &= ~add_chart(section, analysis, i, problem);
    }
}

static void fill_section(Section *section, const Analysis *analysis) {
    add_charts(section, analysis);
    if (!any_has_search(analysis))
        section_add_table(section, best_table, OPEN_IF_SHORT);
}

const Topic topic_search = {"search", "Search", add_search_findings, fill_search_section};
const Topic topic_tuning = {"tuning", "Tuning", add_findings, fill_section};
