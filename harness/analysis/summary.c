#include "analysis/summary.h"

bool summary_is_ok(const Summary *summary) {
    return summary && summary->values[summary_measure(summary)].count > 0;
}

MetricId summary_measure_from(const Summary *summary, MetricId so_far) {
    const MetricIds *measures = &summary->sweep->measures;
    size_t at = 0;
    while (at + 1 < measures->count && measures->items[at] != so_far)
        at++;
    while (at + 1 < measures->count && !summary->values[measures->items[at]].count)
        at++;
    return measures->items[at];
}

MetricId summary_measure(const Summary *summary) {
    return summary_measure_from(summary, summary->sweep->measures.items[0]);
}

MetricId summaries_measure(const Summary *a, const Summary *b) {
    return summary_measure_from(b, summary_measure(a));
}

MetricId summary_timer(const Summary *summary) {
    return summary->values[METRIC_KERNEL].count ? METRIC_KERNEL : METRIC_E2E;
}

bool summaries_share_machine(const Summary *a, const Summary *b) {
    const Machine *first = a->result->machine, *second = b->result->machine;
    return first && second && first->class_hash == second->class_hash;
}

Estimate summaries_ratio(const Summary *a, const Summary *b, MetricId measure) {
    if (!a || !b || !summaries_share_machine(a, b))
        return NO_ESTIMATE;
    return a->sweep->metrics.items[measure].higher_is_better
               ? estimate_ratio(&b->values[measure], &a->values[measure])
               : estimate_ratio(&a->values[measure], &b->values[measure]);
}

bool summary_is_faster(const Summary *a, const Summary *b, MetricId measure) {
    double first = a->values[measure].median.value, second = b->values[measure].median.value;
    return a->sweep->metrics.items[measure].higher_is_better ? first > second : first < second;
}

double sample_time(const Sample *sample, MetricId measure) {
    double seconds = sample->values[measure];
    return seconds > 0 && isfinite(seconds) ? seconds : NAN;
}

const Summary *variant_fastest(const VariantSummary *tunings, MetricId measure) {
    if (!tunings)
        return NULL;
    const Summary *best = NULL;
    LIST_EACH (summary, tunings->cases)
        if (summary->values[measure].count && (!best || summary_is_faster(summary, best, measure)))
            best = summary;
    return best;
}

bool summary_is_better_tuning(const Summary *summary, const Summary *other) {
    if (!other || summary == summary->tunings->best)
        return true;
    return other != other->tunings->best &&
           summary_is_faster(summary, other, summaries_measure(summary, other));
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
