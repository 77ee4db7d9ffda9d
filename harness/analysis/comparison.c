/* A comparison first pairs the cases. Every pair with two good sides from one class of machine then
 * gets a ratio, the p-values are corrected for the number of tests, and each verdict is read off
 * the ratio's interval. A pair that has no figures to compare gets the reason as its verdict. */
#include "analysis/comparison.h"

#include "analysis/answer_change.h"
#include "cases/case_list.h"
#include "cases/growth.h"
#include "model/revision.h"
#include "model/unit.h"
#include "results/case_result.h"

static const double FALSE_ALARM_RATE = 0.05;

static void add_pair(Comparison *comparison, const Summary *before, const Summary *after) {
    list_push(
        NULL, &comparison->changes,
        (Change){.before = before, .after = after, .unit_factor = 1, .ratio = NO_RATIO, .p = NAN});
}

static const Distribution *values_before(const Change *change) {
    return &change->before->values[change->measure_before];
}

static const Distribution *values_after(const Change *change) {
    return &change->after->values[change->measure];
}

static bool higher_is_better(const Change *change) {
    return change->after->sweep->metrics.items[change->measure].higher_is_better;
}

static Scope scope_of(const Summary *side) {
    return (Scope){.sweep = side->sweep, .sweep_case = side->sweep_case};
}

static void note_differences_of_configs(Change *change) {
    Arena arena SCOPED(arena_release) = {0};
    Scope old = scope_of(change->before), new = scope_of(change->after);
    ValueDifferences differences = problem_differences(&arena, &new, &old);
    change->is_of_two_problems = is_other_problem(&differences);
    const Metric *measure = &new.sweep->metrics.items[new.sweep->measures.items[0]];
    if (metrics_find(&old.sweep->metrics, measure->name) != NO_METRIC)
        change->reading = reading_difference(&new, &old, measure->name);
}

static void choose_measure(Change *change) {
    const Metrics *old = &change->before->sweep->metrics;
    change->measure = change->after->sweep->measures.items[0];
    const Metric *metric = &change->after->sweep->metrics.items[change->measure];
    change->measure_before = metrics_find(old, metric->name);
    if (change->measure_before == NO_METRIC || change->reading == READ_OTHERWISE ||
        !summary_reports(change->before, change->measure_before) ||
        !summary_reports(change->after, change->measure) ||
        (!values_before(change)->count && !values_after(change)->count))
        change->measure = change->measure_before = METRIC_E2E;
    else if (!unit_convert(old->items[change->measure_before].unit, metric->unit,
                           &change->unit_factor))
        change->unit_factor = NAN;
}

static size_t fewer_samples(const Change *change) {
    size_t before = values_before(change)->count, after = values_after(change)->count;
    return before < after ? before : after;
}

static Ratio new_over_old(const Change *change, Scatter scatter) {
    Ratio ratio = summaries_quotient(change->after, change->measure, change->before,
                                     change->measure_before, scatter);
    ratio.estimate = estimate_scaled(ratio.estimate, 1 / change->unit_factor);
    return ratio;
}

/* A pair whose samples are too few for a report's interval is still tested, on its own scatter. */
static Ratio ratio_to_test(const Change *change) {
    if (estimate_has_interval(change->ratio.estimate) ||
        fewer_samples(change) < MIN_SAMPLES_FOR_VERDICT)
        return change->ratio;
    Scatter scatter = {0};
    scatter_add(&scatter, values_before(change));
    scatter_add(&scatter, values_after(change));
    return new_over_old(change, scatter);
}

/* Returns false if the two sides have no figures that can be held against each other. */
static bool take_ratio(Change *change) {
    choose_measure(change);
    change->has_figures = fewer_samples(change) && !isnan(change->unit_factor);
    if (!change->has_figures)
        return false;
    change->ratio = new_over_old(change, (Scatter){0});
    Answer old = result_answer(change->before->result), new = result_answer(change->after->result);
    if (answer_is_lost(old, new) || answer_is_lost(new, old))
        change->ratio.flags |= 1u << FLAG_UNCHECKED;
    return true;
}

