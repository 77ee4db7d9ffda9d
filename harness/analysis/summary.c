#include "analysis/summary.h"

#include "analysis/lag.h"
#include "analysis/run_links.h"
#include "results/machine_name.h"
#include "results/metric_samples.h"

bool summary_is_ok(const Summary *summary) {
    return summary && summary->values[summary_measure(summary)].count > 0;
}

bool summary_reports(const Summary *summary, MetricId metric) {
    return summary->values[metric].count ||
           (metric == METRIC_KERNEL && set_has(summary->result->flags, FLAG_ZERO_TIME));
}

MetricId common_measure(const Summary *const *cases, size_t count) {
    MetricId measure = METRIC_E2E;
    for (size_t i = 0; i < count; i++) {
        MetricId wanted = cases[i]->sweep->measures.items[0];
        if (!summary_reports(cases[i], wanted))
            return METRIC_E2E;
        if (cases[i]->values[wanted].count)
            measure = wanted;
    }
    return measure;
}

MetricId summary_measure(const Summary *summary) {
    return common_measure(&summary, 1);
}

MetricId summaries_measure(const Summary *a, const Summary *b) {
    return common_measure((const Summary *[]){a, b}, 2);
}

MetricId summary_timer(const Summary *summary) {
    return summary->values[METRIC_KERNEL].count ? METRIC_KERNEL : METRIC_E2E;
}

/* Two machines of one class are still two when they are side by side. */
bool summaries_share_machine(const Summary *a, const Summary *b) {
    int axis = a->sweep == b->sweep ? sweep_machine_axis(a->sweep) : -1;
    if (axis >= 0 && a->sweep_case->values[axis] != b->sweep_case->values[axis])
        return false;
    const Machine *first = a->result->machine, *second = b->result->machine;
    return first && second && first->class_hash == second->class_hash;
}

/* The ratio of each pair of the two cases, in the arena. There are none if the pairs are a small
 * part of their samples and too few for an interval. */
static Distribution paired_quotients(Arena *arena, const Summary *top, MetricId top_metric,
                                     const Summary *bottom, MetricId bottom_metric) {
    if (top == bottom || top->sweep != bottom->sweep || !top->sweep->sampling.paired)
        return distribution_of(NULL, 0);
    const Samples *above = &top->samples_by_metric[top_metric],
                  *below = &bottom->samples_by_metric[bottom_metric];
    /* A baseline has the samples of all its partners together, so the shorter list is walked. */
    const Samples *fewer = above->count <= below->count ? above : below;
    double *quotients = arena_array(arena, fewer->count, sizeof *quotients);
    size_t count = 0;
    LIST_EACH (sample, *fewer) {
        const Sample *partner = samples_partner(fewer == above ? below : above, sample);
        if (partner)
            quotients[count++] = (fewer == above ? sample : partner)->values[top_metric] /
                                 (fewer == above ? partner : sample)->values[bottom_metric];
    }
    bool are_enough = count >= MIN_SAMPLES_WITH_SCATTER || 2 * count >= fewer->count;
    bool are_positive = count && top->values[top_metric].sorted[0] > 0 &&
                        bottom->values[bottom_metric].sorted[0] > 0;
    return distribution_of(quotients, are_enough && are_positive ? count : 0);
}

/* Where no controls link two cases, their pairs with one baseline still tell how the machine
 * changed. Load does not slow all programs alike, so the allowance for unknown drift stays. */
static Footing footing_with_pairs(const Summary *a, MetricId a_metric, const Summary *b,
                                  MetricId b_metric) {
    Footing footing = summaries_footing(a, a_metric, b, b_metric);
    if (footing.kind != FOOTING_UNLINKED || !summary_is_ok(a->baseline) ||
        a->baseline != b->baseline || a_metric != b_metric)
        return footing;
    Arena arena SCOPED(arena_release) = {0};
    Distribution first = paired_quotients(&arena, a, a_metric, a->baseline, a_metric),
                 second = paired_quotients(&arena, b, b_metric, b->baseline, b_metric);
    if (first.count && second.count)
        footing.shift.log_factor = log(footing.a->median.value / first.median.value) -
                                   log(footing.b->median.value / second.median.value);
    return footing;
}

/* Values that were brought to one run keep the scatter and the drift of those as measured. */
static Distribution with_allowances(const Distribution *side, const Distribution *as_measured,
                                    Scatter lent) {
    Distribution copy = *side;
    copy.drift = as_measured->drift;
    copy.scatter = as_measured->scatter.freedom > 0 ? as_measured->scatter : lent;
    return copy;
}

static double lag_margin(const Summary *a, MetricId a_metric, const Summary *b, MetricId b_metric) {
    const Run *run = samples_main_run(&a->result->samples);
    return run && run == samples_main_run(&b->result->samples)
               ? summaries_lag(a, a_metric, b, b_metric, run).margin
               : 0;
}

