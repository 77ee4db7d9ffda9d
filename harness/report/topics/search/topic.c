/* What `tune` found, and how its search went. */
#include "report/topics/topic.h"

#include "analysis/trend.h"
#include "report/table/cells.h"
#include "report/topics/search/charts.h"
#include "report/words/names.h"

enum { MOST_SEARCHES_CHARTED = 3, MOST_TIES_NAMED = 12 };

static bool is_worth_showing(const VariantSummary *tunings) {
    return tunings->best && tunings->cases.count > 1 && variant_was_searched(tunings);
}

static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    const ProblemSummary *on_problem = headline_problem(analysis);
    if (!on_problem)
        return;
    LIST_EACH (tunings, on_problem->variants) {
        if (!is_worth_showing(tunings))
            continue;
        SearchOutcome outcome = search_outcome(arena, tunings, false);
        Text text = {0};
        text_printf(&text, "%s is the best of %s. ",
                    tuned_name(arena, analysis->sweep, tunings->best->sweep_case, VOICE_SPOKEN),
                    outcome_counts(arena, &outcome));
        if (!outcome.is_fresh)
            text_add(&text, "It has not won a race, so it may owe its place to luck.");
        else if (!outcome.is_settled)
            text_add(&text, "Some have yet to race against it.");
        else if (outcome.ties.count)
            text_printf(&text, "%zu of the others cannot be told from it.", outcome.ties.count);
        else
            text_add(&text, "All the others were measurably worse.");
        list_push(arena, findings, text_finish(&text, arena));
    }
}

static Table winners_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = table_of_cases(arena, "Winners", sweep, axes_that_vary(sweep));
    table_add_column(&table, measure_name(sweep, analysis->measure), true);
    table_add_column(&table, "speedup", true);
    table_add_column(&table, "search", false);
    table_add_column(&table, "cannot be told from it", false);
    LIST_EACH (tunings, analysis->variants) {
        if (!is_worth_showing(tunings))
            continue;
        SearchOutcome outcome = search_outcome(arena, tunings, false);
        const Summary *best = tunings->best;
        Estimate speedup = best->speedup[analysis->measure];
        table_add_case(&table, sweep, best->sweep_case, axes_that_vary(sweep), false);
        table_add_rounded(&table, rounded_median(best, analysis->measure),
                          best->values[analysis->measure].median.value);
        table_add_ratio(&table, speedup);
        table_add_text(&table, outcome_counts(arena, &outcome));
        table_add_text(&table, outcome_ties(arena, &outcome, MOST_TIES_NAMED));
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    const ProblemSummary *on_problem = headline_problem(analysis);
    section->introduction = "The search tried a part of the tunings, raced the best, and "
                            "measured the winner and the baseline afresh. A tie is named by how it "
                            "differs from the winner.";
    section_add_table(section, winners_table, OPEN_IF_SHORT);
    if (!on_problem)
        return;
    size_t charted = 0;
    LIST_EACH (tunings, on_problem->variants) {
        if (charted == MOST_SEARCHES_CHARTED || !is_worth_showing(tunings))
            continue;
        SearchOutcome outcome = search_outcome(section->arena, tunings, true);
        charts_add_search(section->arena, &section->charts, &outcome, ++charted);
    }
}

const Topic topic_search = {"search", "Search", add_findings, fill_section};
