/* Which variant is the fastest, by how much, and how long each takes. */
#include "report/topics/topic.h"
#include "analysis/suite.h"
#include "analysis/trend.h"
#include "analysis/tuning.h"
#include "cases/growth.h"
#include "report/topics/speedup/notes.h"
#include "report/topics/speedup/table.h"

static bool has_speedup(const Summary *summary, MetricId measure) {
    return summary->baseline != summary && estimate_exists(summary->speedup[measure]);
}

/* " is 15× faster than serial in the kernel (246 ms), and 14× start to exit" */
static void add_speedups(Text *text, Arena *arena, const Summary *summary, MetricId measure,
                         bool colon) {
    const Sweep *sweep = summary->sweep;
    SpokenSpeedup said = spoken_speedup(arena, sweep, summary->speedup[measure], measure);
    if (colon && !said.is_behind)
        text_add_char(text, ':');
    else
        text_printf(text, "%s %s", colon ? ": it" : "", said.verb);
    text_printf(text, " %s %s %s%s %s (%s)", said.amount, said.than,
                tuned_name(arena, summary->baseline, VOICE_SPOKEN),
                measure == METRIC_E2E ? "," : "", spoken_measure(arena, sweep, measure),
                rounded_median(summary, measure).value);
    Estimate whole = summary->speedup[METRIC_E2E];
    if (measure != METRIC_E2E && estimate_exists(whole)) {
        SpokenSpeedup too = spoken_speedup(arena, sweep, whole, METRIC_E2E);
        if (said.is_behind || too.is_behind)
            text_printf(text, ", %s %s %s start to exit",
                        said.is_behind == too.is_behind ? "and" : "but", too.verb, too.amount);
        else
            text_printf(text, ", and %s start to exit", ratio_phrase(arena, whole));
    }
    if (set_has(summary->result->flags, FLAG_UNCHECKED))
        text_add(text, "; but its answer could not be checked");
}

/* Ends a sentence with the case's result. The text so far ends in the case's name or, with `colon`,
 * in a whole clause. */
static void add_result(Text *text, Arena *arena, const Summary *summary, MetricId measure,
                       bool colon) {
    const Sweep *sweep = summary->sweep;
    if (has_speedup(summary, measure)) {
        add_speedups(text, arena, summary, measure, colon);
    } else {
        const char *verb = metric_is_time(&sweep->metrics.items[measure]) ? " takes" : " reaches";
        text_printf(text, "%s %s %s", colon ? ":" : verb, rounded_median(summary, measure).value,
                    spoken_measure(arena, sweep, measure));
    }
    text_add(text, set_has(summary->flags, FLAG_OLD_VERSION) ? ". That figure is stale." : ".");
}

/* The variant's best tuning among those that do the same work as `peer`. */
static const Summary *rival_of(const Summary *peer, const VariantSummary *tunings,
                               MetricId measure) {
    return variant_fastest_at(tunings, measure, case_own_size(peer->sweep, peer->sweep_case));
}

