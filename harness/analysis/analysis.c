#include "analysis/analysis.h"

#include "analysis/limits.h"
#include "analysis/scaling.h"

bool summary_is_ok(const Summary *summary) {
    return summary && summary->time[MEASURE_E2E].count + summary->time[MEASURE_KERNEL].count > 0;
}

Measure summary_measure(const Summary *summary) {
    return summary->time[MEASURE_KERNEL].count ? MEASURE_KERNEL : MEASURE_E2E;
}

Measure summaries_measure(const Summary *a, const Summary *b) {
    return summary_measure(a) == MEASURE_KERNEL ? summary_measure(b) : MEASURE_E2E;
}

bool summaries_share_machine(const Summary *a, const Summary *b) {
    const Machine *first = a->result->machine, *second = b->result->machine;
    return first && second && first->class_hash == second->class_hash;
}

Estimate summaries_ratio(const Summary *a, const Summary *b, Measure measure) {
    if (!a || !b || !summaries_share_machine(a, b))
        return NO_ESTIMATE;
    return estimate_ratio(&a->time[measure], &b->time[measure]);
}

double sample_time(const Sample *sample, Measure measure) {
    double seconds = measure == MEASURE_KERNEL ? sample->fields[FIELD_KERNEL] : sample->e2e_s;
    return seconds > 0 && isfinite(seconds) ? seconds : NAN;
}

double summary_extra_metric(const Summary *summary, size_t metric) {
    if (!summary_is_ok(summary))
        return NAN;
    double *values = memory_zeroed(summary->samples, sizeof *values);
    size_t count = 0;
    LIST_EACH (sample, summary->result->samples)
        if (sample_counts(sample) && sample->extra && isfinite(sample->extra[metric]))
            values[count++] = sample->extra[metric];
    double median = distribution_of(values, count).median.value;
    free(values);
    return median;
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

static Distribution times_of(Arena *arena, const Summary *summary, Measure measure) {
    if (summary->result->status != STATUS_OK)
        return distribution_of(NULL, 0);
    double *values = arena_array(arena, summary->samples, sizeof *values);
    size_t count = 0;
    LIST_EACH (sample, summary->result->samples)
        if (sample_counts(sample) && !isnan(sample_time(sample, measure)))
            values[count++] = sample_time(sample, measure);
    /* The samples without a time need not be like the rest: a coarse clock drops the fast ones. */
    return distribution_of(values, count == summary->samples ? count : 0);
}

static Summary summarise(Arena *arena, const CaseResult *result) {
    Summary summary = {.sweep_case = result->sweep_case,
                       .result = result,
                       .speedup = {NO_ESTIMATE, NO_ESTIMATE},
                       .own_speedup = NO_ESTIMATE,
                       .efficiency = NO_ESTIMATE,
                       .karp_flatt = NAN,
                       .rate = {NO_ESTIMATE, NO_ESTIMATE},
                       .limit_share = NAN};
    LIST_EACH (sample, result->samples)
        summary.samples += sample_counts(sample);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        summary.time[measure] = times_of(arena, &summary, measure);
    return summary;
}

static Summaries summarise_all(Arena *arena, const CaseResults *results) {
    Summaries summaries = {.items = arena_array(arena, results->count, sizeof(Summary))};
    LIST_EACH (result, *results)
        summaries.items[summaries.count++] = summarise(arena, result);
    return summaries;
}

static void add_speedups(Analysis *analysis) {
    LIST_EACH (summary, analysis->cases) {
        const CaseResult *baseline = summary->result->baseline;
        if (baseline)
            summary->baseline = analysis->cases.items + (baseline - analysis->dataset->cases.items);
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            summary->speedup[measure] = summaries_ratio(summary->baseline, summary, measure);
    }
}

static Measure common_measure(const Summaries *summaries) {
    bool any = false;
    LIST_EACH (summary, *summaries) {
        if (summary_is_ok(summary) && summary_measure(summary) == MEASURE_E2E)
            return MEASURE_E2E;
        any = any || summary_is_ok(summary);
    }
    return any ? MEASURE_KERNEL : MEASURE_E2E;
}

const Summary *variant_fastest(const VariantSummary *tunings, Measure measure) {
    if (!tunings)
        return NULL;
    const Summary *best = NULL;
    LIST_EACH (summary, tunings->cases)
        if (summary->time[measure].count &&
            (!best || summary->time[measure].median.value < best->time[measure].median.value))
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
    analysis->cases = summarise_all(&analysis->arena, &dataset->cases);
    analysis->limits = summarise_all(&analysis->arena, &dataset->limits);
    LIST_EACH (summary, analysis->cases) {
        analysis->ok_cases += summary_is_ok(summary);
        analysis->has_kernel_times |= summary_measure(summary) == MEASURE_KERNEL;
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