static bool is_bad(const Summary *summary) {
    return summary->result->status != STATUS_OK && summary->result->status != STATUS_SKIPPED;
}

/* A case that was refused, or lacks its program, may well work, and be the faster side. */
static bool was_started(const Summary *summary) {
    const Sample *bad = summary->result->bad_sample;
    return !bad || !bad->provisional;
}

/* The old side of two sweeps is meant to be old, but within one both are judged as they are now. */
static bool is_stale(const Comparison *comparison, const Change *change) {
    return change->after->result->stale ||
           (comparison->before == comparison->after && change->before->result->stale);
}

/* When two variants are compared, a pair can span two problems, whose answers rightly differ. */
static bool has_other_answer(const Comparison *comparison, const Change *change) {
    const Summary *before = change->before, *after = change->after;
    if (comparison->of_revisions)
        return answer_differs_from_first(after->result);
    bool in_dispute = comparison->of_variants && before->result->status == STATUS_WRONG &&
                      after->result->status == STATUS_WRONG;
    return ((summary_is_ok(before) && summary_is_ok(after)) || in_dispute) &&
           summaries_share_machine(before, after) &&
           (!comparison->of_variants ||
            before->sweep_case->problem == after->sweep_case->problem) &&
           answers_differ(result_answer(before->result), result_answer(after->result));
}

/* The verdict as far as it can be told without a test. A pair that can be tested gets its ratio,
 * and is inconclusive until it has been. */
static Verdict first_verdict(const Comparison *comparison, Change *change) {
    const Summary *before = change->before, *after = change->after;
    change->ratio.flags = (before ? before->result->flags : 0) | (after ? after->result->flags : 0);
    if (!before || !after)
        return before ? VERDICT_ONLY_OLD : VERDICT_ONLY_NEW;
    if (is_stale(comparison, change))
        return VERDICT_STALE;
    bool both_ok = summary_is_ok(before) && summary_is_ok(after);
    if (both_ok && before->sweep != after->sweep)
        note_differences_of_configs(change);
    if (change->is_of_two_problems)
        return VERDICT_UNMEASURED;
    /* Checksums may rightly differ between machines, and each side was held to its own baseline. */
    if (comparison->of_machines)
        return both_ok && take_ratio(change) ? VERDICT_RATIO_ONLY : VERDICT_UNMEASURED;
    if (has_other_answer(comparison, change))
        return VERDICT_OTHER_ANSWER;
    if (summary_is_ok(before) && is_bad(after))
        return VERDICT_BROKEN;
    if (is_bad(before) && was_started(before) && summary_is_ok(after))
        return VERDICT_MENDED;
    if (both_ok && !summaries_share_machine(before, after))
        return VERDICT_OTHER_MACHINE;
    return both_ok && take_ratio(change) ? VERDICT_INCONCLUSIVE : VERDICT_UNMEASURED;
}

static bool is_beyond_threshold(const Comparison *comparison, double ratio) {
    return fmax(ratio, 1 / ratio) > 1 + comparison->threshold;
}

static Verdict verdict_of_interval(const Comparison *comparison, Change *change) {
    Estimate ratio = ratio_to_test(change).estimate;
    Order order = ratio_order(ratio), worse = higher_is_better(change) ? ORDER_BELOW : ORDER_ABOVE;
    if (order == ORDER_UNKNOWN)
        return VERDICT_INCONCLUSIVE;
    if (!is_beyond_threshold(comparison, ratio.lo) && !is_beyond_threshold(comparison, ratio.hi))
        return order == ORDER_TIED ? VERDICT_UNCHANGED : VERDICT_SMALL;
    if (order == ORDER_TIED)
        return VERDICT_INCONCLUSIVE;
    if (is_beyond_threshold(comparison, ratio.value)) {
        change->widened = change->p >= FALSE_ALARM_RATE;
        return change->widened  ? VERDICT_INCONCLUSIVE
               : order == worse ? VERDICT_SLOWER
                                : VERDICT_FASTER;
    }
    /* A small gain that may be larger is no regression, but a small loss that may be larger is
     * open. */
    return order == worse ? VERDICT_INCONCLUSIVE : VERDICT_SMALL;
}

