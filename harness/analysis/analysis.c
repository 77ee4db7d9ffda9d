/* An analysis is built in steps, each of which needs the one before:
 *
 * 1. Each case's samples become a distribution for every metric.
 * 2. Each case is divided by its baseline.
 * 3. The cases are grouped by variant and problem, and each group's best tuning is found.
 * 4. Cases that differ only in their thread count become scaling curves (scaling.c).
 * 5. Rates are held against the measured limits (limits.c). */
#include "analysis/analysis.h"

#include "analysis/limits.h"
#include "analysis/run_links.h"
#include "analysis/scaling.h"
#include "analysis/tuning.h"

static Summary summarise(Arena *arena, const Sweep *sweep, const CaseResult *result) {
    Summary summary = {.sweep = sweep,
                       .sweep_case = result->sweep_case,
                       .result = result,
                       .own_speedup = NO_ESTIMATE,
                       .efficiency = NO_ESTIMATE,
                       .karp_flatt = NAN,
                       .rate = {NO_ESTIMATE, NO_ESTIMATE},
                       .limit_share = NAN};
    LIST_EACH (sample, result->samples)
        summary.samples += sample_counts(sample);
    summary.values = arena_array(arena, sweep->metrics.count, sizeof *summary.values);
    summary.speedup = arena_array(arena, sweep->metrics.count, sizeof *summary.speedup);
    for (MetricId id = 0; id < sweep->metrics.count; id++) {
        bool wanted = id >= BUILTIN_METRICS || sweep_has_measure(sweep, id);
        summary.values[id] =
            wanted ? metric_distribution(arena, &summary, id) : distribution_of(NULL, 0);
        summary.speedup[id] = NO_ESTIMATE;
    }
    return summary;
}

static Summaries summarise_all(Arena *arena, const Sweep *sweep, const CaseResults *results) {
    Summaries summaries = {.items = arena_array(arena, results->count, sizeof(Summary))};
    LIST_EACH (result, *results)
        summaries.items[summaries.count++] = summarise(arena, sweep, result);
    return summaries;
}

static void add_speedups(Analysis *analysis) {
    LIST_EACH (summary, analysis->cases) {
        const CaseResult *baseline = summary->result->baseline;
        if (baseline)
            summary->baseline = analysis->cases.items + (baseline - analysis->dataset->cases.items);
    }
    run_links_analyse(analysis);
    LIST_EACH (summary, analysis->cases)
        for (MetricId id = 0; id < analysis->sweep->metrics.count; id++)
            if (summary->values[id].count)
                summary->speedup[id] = summaries_ratio(summary->baseline, summary, id);
}

/* With no ok case it is end-to-end time, which needs no help from the program. */
static MetricId common_measure(const Sweep *sweep, const Summaries *summaries) {
    MetricId measure = sweep->measures.items[0];
    bool any = false;
    LIST_EACH (summary, *summaries) {
        if (summary_is_ok(summary)) {
            measure = summary_measure_from(summary, measure);
            any = true;
        }
    }
    return any ? measure : METRIC_E2E;
}

/* Cases come ordered by problem and then variant, so each group is a slice of the list. */
static void group_by_variant(Analysis *analysis) {
    VariantSummaries *variants = &analysis->variants;
    LIST_EACH (summary, analysis->cases) {
        const Case *sweep_case = summary->sweep_case;
        if (summary == analysis->cases.items ||
            summary[-1].sweep_case->variant != sweep_case->variant ||
            summary[-1].sweep_case->problem != sweep_case->problem)
            list_push(NULL, variants,
                      (VariantSummary){.variant = sweep_case->variant, .cases.items = summary});
        variants->items[variants->count - 1].cases.count++;
    }
    LIST_EACH (tunings, *variants) {
        tunings->measure = common_measure(analysis->sweep, &tunings->cases);
        tunings->best = variant_fastest(tunings, tunings->measure);
        LIST_EACH (summary, tunings->cases)
            summary->tunings = tunings;
    }
}

static void group_by_problem(Analysis *analysis) {
    const Problem *previous = NULL;
    LIST_EACH (tunings, analysis->variants) {
        const Problem *problem = tunings->cases.items[0].sweep_case->problem;
        if (!analysis->problems.count || problem != previous)
            list_push(&analysis->arena, &analysis->problems,
                      (ProblemSummary){.problem = problem, .variants.items = tunings});
        analysis->problems.items[analysis->problems.count - 1].variants.count++;
        previous = problem;
    }
}

void analysis_build(Analysis *analysis, const Dataset *dataset) {
    *analysis = (Analysis){.dataset = dataset, .sweep = dataset->sweep};
    analysis->cases = summarise_all(&analysis->arena, dataset->sweep, &dataset->cases);
    analysis->limits = summarise_all(&analysis->arena, dataset->sweep, &dataset->limits);
    LIST_EACH (summary, analysis->cases)
        analysis->ok_cases += summary_is_ok(summary);
    analysis->measure = common_measure(analysis->sweep, &analysis->cases);
    add_speedups(analysis);
    group_by_variant(analysis);
    group_by_problem(analysis);
    scaling_analyse(analysis);
    limits_analyse(analysis);
}

void analysis_release(Analysis *analysis) {
    run_links_release(analysis);
    free(analysis->variants.items);
    arena_release(&analysis->arena);
    *analysis = (Analysis){0};
}
