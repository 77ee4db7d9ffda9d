/* Which variant is the fastest, and by how much. */
#include "report/topics/topic.h"
#include "analysis/suite.h"
#include "analysis/trend.h"
#include "report/names.h"
#include "report/precision.h"
#include "report/topics/speedup/notes.h"
#include "report/topics/speedup/table.h"
#include "report/topics/trend_charts.h"

static void add_speedups(Text *text, Arena *arena, const Sweep *sweep, const Summary *summary,
                         MetricId measure) {
    text_printf(text, "%s of %s", figure_median(summary, measure).value,
                measure_phrase(arena, sweep, measure));
    if (summary->baseline == summary || !estimate_exists(summary->speedup[measure]))
        return;
    text_add(text, ", a speedup of ");
    text_add_ratio(text, summary->speedup[measure]);
    text_printf(text, " over %s", tuned_name(arena, sweep, summary->baseline->sweep_case));
    if (measure != METRIC_E2E && estimate_exists(summary->speedup[METRIC_E2E])) {
        text_add(text, "; end to end, ");
        text_add_ratio(text, summary->speedup[METRIC_E2E]);
    }
    if (summary->result->flags >> FLAG_UNCHECKED & 1)
        text_add(text, "; but its answer could not be checked");
}

/* Returns the number of other variants that the winner was held against. */
static size_t describe_rivals(Text *text, const ProblemSummary *on_problem, const Summary *winner,
                              MetricId measure) {
    size_t rivals = 0, tied = 0, unjudged = 0;
    LIST_EACH (tunings, on_problem->variants) {
        Estimate ratio = summaries_ratio(variant_fastest(tunings, measure), winner, measure);
        if (tunings == winner->tunings || variant_approach(tunings->variant) != APPROACH_FULL ||
            !estimate_exists(ratio))
            continue;
        rivals++;
        unjudged += !estimate_has_interval(ratio);
        if (ratio.lo <= 1)
            text_printf(text, "%s%s", tied++ ? ", " : " It cannot be told from ",
                        tunings->variant->name);
    }
    text_add(text, tied ? "." : "");
    if (unjudged)
        text_add(text, " There are too few samples to say how sure that is.");
    return rivals;
}

static void add_set_apart(Arena *arena, Strings *findings, const Analysis *analysis,
                          const Summary *summary, const char *how, const char *where) {
    Text text = {0};
    text_printf(&text, "%s, %s%s takes ", how,
                tuned_name(arena, analysis->sweep, summary->sweep_case), where);
    add_speedups(&text, arena, analysis->sweep, summary, analysis->measure);
    text_add_char(&text, '.');
    const char *error = answer_error_phrase(arena, summary);
    if (error)
        text_printf(&text, " Its answer is %s.", error);
    list_push(arena, findings, text_finish(&text, arena));
}

static void add_fastest(Arena *arena, Strings *findings, const Analysis *analysis,
                        const ProblemSummary *on_problem) {
    const Sweep *sweep = analysis->sweep;
    MetricId measure = analysis->measure;
    const Summary *winner = problem_fastest(on_problem, SIDE_ANY, APPROACH_FULL, measure);
    const Summary *pruned = problem_fastest(on_problem, SIDE_ANY, APPROACH_SKIPS_WORK, measure);
    const Summary *rough = problem_fastest(on_problem, SIDE_ANY, APPROACH_LESS_PRECISE, measure);
    const char *where = at_problem(arena, sweep, on_problem->problem);
    Text text = {0}, rivals = {0};
    if (winner) {
        const char *name = tuned_name(arena, sweep, winner->sweep_case);
        if (describe_rivals(&rivals, on_problem, winner, measure))
            text_printf(&text, "The fastest variant%s%s%s is %s%s: ", where,
                        rough ? " at full precision" : "", pruned ? " that skips no work" : "",
                        winner->baseline == winner ? "the baseline, " : "", name);
        else
            text_printf(&text, "%s%s takes ", name, where);
        add_speedups(&text, arena, sweep, winner, measure);
        text_printf(&text, ".%s", text_finish(&rivals, arena));
        list_push(arena, findings, text_finish(&text, arena));
    }
    if (pruned)
        add_set_apart(arena, findings, analysis, pruned, "By skipping work", winner ? "" : where);
    if (rough)
        add_set_apart(arena, findings, analysis, rough, "With less precision", winner ? "" : where);
}

static void add_other_winner(Arena *arena, Strings *findings, const Analysis *analysis,
                             const ProblemSummary *on_problem) {
    const Summary *winner = problem_fastest(on_problem, SIDE_ANY, APPROACH_FULL, analysis->measure);
    const Summary *overall = problem_fastest(on_problem, SIDE_ANY, APPROACH_FULL, METRIC_E2E);
    if (!winner || !overall || winner->tunings == overall->tunings)
        return;
    Estimate lead =
        summaries_ratio(variant_fastest(winner->tunings, METRIC_E2E), overall, METRIC_E2E);
    if (!(lead.lo > 1))
        return;
    Text text = {0};
    text_printf(&text, "End to end the order changes: %s takes %s and leads %s by ",
                tuned_name(arena, analysis->sweep, overall->sweep_case),
                figure_median(overall, METRIC_E2E).value, winner->sweep_case->variant->name);
    text_add_ratio(&text, lead);
    text_add_char(&text, '.');
    list_push(arena, findings, text_finish(&text, arena));
}

static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    const ProblemSummary *on_problem = headline_problem(analysis);
    if (!on_problem || suite_axis(analysis->sweep) >= 0) /* No benchmark stands for a suite. */
        return;
    add_fastest(arena, findings, analysis, on_problem);
    add_other_winner(arena, findings, analysis, on_problem);
}

static Table best_table(Arena *arena, const Analysis *analysis) {
    Table table = speedup_table(arena, analysis, SHOW_BEST_TUNINGS);
    table.title = "Each variant at its best tuning";
    notes_add_legend(arena, &table.notes, analysis);
    return table;
}

static Table every_case_table(Arena *arena, const Analysis *analysis) {
    Table table = speedup_table(arena, analysis, SHOW_EVERY_CASE);
    table.title = "Every case";
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    Strings lead = speedup_table_lead(section->arena, analysis);
    Text paragraph = {0};
    LIST_EACH (line, lead)
        text_printf(&paragraph, "%s%s", paragraph.length ? " " : "", *line);
    list_push(section->arena, &section->paragraphs, text_finish(&paragraph, section->arena));
    trend_charts_of_speedups(section->arena, &section->charts, analysis);
    section_add_table(section, best_table, OPEN_UNLESS_HUGE);
    if (analysis->cases.count > analysis->variants.count)
        section_add_table(section, every_case_table, OPEN_NEVER);
}

const Topic topic_speedup = {"speedup", "Speedup", add_findings, fill_section};