/* The median's interval or, with too few samples for one, their whole range. */
static Estimate likely_range(const Distribution *values) {
    return estimate_has_interval(values->median)
               ? values->median
               : (Estimate){values->median.value, values->sorted[0],
                            values->sorted[values->count - 1]};
}

/* A value of zero or less, as of a rate that has collapsed, leaves no ratio. The two medians then
 * differ if their own intervals lie further apart than the threshold. */
static Verdict verdict_without_ratio(const Comparison *comparison, const Change *change) {
    Estimate old = estimate_scaled(likely_range(values_before(change)), change->unit_factor);
    Estimate new = likely_range(values_after(change));
    double least = comparison->threshold * fabs(old.value);
    if (fewer_samples(change) < MIN_SAMPLES_FOR_VERDICT)
        return VERDICT_INCONCLUSIVE;
    if (fmax(new.lo - old.hi, old.lo - new.hi) > least)
        return (new.value < old.value) == higher_is_better(change) ? VERDICT_SLOWER
                                                                   : VERDICT_FASTER;
    return fmax(new.hi - old.lo, old.hi - new.lo) <= least ? VERDICT_UNCHANGED
                                                           : VERDICT_INCONCLUSIVE;
}

static int by_p_value(const void *a, const void *b) {
    double left = (*(Change *const *)a)->p, right = (*(Change *const *)b)->p;
    return (left > right) - (left < right);
}

/* Among many pairs, some intervals leave out 1 by luck. Holm's method goes through the p-values
 * from the least, and multiplies each by the number that are left. */
static void correct_for_many(Change **tested, size_t count) {
    qsort(tested, count, sizeof *tested, by_p_value);
    double adjusted = 0;
    for (size_t i = 0; i < count; i++)
        tested[i]->p = adjusted = fmax(adjusted, fmin(1, tested[i]->p * (double)(count - i)));
}

static void judge(Comparison *comparison) {
    Change **tested = memory_zeroed(comparison->changes.count, sizeof *tested);
    size_t tests = 0;
    LIST_EACH (change, comparison->changes) {
        change->verdict = first_verdict(comparison, change);
        if (change->verdict == VERDICT_INCONCLUSIVE) {
            Ratio ratio = ratio_to_test(change);
            change->p = ratio_p(&ratio);
        }
        if (!isnan(change->p))
            tested[tests++] = change;
    }
    correct_for_many(tested, tests);
    free(tested);
    LIST_EACH (change, comparison->changes) {
        if (change->verdict == VERDICT_INCONCLUSIVE)
            change->verdict = estimate_exists(change->ratio.estimate)
                                  ? verdict_of_interval(comparison, change)
                                  : verdict_without_ratio(comparison, change);
        comparison->verdicts[change->verdict]++;
    }
}

static Comparison pair_by_identity(const Analysis *before, const Analysis *after) {
    Comparison comparison = {.before = before->sweep, .after = after->sweep};
    HashIndex in_before = {0}, in_after = {0};
    LIST_EACH (summary, before->cases)
        hash_index_set(&in_before, summary->sweep_case->identity, summary);
    LIST_EACH (summary, after->cases) {
        hash_index_set(&in_after, summary->sweep_case->identity, summary);
        add_pair(&comparison, hash_index_get(&in_before, summary->sweep_case->identity), summary);
    }
    LIST_EACH (summary, before->cases)
        if (!hash_index_get(&in_after, summary->sweep_case->identity))
            add_pair(&comparison, summary, NULL);
    hash_index_release(&in_before);
    hash_index_release(&in_after);
    return comparison;
}

Comparison compare_sweeps(const Analysis *before, const Analysis *after, double threshold) {
    Comparison comparison = pair_by_identity(before, after);
    comparison.threshold = threshold;
    judge(&comparison);
    return comparison;
}

Comparison compare_machines(const Analysis *before, const Analysis *after) {
    Comparison comparison = pair_by_identity(before, after);
    comparison.of_machines = true;
    judge(&comparison);
    return comparison;
}

