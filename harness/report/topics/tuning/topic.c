/* How much block sizes, schedules and the like matter, and which are best. What `tune` found is the
 * point of its report, so that has a topic of its own, which comes early. */
#include "report/topics/topic.h"
#include "analysis/trend.h"
#include "analysis/tuning.h"
#include "report/table/cells.h"
#include "report/topics/tuning/brief.h"
#include "report/topics/tuning/charts.h"
#include "report/topics/tuning/search_charts.h"
#include "report/words/names.h"

enum { MOST_SEARCHES_CHARTED = 3, MOST_TIES_NAMED = 12 };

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
        Text text = {0};
        text_printf(&text, "%s is the best of %s. ",
                    tuned_name(arena, analysis->sweep, tunings->best->sweep_case, VOICE_SPOKEN),
                    tries_phrase(arena, &story));
        if (set_has(tunings->best->result->flags, FLAG_SEARCH_ONLY))
            text_add(&text, "It has not won a race, so it may owe its place to luck.");
        else if (open)
            text_printf(&text, "%zu of the others cannot be told from it.", open);
        else
            text_add(&text, "All the others were measurably worse.");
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
        if (!variant_uses(tunings->variant, analysis->sweep->scaling.axis) && ratio.lo > 1 &&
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
                values_name(arena, sweep, worst->sweep_case->values, axes, VOICE_SPOKEN));
    text_add_ratio(&text, most);
    text_printf(
        &text, " as long as %s.",
        values_name(arena, sweep, worst->tunings->best->sweep_case->values, axes, VOICE_SPOKEN));
    list_push(arena, findings, text_finish(&text, arena));
}

static Table best_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    bool searched = any_has_search(analysis);
    Table table = table_of_cases(arena, "Best tuning", sweep, axes_that_vary(sweep));
    table_add_column(&table, "median", true);
    table_add_column(&table, "speedup", true);
    table_add_column(&table, searched ? "search" : "worst / best", !searched);
    table_add_column(&table, "cannot be told from it", false);
    LIST_EACH (tunings, analysis->variants) {
        Tuning tuning = tuning_of(arena, tunings);
        if (tuning.tunings < 2 && !has_search(tunings))
            continue;
        const Summary *best = tunings->best;
        table_add_case(&table, sweep, best->sweep_case, axes_that_vary(sweep), false);
        table_add_median(&table, best, tunings->measure);
        table_add_ratio(&table, best->speedup[tunings->measure]);
        if (searched) {
            SearchStory story = search_story(arena, tunings);
            table_add_text(&table, tries_phrase(arena, &story));
        } else {
            table_add_ratio(&table, summaries_ratio(tuning.worst, best, tunings->measure));
        }
        table_add_text(&table, ties_phrase(arena, tunings, MOST_TIES_NAMED));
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

static void fill_section(Section *section, const Analysis *analysis) {
    charts_add_tuning(section->arena, &section->charts, analysis);
    if (!any_has_search(analysis))
        section_add_table(section, best_table, OPEN_IF_SHORT);
}

const Topic topic_search = {"search", "Search", add_search_findings, fill_search_section};
const Topic topic_tuning = {"tuning", "Tuning", add_findings, fill_section};
