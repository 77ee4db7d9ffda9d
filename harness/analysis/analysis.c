/* An analysis is built in steps, each of which needs the one before:
 *
 * 1. Each case's samples become a distribution for every metric.
 * 2. Runs are linked (run_links.c), and each case is divided by its baseline.
 * 3. The cases are grouped by variant and problem, and each group's best tuning is found.
 * 4. Cases that differ only in their thread count become scaling curves (scaling.c).
 * 5. Rates are held against the measured limits (limits.c). */
#include "analysis/analysis.h"

#include "analysis/limits.h"
#include "analysis/promise.h"
#include "analysis/run_links.h"
#include "analysis/scaling.h"
#include "analysis/tuning.h"
#include "model/unit.h"
#include "results/metric_samples.h"

static Summary summarise(Arena *arena, const Sweep *sweep, const CaseResult *result) {
    Summary summary = {.sweep = sweep,
                       .sweep_case = result->sweep_case,
                       .result = result,
                       .flags = result->flags,
                       .own_speedup = NO_ESTIMATE,
                       .efficiency = NO_ESTIMATE,
                       .karp_flatt = NAN,
                       .rate = {NO_ESTIMATE, NO_ESTIMATE},
                       .limit_share = NAN};
    LIST_EACH (sample, result->samples)
        summary.samples += sample_counts(sample);
    summary.values = arena_array(arena, sweep->metrics.count, sizeof *summary.values);
    summary.speedup = arena_array(arena, sweep->metrics.count, sizeof *summary.speedup);
    summary.samples_by_metric = arena_array(arena, sweep->metrics.count, sizeof(Samples));
    for (MetricId id = 0; id < sweep->metrics.count; id++) {
        bool wanted = id >= BUILTIN_METRICS || sweep_has_measure(sweep, id);
        summary.values[id] =
            wanted ? metric_distribution(arena, &summary, id) : distribution_of(NULL, 0);
        summary.speedup[id] = NO_ESTIMATE;
        if (summary.values[id].count)
            summary.samples_by_metric[id] = samples_for_metric(arena, sweep, result, id);
    }
    return summary;
}

static Summaries summarise_all(Arena *arena, const Sweep *sweep, const CaseResults *results) {
    Summaries summaries = {.items = arena_array(arena, results->count, sizeof(Summary))};
    LIST_EACH (result, *results)
        summaries.items[summaries.count++] = summarise(arena, sweep, result);
    return summaries;
}

typedef struct {
    double sum, cases;
} RunUnrest;

/* Leads from a run to the unrest of the cases that were mainly measured in it. */
static RunUnrest *unrest_of_run(Arena *arena, HashIndex *index, const Summary *summary) {
    Hash key = hash_word(0, (uintptr_t)samples_main_run(&summary->result->samples));
    RunUnrest *unrest = hash_index_get(index, key);
    if (!unrest) {
        unrest = arena_new(arena, RunUnrest);
        hash_index_set(index, key, unrest);
    }
    return unrest;
}

/* Load only makes a program worse, and scatters its samples as it does so. The two constants are
 * fitted to real timings by tests/bench/compare.c. */
static Margins drift_of(const Metric *metric, double own_unrest, double unrest_of_others) {
    static const double LEAST_DRIFT = 0.12, DRIFT_PER_UNREST = 4;
    if (own_unrest == 0 && !metric_is_time(metric) && !unit_is_rate(metric->unit))
        return (Margins){0}; /* an exact count, such as of iterations */
    double better = LEAST_DRIFT + DRIFT_PER_UNREST * fmax(own_unrest, unrest_of_others);
    return metric->higher_is_better ? (Margins){LEAST_DRIFT, better}
                                    : (Margins){better, LEAST_DRIFT};
}

/* A case that happened to be steady still ran on a machine that scattered the others of its run. */
static void add_drift(Analysis *analysis, MetricId id) {
    Arena arena SCOPED(arena_release) = {0};
    HashIndex runs SCOPED(hash_index_release) = {0};
    LIST_EACH (summary, analysis->cases) {
        double unrest = distribution_unrest(&summary->values[id]);
        if (isnan(unrest))
            continue;
        RunUnrest *run = unrest_of_run(&arena, &runs, summary);
        run->sum += unrest;
        run->cases++;
    }
    LIST_EACH (summary, analysis->cases) {
        Distribution *values = &summary->values[id];
        if (!values->count)
            continue;
        const RunUnrest *run = unrest_of_run(&arena, &runs, summary);
        values->drift = drift_of(&analysis->sweep->metrics.items[id], distribution_unrest(values),
                                 run->sum / fmax(run->cases, 1));
    }
}