/* Returns the number of other variants that the winner was held against. */
static size_t describe_rivals(Text *text, const ProblemSummary *on_problem, const Summary *winner,
                              MetricId measure) {
    size_t rivals = 0, tied = 0, unjudged = 0;
    LIST_EACH (tunings, on_problem->variants) {
        Estimate ratio = summaries_ratio(rival_of(winner, tunings, measure), winner, measure);
        if (tunings == winner->tunings || variant_approach(tunings->variant) != APPROACH_FULL ||
            !estimate_exists(ratio))
            continue;
        rivals++;
        unjudged += !estimate_has_interval(ratio);
        if (ratio_order(ratio) == ORDER_TIED || ratio_order(ratio) == ORDER_BELOW)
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
    text_printf(&text, "%s, %s%s", how, tuned_name(arena, summary, VOICE_SPOKEN), where);
    add_result(&text, arena, summary, analysis->measure, false);
    const char *error = answer_error_phrase(arena, summary);
    if (error)
        text_printf(&text, " Its answer is %s.", error);
    list_push(arena, findings, text_finish(&text, arena));
}

/* " at full precision", where a variant that is set apart may be faster still. */
static const char *among_whom(Arena *arena, const ProblemSummary *on_problem, MetricId measure) {
    bool rough = problem_winner(on_problem, APPROACH_LESS_PRECISE, measure);
    bool pruned = problem_winner(on_problem, APPROACH_SKIPS_WORK, measure);
    return arena_printf(arena, "%s%s", rough ? " at full precision" : "",
                        pruned ? " without skipping work" : "");
}

static void add_fastest(Arena *arena, Strings *findings, const Analysis *analysis,
                        const ProblemSummary *on_problem) {
    const Sweep *sweep = analysis->sweep;
    MetricId measure = analysis->measure;
    const Summary *winner = problem_winner(on_problem, APPROACH_FULL, measure);
    if (!winner)
        return;
    Text text = {0}, rivals = {0};
    bool has_rivals = describe_rivals(&rivals, on_problem, winner, measure);
    text_printf(&text, "%s%s", opening_at_problem(arena, sweep, on_problem->problem),
                tuned_name(arena, winner, VOICE_SPOKEN));
    if (has_rivals)
        text_printf(&text, "%s is %s%s", winner->baseline == winner ? ", the baseline," : "",
                    metric_is_time(&sweep->metrics.items[measure]) ? "fastest" : "best",
                    among_whom(arena, on_problem, measure));
    if (has_rivals && sweep->scaling.per_axis >= 0 &&
        !winner->sweep_case->values[sweep->scaling.per_axis])
        text_add(&text, " on one worker's share");
    add_result(&text, arena, winner, measure, has_rivals);
    text_add(&text, text_finish(&rivals, arena));
    list_push(arena, findings, text_finish(&text, arena));
}

/* The winner by the measure, and the case that clearly finishes before it, if there is one. */
typedef struct {
    const Summary *winner, *first;
    Estimate lead;
} Upset;

static Upset upset_on(const ProblemSummary *on_problem, MetricId measure) {
    Upset upset = {problem_winner(on_problem, APPROACH_FULL, measure),
                   .first = problem_winner(on_problem, APPROACH_FULL, METRIC_E2E)};
    if (!upset.winner || !upset.first || upset.winner->tunings == upset.first->tunings)
        return (Upset){0};
    upset.lead = summaries_ratio(rival_of(upset.first, upset.winner->tunings, METRIC_E2E),
                                 upset.first, METRIC_E2E);
    return ratio_order(upset.lead) == ORDER_ABOVE ? upset : (Upset){0};
}

static void add_upset(Arena *arena, Strings *findings, const Analysis *analysis,
                      const ProblemSummary *on_problem) {
    const Sweep *sweep = analysis->sweep;
    Upset upset = upset_on(on_problem, analysis->measure);
    if (!upset.first)
        return;
    Text text = {0};
    text_printf(
        &text, "%s%s finishes first%s", opening_at_problem(arena, sweep, on_problem->problem),
        tuned_name(arena, upset.first, VOICE_SPOKEN), among_whom(arena, on_problem, METRIC_E2E));
    add_result(&text, arena, upset.first, METRIC_E2E, true);
    describe_rivals(&text, on_problem, upset.first, METRIC_E2E);
    text_printf(
        &text, " %s has the %s, but takes %s as long.", upset.winner->sweep_case->variant->name,
        analysis->measure == METRIC_KERNEL
            ? "fastest kernel"
            : arena_printf(arena, "best %s", measure_phrase(arena, sweep, analysis->measure)),
        ratio_phrase(arena, upset.lead));
    list_push(arena, findings, text_finish(&text, arena));
}

/* A fast kernel is no use to one who waits longer for it, so who finishes first is the answer. A
 * measure of the user's own is what they asked about, and stays ahead. */
static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    const ProblemSummary *on_problem = headline_problem(analysis);
    if (!on_problem || benchmark_axis(analysis->sweep) >= 0) /* No benchmark stands for a suite. */
        return;
    bool by_kernel = analysis->measure == METRIC_KERNEL;
    (by_kernel ? add_upset : add_fastest)(arena, findings, analysis, on_problem);
    (by_kernel ? add_fastest : add_upset)(arena, findings, analysis, on_problem);
    const char *where = problem_winner(on_problem, APPROACH_FULL, analysis->measure)
                            ? ""
                            : at_problem(arena, analysis->sweep, on_problem->problem);
    for (Approach approach = APPROACH_FULL + 1; approach < APPROACH_COUNT; approach++) {
        const Summary *best = problem_winner(on_problem, approach, analysis->measure);
        if (best)
            add_set_apart(arena, findings, analysis, best,
                          approach == APPROACH_SKIPS_WORK ? "By skipping work"
                                                          : "With less precision",
                          where);
    }
}

static Table best_table(Arena *arena, const Analysis *analysis) {
    Table table = speedup_table(arena, analysis, SHOW_BEST_TUNINGS, NULL);
    table.title = "Each variant at its best tuning";
    notes_add_legend(arena, &table.notes, analysis, NULL);
    return table;
}

static Table every_case_table(Arena *arena, const Analysis *analysis) {
    Table table = speedup_table(arena, analysis, SHOW_EVERY_CASE, NULL);
    table.title = "Every case";
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    Strings lead = speedup_table_lead(section->arena, analysis);
    list_push(section->arena, &section->paragraphs, strings_joined(section->arena, &lead, " "));
    charts_add_speedups(section->arena, &section->charts, analysis);
    const ProblemSummary *on_problem = headline_problem(analysis);
    if (on_problem && analysis->measure == METRIC_KERNEL &&
        upset_on(on_problem, METRIC_KERNEL).first)
        section->key_chart = "speedup-e2e";
    section_add_table(section, best_table, OPEN_UNLESS_HUGE);
    if (analysis->cases.count > analysis->variants.count)
        section_add_table(section, every_case_table, OPEN_NEVER);
    section_add_times(section, analysis);
}

const Topic topic_speedup = {"speedup", "Speedup and time", add_findings, fill_section};
