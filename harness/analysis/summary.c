#include "analysis/summary.h"

#include "analysis/run_links.h"
#include "results/machine_name.h"
#include "results/metric_samples.h"

bool summary_is_ok(const Summary *summary) {
    return summary && summary->values[summary_measure(summary)].count > 0;
}

MetricId summary_measure_from(const Summary *summary, MetricId so_far) {
    return summary->values[so_far].count ? so_far : METRIC_E2E;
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

/* Two machines of one class are still two when they are side by side. */
bool summaries_share_machine(const Summary *a, const Summary *b) {
    int axis = a->sweep == b->sweep ? sweep_machine_axis(a->sweep) : -1;
    if (axis >= 0 && a->sweep_case->values[axis] != b->sweep_case->values[axis])
        return false;
    const Machine *first = a->result->machine, *second = b->result->machine;
    return first && second && first->class_hash == second->class_hash;
}

Ratio summaries_compare_with(const Summary *a, const Summary *b, MetricId measure,
                             Scatter scatter) {
    if (!a || !b || !summaries_share_machine(a, b))
        return NO_RATIO;
    bool inverted = a->sweep->metrics.items[measure].higher_is_better;
    const Summary *top = inverted ? b : a, *bottom = inverted ? a : b;
    Footing footing = summaries_footing(top, measure, bottom, measure);
    Distribution numerator = *footing.a, denominator = *footing.b;
    numerator.scatter = denominator.scatter = scatter;
    Ratio ratio = ratio_of(&numerator, a == b ? &numerator : &denominator, footing.shift);
    ratio.flags = a->result->flags | b->result->flags;
    return ratio;
}

Ratio summaries_compare(const Summary *a, const Summary *b, MetricId measure) {
    return summaries_compare_with(a, b, measure, (Scatter){0});
}

Estimate summaries_ratio(const Summary *a, const Summary *b, MetricId measure) {
    return summaries_compare(a, b, measure).estimate;
}

bool summary_is_faster(const Summary *a, const Summary *b, MetricId measure) {
    Footing footing = summaries_footing(a, measure, b, measure);
    double first = footing.a->median.value * exp(-footing.shift.log_factor);
    double second = footing.b->median.value;
    return a->sweep->metrics.items[measure].higher_is_better ? first > second : first < second;
}

/* Load may pass, but a case with more threads than CPUs is at a disadvantage by design. */
static int grounds_for_doubt(const Summary *summary) {
    unsigned flags = summary->result->flags;
    return set_has(flags, FLAG_OVERSUBSCRIBED) ? 2 : flags_show_disturbance(flags);
}

static bool is_plainly_slower(const Summary *slower, const Summary *faster, MetricId measure) {
    /* A difference must be greater than these where no interval, or no control, can judge it. */
    static const double noise_without_interval = 1.1, drift_without_controls = 2;
    Estimate ratio = summaries_ratio(slower, faster, measure);
    double least = estimate_has_interval(ratio) ? ratio.lo : ratio.value / noise_without_interval;
    /* Spare threads win a larger share of a loaded machine, which controls with fewer do not see.
     */
    FootingKind footing = summaries_footing(slower, measure, faster, measure).kind;
    bool may_drift =
        footing == FOOTING_UNLINKED ||
        (footing == FOOTING_LINKED && set_has(faster->result->flags, FLAG_OVERSUBSCRIBED));
    return !(least <= (may_drift ? drift_without_controls : 1));
}

bool summary_should_displace(const Summary *other, const Summary *best, const Summary *fastest,
                             MetricId measure) {
    if (other->result->stale && !fastest->result->stale)
        return false;
    int doubt = grounds_for_doubt(other), best_doubt = grounds_for_doubt(best);
    return (doubt < best_doubt ||
            (doubt == best_doubt && summary_is_faster(other, best, measure))) &&
           !is_plainly_slower(other, fastest, measure);
}

Distribution metric_distribution(Arena *arena, const Summary *summary, MetricId metric) {
    if (summary->result->status != STATUS_OK)
        return distribution_of(NULL, 0);
    Arena scratch = {0};
    Samples samples = samples_for_metric(&scratch, summary->sweep, summary->result, metric);
    double *values = arena_array(arena, samples.count, sizeof *values);
    size_t count = 0;
    LIST_EACH (sample, samples)
        if (isfinite(sample->values[metric]))
            values[count++] = sample->values[metric];
    arena_release(&scratch);
    /* The samples without a value need not be like the rest: a coarse clock drops the fast ones. */
    Distribution distribution = distribution_of(values, count == samples.count ? count : 0);
    if (!observer_giving(summary->sweep, summary->sweep_case->variant, metric))
        distribution_set_step(&distribution, samples_step(&summary->result->samples, metric));
    return distribution;
}

double summary_median(const Summary *summary, MetricId metric) {
    if (summary->values[metric].count || summary->result->status != STATUS_OK)
        return summary->values[metric].median.value;
    Arena arena = {0};
    double median = metric_distribution(&arena, summary, metric).median.value;
    arena_release(&arena);
    return median;
}

double sample_time(const Sample *sample, MetricId measure) {
    double seconds = sample->values[measure];
    return seconds > 0 && isfinite(seconds) ? seconds : NAN;
}

/* The time of an old version of the program says nothing against a tuning of the present one. */
static bool is_ahead(const Summary *a, const Summary *b, MetricId measure) {
    return a->result->stale != b->result->stale ? !a->result->stale
                                                : summary_is_faster(a, b, measure);
}

bool summary_has_few_samples(const Summary *summary) {
    return summary->samples < MIN_SAMPLES_FOR_INTERVAL ||
           (summary_is_ok(summary->baseline) &&
            summary->baseline->samples < MIN_SAMPLES_FOR_INTERVAL);
}

bool summary_has_won(const Summary *summary) {
    return summary && summary->result->winning_sample;
}

static const Summary *latest_winner(const VariantSummary *tunings, MetricId measure) {
    const Summary *latest = NULL;
    LIST_EACH (summary, tunings->cases) {
        const Sample *won = summary->result->winning_sample;
        if (summary_has_won(summary) && summary->values[measure].count &&
            (!latest || won->order > latest->result->winning_sample->order))
            latest = summary;
    }
    return latest;
}

const Summary *variant_fastest(const VariantSummary *tunings, MetricId measure) {
    if (!tunings)
        return NULL;
    /* Among many tunings with a sample or two, some will look faster than the winner of the race.
     */
    const Summary *best = latest_winner(tunings, measure);
    if (best)
        return best;
    LIST_EACH (summary, tunings->cases)
        if (summary->values[measure].count && (!best || is_ahead(summary, best, measure)))
            best = summary;
    if (!best)
        return NULL;
    const Summary *fastest = best;
    LIST_EACH (summary, tunings->cases)
        if (summary->values[measure].count &&
            summary_should_displace(summary, best, fastest, measure))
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
        if (set_has(axes, axis))
            so_far = hash_word(so_far, values[axis] ? values[axis]->position + 1 : 0);
    return so_far;
}