/* Pairs keep the drift between runs out of a speedup, but not out of the times beside it. Those
 * then tell another story than the pairs. */
static bool has_drift_in_times(const Summary *summary, MetricId id, const Ratio *speedup) {
    const Summary *baseline = summary->baseline;
    if (!speedup->pairs || summaries_footing(baseline, id, summary, id).kind == FOOTING_SAME_RUNS)
        return false;
    double quotient = baseline->values[id].median.value / summary->values[id].median.value;
    if (summary->sweep->metrics.items[id].higher_is_better)
        quotient = 1 / quotient;
    return !(speedup->estimate.lo <= quotient && quotient <= speedup->estimate.hi);
}

static void add_speedups(Analysis *analysis, Summary *summary) {
    for (MetricId id = 0; id < analysis->sweep->metrics.count; id++) {
        Ratio speedup = summaries_compare(summary->baseline, summary, id);
        summary->speedup[id] = speedup.estimate;
        if (sweep_has_measure(analysis->sweep, id))
            summary->flags |= speedup.flags & (1u << FLAG_OTHER_RUN | 1u << FLAG_BORROWED);
        if (id == summary_measure(summary) && has_drift_in_times(summary, id, &speedup))
            summary->flags |= 1u << FLAG_OTHER_RUN;
    }
    if (summary_is_ok(summary) && summary_is_ok(summary->baseline) &&
        summary->baseline->result->stale)
        summary->flags |= 1u << FLAG_OLD_VERSION;
}

const Summary *analysis_summary(const Analysis *analysis, const CaseResult *result) {
    return result ? analysis->cases.items + (result - analysis->dataset->cases.items) : NULL;
}

static void compare_with_baselines(Analysis *analysis) {
    LIST_EACH (summary, analysis->cases) {
        summary->baseline = analysis_summary(analysis, summary->result->baseline);
        summary->counterpart = analysis_summary(analysis, summary->result->counterpart);
    }
    promise_lend_scatter(analysis);
    for (MetricId id = 0; id < analysis->sweep->metrics.count; id++)
        add_drift(analysis, id);
    run_links_analyse(analysis);
    LIST_EACH (summary, analysis->cases)
        add_speedups(analysis, summary);
    promise_flag_misses(analysis);
}

static MetricId measure_of_ok_cases(const Summaries *summaries) {
    SummaryRefs ok = {0};
    LIST_EACH (summary, *summaries)
        if (summary_is_ok(summary))
            list_push(NULL, &ok, summary);
    MetricId measure = common_measure(ok.items, ok.count);
    free(ok.items);
    return measure;
}

/* Cases come ordered by problem and then variant, so each group is a slice of the list. */
static void group_by_variant(Analysis *analysis) {
    VariantSummaries *variants = &analysis->variants;
    LIST_EACH (summary, analysis->cases) {
        const Case *sweep_case = summary->sweep_case;
        if (summary == analysis->cases.items ||
            summary[-1].sweep_case->variant != sweep_case->variant ||
            summary[-1].sweep_case->problem != sweep_case->problem)
            list_push(&analysis->arena, variants,
                      (VariantSummary){.variant = sweep_case->variant, .cases.items = summary});
        variants->items[variants->count - 1].cases.count++;
    }
    LIST_EACH (tunings, *variants) {
        tunings->measure = measure_of_ok_cases(&tunings->cases);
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

void analysis_build_speedups(Analysis *analysis, const Dataset *dataset) {
    *analysis = (Analysis){.dataset = dataset, .sweep = dataset->sweep};
    analysis->cases = summarise_all(&analysis->arena, dataset->sweep, &dataset->cases);
    analysis->limits = summarise_all(&analysis->arena, dataset->sweep, &dataset->limits);
    LIST_EACH (summary, analysis->cases)
        analysis->ok_cases += summary_is_ok(summary);
    analysis->measure = measure_of_ok_cases(&analysis->cases);
    compare_with_baselines(analysis);
}

void analysis_build(Analysis *analysis, const Dataset *dataset) {
    analysis_build_speedups(analysis, dataset);
    group_by_variant(analysis);
    group_by_problem(analysis);
    scaling_analyse(analysis);
    limits_analyse(analysis);
}

void analysis_release(Analysis *analysis) {
    for (MetricId id = 0; analysis->run_levels && id < analysis->sweep->metrics.count; id++)
        run_levels_release(&analysis->run_levels[id]);
    arena_release(&analysis->arena);
    *analysis = (Analysis){0};
}