Ratio summaries_quotient(const Summary *top, MetricId top_metric, const Summary *bottom,
                         MetricId bottom_metric, Scatter scatter) {
    Arena arena SCOPED(arena_release) = {0};
    const Distribution *above = &top->values[top_metric], *below = &bottom->values[bottom_metric];
    Distribution quotients = paired_quotients(&arena, top, top_metric, bottom, bottom_metric);
    Footing footing = quotients.count ? (Footing){FOOTING_SAME_RUNS, above, below, NO_SHIFT, NULL}
                                      : footing_with_pairs(top, top_metric, bottom, bottom_metric);
    if (!quotients.count)
        footing.shift.margin =
            hypot(footing.shift.margin, lag_margin(top, top_metric, bottom, bottom_metric));
    Distribution numerator = with_allowances(footing.a, above, scatter),
                 denominator = with_allowances(footing.b, below, scatter);
    Ratio ratio = quotients.count ? ratio_of_pairs(quotients, &numerator, &denominator)
                                  : ratio_of(&numerator, top == bottom ? &numerator : &denominator,
                                             footing.shift);
    ratio.flags = top->result->flags | bottom->result->flags;
    bool were_apart = footing.kind != FOOTING_SAME_RUNS || isinf(footing.shift.margin);
    ratio.flags |= (unsigned)were_apart << FLAG_OTHER_RUN;
    ratio.flags |= (unsigned)(above->is_borrowed || below->is_borrowed) << FLAG_BORROWED;
    return ratio;
}

Ratio summaries_compare_with(const Summary *a, const Summary *b, MetricId measure,
                             Scatter scatter) {
    if (!a || !b || !summaries_share_machine(a, b))
        return NO_RATIO;
    return a->sweep->metrics.items[measure].higher_is_better
               ? summaries_quotient(b, measure, a, measure, scatter)
               : summaries_quotient(a, measure, b, measure, scatter);
}

Ratio summaries_compare(const Summary *a, const Summary *b, MetricId measure) {
    return summaries_compare_with(a, b, measure, (Scatter){0});
}

Estimate summaries_ratio(const Summary *a, const Summary *b, MetricId measure) {
    return summaries_compare(a, b, measure).estimate;
}

bool summary_is_faster(const Summary *a, const Summary *b, MetricId measure) {
    if (!a->values[measure].count || !b->values[measure].count)
        return a->values[measure].count > 0;
    Ratio lead = a->sweep->sampling.paired ? summaries_compare(b, a, measure) : NO_RATIO;
    if (lead.pairs)
        return lead.estimate.value > 1;
    Footing footing = footing_with_pairs(a, measure, b, measure);
    double first = footing.a->median.value * exp(-footing.shift.log_factor);
    double second = footing.b->median.value;
    return a->sweep->metrics.items[measure].higher_is_better ? first > second : first < second;
}

Distribution metric_distribution(Arena *arena, const Summary *summary, MetricId metric) {
    if (summary->result->status != STATUS_OK)
        return distribution_of(NULL, 0);
    Arena scratch SCOPED(arena_release) = {0};
    Samples samples = samples_for_metric(&scratch, summary->sweep, summary->result, metric);
    double *values = arena_array(arena, samples.count, sizeof *values);
    size_t count = 0;
    LIST_EACH (sample, samples)
        if (isfinite(sample->values[metric]))
            values[count++] = sample->values[metric];
    /* The samples without a value need not be like the rest: a coarse clock drops the fast ones. */
    Distribution distribution = distribution_of(values, count == samples.count ? count : 0);
    if (!observer_giving(summary->sweep, summary->sweep_case->variant, metric))
        distribution_set_step(&distribution, samples_step(&summary->result->samples, metric));
    return distribution;
}

double summary_median(const Summary *summary, MetricId metric) {
    if (summary->values[metric].count || summary->result->status != STATUS_OK)
        return summary->values[metric].median.value;
    Arena arena SCOPED(arena_release) = {0};
    return metric_distribution(&arena, summary, metric).median.value;
}

double summary_answer_error(const Summary *summary) {
    if (summary->baseline == summary || !summary_is_ok(summary) ||
        !summary_is_ok(summary->baseline))
        return NAN;
    double expected = samples_reference(&summary->baseline->result->samples)->values[METRIC_VALUE];
    double largest = NAN;
    LIST_EACH (sample, summary->result->samples)
        if (sample_counts(sample))
            largest = fmax(largest, fabs(sample->values[METRIC_VALUE] - expected));
    return largest == 0 ? 0 : largest / fabs(expected);
}

double sample_time(const Sample *sample, MetricId measure) {
    double seconds = sample->values[measure];
    return seconds > 0 && isfinite(seconds) ? seconds : NAN;
}

static bool has_few_samples(const Summary *summary) {
    return summary->samples < MIN_SAMPLES_FOR_INTERVAL &&
           !estimate_has_interval(summary->values[summary_measure(summary)].median);
}

bool summary_has_few_samples(const Summary *summary) {
    return has_few_samples(summary) ||
           (summary_is_ok(summary->baseline) && has_few_samples(summary->baseline));
}

const VariantSummary *problem_variant(const ProblemSummary *on_problem, const Variant *variant) {
    LIST_EACH (tunings, on_problem->variants)
        if (tunings->variant == variant)
            return tunings;
    return NULL;
}

Hash values_key(Hash so_far, const Sweep *sweep, const AxisValue *const *values, uint32_t axes) {
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (set_has(axes, axis))
            so_far = hash_word(so_far, values[axis] ? values[axis]->position + 1 : 0);
    return so_far;
}
