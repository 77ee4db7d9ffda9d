/* How much block sizes, schedules and the like matter, and which are best. */
#include "report/topics/topic.h"
#include "analysis/trend.h"
#include "analysis/tuning.h"
#include "report/table/cells.h"
#include "report/topics/search/outcome.h"
#include "report/topics/tuning/charts.h"
#include "report/words/names.h"

enum { MOST_TIES_NAMED = 12 };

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

static const char *describe_ties(Arena *arena, const Sweep *sweep, const Tuning *tuning) {
    Text ties = {0};
    for (size_t i = 0; i < tuning->ties.count && i < MOST_TIES_NAMED; i++)
        text_printf(&ties, "%s%s", i ? "; " : "",
                    values_name(arena, sweep, tuning->ties.items[i]->sweep_case->values,
                                axes_of_tuning(sweep) & axes_that_vary(sweep), VOICE_LISTED));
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
        if (tuning.tunings < 2 || variant_was_searched(tunings))
            continue;
        Estimate time = tunings->best->values[tunings->measure].median;
        Estimate spread = summaries_ratio(tuning.worst, tunings->best, tunings->measure);
        table_add_case(&table, sweep, tunings->best->sweep_case, axes_that_vary(sweep), false);
        table_add_rounded(&table, rounded_median(tunings->best, tunings->measure), time.value);
        table_add_ratio(&table, spread);
        table_add_text(&table, describe_ties(arena, sweep, &tuning));
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    charts_add_tuning(section->arena, &section->charts, analysis);
    section_add_table(section, tuning_table, OPEN_IF_SHORT);
}

const Topic topic_tuning = {"tuning", "Tuning", add_findings, fill_section};
