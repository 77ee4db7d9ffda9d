#include "report/topics/findings.h"

#include "analysis/trend.h"
#include "analysis/tuning.h"
#include "report/names.h"

/* A smaller factor is not worth a sentence. */
static const double NOTABLE_RATIO = 1.1;

void text_add_ratio(Text *text, Estimate ratio) {
    Figure figure = figure_ratio(ratio);
    text_printf(text, "%s\u00D7%s%s", figure.value, *figure.interval ? " " : "", figure.interval);
}

static void add_speedups(Text *text, Arena *arena, const Sweep *sweep, const Summary *summary,
                         MetricId measure) {
    text_printf(text, "%s of %s time", figure_seconds(summary->values[measure].median).value,
                measure_name(measure));
    if (summary->baseline == summary || !estimate_exists(summary->speedup[measure]))
        return;
    text_add(text, ", a speedup of ");
    text_add_ratio(text, summary->speedup[measure]);
    text_printf(text, " over %s", tuned_name(arena, sweep, summary->baseline->sweep_case));
    if (measure == METRIC_KERNEL && estimate_exists(summary->speedup[METRIC_E2E])) {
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
        if (tunings == winner->tunings || tunings->variant->skips_work || !estimate_exists(ratio))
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

static void add_fastest(Arena *arena, Strings *findings, const Analysis *analysis,
                        const ProblemSummary *on_problem) {
    const Sweep *sweep = analysis->sweep;
    MetricId measure = analysis->measure;
    const Summary *winner = problem_fastest(on_problem, SIDE_ANY, false, measure);
    const Summary *pruned = problem_fastest(on_problem, SIDE_ANY, true, measure);
    const char *where = at_problem(arena, sweep, on_problem->problem);
    Text text = {0}, rivals = {0};
    if (winner) {
        const char *name = tuned_name(arena, sweep, winner->sweep_case);
        if (describe_rivals(&rivals, on_problem, winner, measure))
            text_printf(&text, "The fastest variant%s%s is %s%s: ", where,
                        pruned ? " that skips no work" : "",
                        winner->baseline == winner ? "the baseline, " : "", name);
        else
            text_printf(&text, "%s%s takes ", name, where);
        add_speedups(&text, arena, sweep, winner, measure);
        text_printf(&text, ".%s", text_finish(&rivals, arena));
        list_push(arena, findings, text_finish(&text, arena));
    }
    if (pruned) {
        text_printf(&text, "By skipping work, %s%s takes ",
                    tuned_name(arena, sweep, pruned->sweep_case), winner ? "" : where);
        add_speedups(&text, arena, sweep, pruned, measure);
        text_add_char(&text, '.');
        list_push(arena, findings, text_finish(&text, arena));
    }
}

static void add_other_winner(Arena *arena, Strings *findings, const Analysis *analysis,
                             const ProblemSummary *on_problem) {
    const Summary *winner = problem_fastest(on_problem, SIDE_ANY, false, analysis->measure);
    const Summary *overall = problem_fastest(on_problem, SIDE_ANY, false, METRIC_E2E);
    if (!winner || !overall || winner->tunings == overall->tunings)
        return;
    Estimate lead =
        summaries_ratio(variant_fastest(winner->tunings, METRIC_E2E), overall, METRIC_E2E);
    if (!(lead.lo > 1))
        return;
    Text text = {0};
    text_printf(&text, "End to end the order changes: %s takes %s and leads %s by ",
                tuned_name(arena, analysis->sweep, overall->sweep_case),
                figure_seconds(overall->values[METRIC_E2E].median).value,
                winner->sweep_case->variant->name);
    text_add_ratio(&text, lead);
    text_add_char(&text, '.');
    list_push(arena, findings, text_finish(&text, arena));
}

static void add_limit(Arena *arena, Strings *findings, const Analysis *analysis,
                      const ProblemSummary *on_problem) {
    Text text = {0};
    for (Side side = SIDE_CPU; side <= SIDE_GPU; side++) {
        const Summary *best = problem_fastest(on_problem, side, false, analysis->measure);
        if (!best || isnan(best->limit_share))
            continue;
        bool flops = best->bound == RATE_FLOPS;
        text_printf(&text, "%sOn the %s, %s runs at %s %s: %s of the measured %s.",
                    text.length ? " " : "", side == SIDE_GPU ? "GPU" : "CPU",
                    tuned_name(arena, analysis->sweep, best->sweep_case),
                    figure_number(estimate_scaled(best->rate[best->bound], 1e-9)).value,
                    flops ? "GFLOP/s" : "GB/s", percent_text(best->limit_share).string,
                    flops ? "arithmetic limit" : "memory bandwidth");
        if (!flops && best->limit_share > NOTABLE_RATIO)
            text_add(&text, " That suggests that its data stay in cache.");
    }
    if (text.length)
        list_push(arena, findings, text_finish(&text, arena));
}

/* Thread counts have findings of their own, so this is about variants without them. */
static void add_tuning(Arena *arena, Strings *findings, const Analysis *analysis,
                       const ProblemSummary *on_problem) {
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

static void add_trouble(Arena *arena, Strings *findings, const Analysis *analysis) {
    static const char *const verbs[STATUS_COUNT] = {[STATUS_FAILED] = "failed",
                                                    [STATUS_TIMEOUT] = "timed out",
                                                    [STATUS_WRONG] = "gave a wrong answer",
                                                    [STATUS_SKIPPED] = "did not run"};
    size_t counts[STATUS_COUNT] = {0}, flagged = 0;
    unsigned flags = 0;
    LIST_EACH (summary, analysis->cases) {
        counts[summary->result->status]++;
        flagged += summary_is_ok(summary) && summary->result->flags;
        flags |= summary_is_ok(summary) ? summary->result->flags : 0;
    }
    Text parts = {0};
    for (Status status = STATUS_FAILED; status < STATUS_COUNT; status++)
        if (counts[status])
            text_printf(&parts, ", %zu %s", counts[status], verbs[status]);
    if (flagged) {
        text_printf(&parts, ", %zu %s flagged (", flagged, flagged == 1 ? "is" : "are");
        flags_describe(&parts, flags, ", ");
        text_add_char(&parts, ')');
    }
    if (parts.length)
        list_push(arena, findings,
                  arena_printf(arena, "%sOf %zu case%s%s.",
                               analysis->ok_cases ? "" : "There is no good result. ",
                               analysis->cases.count, plural(analysis->cases.count),
                               text_string(&parts)));
    text_release(&parts);
}

Strings findings_of(Arena *arena, const Analysis *analysis) {
    Strings findings = {0};
    const ProblemSummary *on_problem = headline_problem(analysis);
    if (on_problem) {
        add_fastest(arena, &findings, analysis, on_problem);
        add_other_winner(arena, &findings, analysis, on_problem);
        findings_add_gpu(arena, &findings, analysis);
        findings_add_scaling(arena, &findings, analysis);
        add_limit(arena, &findings, analysis, on_problem);
        add_tuning(arena, &findings, analysis, on_problem);
    }
    add_trouble(arena, &findings, analysis);
    return findings;
}
