#include "analysis/analysis.h"

#include "analysis/limits.h"
#include "analysis/scaling.h"

bool summary_is_ok(const Summary *summary) {
    return summary && summary->values[METRIC_E2E].count + summary->values[METRIC_KERNEL].count > 0;
}

MetricId summary_measure(const Summary *summary) {
    return summary->values[METRIC_KERNEL].count ? METRIC_KERNEL : METRIC_E2E;
}

MetricId summaries_measure(const Summary *a, const Summary *b) {
    return summary_measure(a) == METRIC_KERNEL ? summary_measure(b) : METRIC_E2E;
}

bool summaries_share_machine(const Summary *a, const Summary *b) {
    const Machine *first = a->result->machine, *second = b->result->machine;
    return first && second && first->class_hash == second->class_hash;
}

Estimate summaries_ratio(const Summary *a, const Summary *b, MetricId measure) {
    if (!a || !b || !summaries_share_machine(a, b))
        return NO_ESTIMATE;
    return estimate_ratio(&a->values[measure], &b->values[measure]);
}

double sample_time(const Sample *sample, MetricId measure) {
    double seconds = sample->values[measure];
    return seconds > 0 && isfinite(seconds) ? seconds : NAN;
}

const VariantSummary *problem_variant(const ProblemSummary *on_problem, const Variant *variant) {
    LIST_EACH (tunings, on_problem->variants)
        if (tunings->variant == variant)
            return tunings;
    return NULL;
}

Hash values_key(Hash so_far, const Sweep *sweep, const AxisValue *const *values, uint32_t axes) {
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (axes >> axis & 1)
            so_far = hash_word(so_far, values[axis] ? values[axis]->position + 1 : 0);
    return so_far;
}

static Distribution distribution_for(Arena *arena, const Summary *summary, MetricId metric) {
    if (summary->result->status != STATUS_OK)
        return distribution_of(NULL, 0);
    double *values = arena_array(arena, summary->samples, sizeof *values);
    size_t count = 0;
    LIST_EACH (sample, summary->result->samples)
        if (sample_counts(sample) && isfinite(sample->values[metric]))
            values[count++] = sample->values[metric];
    /* The samples without a value need not be like the rest: a coarse clock drops the fast ones. */
    return distribution_of(values, count == summary->samples ? count : 0);
}

static Summary summarise(Arena *arena, const Sweep *sweep, const CaseResult *result) {
    Summary summary = {.sweep_case = result->sweep_case,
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
            wanted ? distribution_for(arena, &summary, id) : distribution_of(NULL, 0);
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
        LIST_EACH (measure, analysis->sweep->measures)
            summary->speedup[*measure] = summaries_ratio(summary->baseline, summary, *measure);
    }
}

static MetricId common_measure(const Summaries *summaries) {
    bool any = false;
    LIST_EACH (summary, *summaries) {
        if (summary_is_ok(summary) && summary_measure(summary) == METRIC_E2E)
            return METRIC_E2E;
        any = any || summary_is_ok(summary);
    }
    return any ? METRIC_KERNEL : METRIC_E2E;
}

const Summary *variant_fastest(const VariantSummary *tunings, MetricId measure) {
    if (!tunings)
        return NULL;
    const Summary *best = NULL;
    LIST_EACH (summary, tunings->cases)
        if (summary->values[measure].count &&
            (!best || summary->values[measure].median.value < best->values[measure].median.value))
            best = summary;
    return best;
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
        tunings->measure = common_measure(&tunings->cases);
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
    LIST_EACH (summary, analysis->cases) {
        analysis->ok_cases += summary_is_ok(summary);
        analysis->has_kernel_times |= summary_measure(summary) == METRIC_KERNEL;
    }
    analysis->measure = common_measure(&analysis->cases);
    add_speedups(analysis);
    group_by_variant(analysis);
    group_by_problem(analysis);
    scaling_analyse(analysis);
    limits_analyse(analysis);
}

void analysis_release(Analysis *analysis) {
    free(analysis->variants.items);
    arena_release(&analysis->arena);
    *analysis = (Analysis){0};
}