/* Where the size is per worker, other numbers of workers solve other problems. */
static Hash pairing_key(const Summary *summary, uint32_t axes) {
    const AxisValue *size = case_own_size(summary->sweep, summary->sweep_case);
    return values_key(hash_string(0, size ? size->text : NULL), summary->sweep,
                      summary->sweep_case->values, axes);
}

/* The index leads from a combination of values on `axes` to the variant's cases that have it. */
static HashIndex index_cases(Arena *arena, const Analysis *analysis, const Variant *variant,
                             uint32_t axes) {
    HashIndex index = {0};
    LIST_EACH (summary, analysis->cases) {
        if (summary->sweep_case->variant != variant)
            continue;
        Hash key = pairing_key(summary, axes);
        SummaryRefs *cases = hash_index_get(&index, key);
        if (!cases) {
            cases = arena_new(arena, SummaryRefs);
            hash_index_set(&index, key, cases);
        }
        list_push(arena, cases, summary);
    }
    return index;
}

Comparison compare_variants(const Analysis *analysis, const Variant *before, const Variant *after,
                            double threshold) {
    Comparison comparison = {analysis->sweep, analysis->sweep, true, .threshold = threshold};
    Arena arena = {0};
    uint32_t shared = before->axes & after->axes;
    HashIndex in_before = index_cases(&arena, analysis, before, shared);
    HashIndex in_after = index_cases(&arena, analysis, after, shared);
    LIST_EACH (summary, analysis->cases) {
        Hash key = pairing_key(summary, shared);
        const SummaryRefs *partners = hash_index_get(&in_before, key);
        if (summary->sweep_case->variant == before && !hash_index_get(&in_after, key))
            add_pair(&comparison, summary, NULL);
        if (summary->sweep_case->variant != after)
            continue;
        if (!partners)
            add_pair(&comparison, NULL, summary);
        for (size_t i = 0; partners && i < partners->count; i++)
            add_pair(&comparison, partners->items[i], summary);
    }
    hash_index_release(&in_before);
    hash_index_release(&in_after);
    arena_release(&arena);
    judge(&comparison);
    return comparison;
}

Comparison compare_revisions(const Analysis *analysis, double threshold) {
    const Sweep *sweep = analysis->sweep;
    Comparison comparison = {sweep, sweep, .of_revisions = true, .threshold = threshold};
    const AxisValues *revisions = &sweep->axes.items[sweep_revision_axis(sweep)].values;
    const AxisValue *first = revisions->items[0], *last = revisions->items[revisions->count - 1];
    LIST_EACH (summary, analysis->cases) {
        const AxisValue *revision = case_revision(sweep, summary->sweep_case);
        if (revision == last)
            add_pair(&comparison, summary->counterpart, summary);
        else if (revision == first && !case_at_revision(sweep, summary->sweep_case, last))
            add_pair(&comparison, summary, NULL);
    }
    judge(&comparison);
    return comparison;
}

Change compare_cases(const Summary *before, const Summary *after, double threshold) {
    Comparison comparison SCOPED(comparison_release) = {before->sweep, after->sweep,
                                                        .threshold = threshold};
    add_pair(&comparison, before, after);
    judge(&comparison);
    return comparison.changes.items[0];
}

size_t comparison_unjudged(const Comparison *comparison) {
    const size_t *verdicts = comparison->verdicts;
    return comparison->changes.count - comparison_regressions(comparison) -
           verdicts[VERDICT_UNCHANGED] - verdicts[VERDICT_SMALL] - verdicts[VERDICT_FASTER] -
           verdicts[VERDICT_MENDED] - verdicts[VERDICT_RATIO_ONLY];
}

size_t comparison_regressions(const Comparison *comparison) {
    return comparison->verdicts[VERDICT_SLOWER] + comparison->verdicts[VERDICT_BROKEN] +
           comparison->verdicts[VERDICT_OTHER_ANSWER];
}

void comparison_release(Comparison *comparison) {
    free(comparison->changes.items);
    *comparison = (Comparison){0};
}
