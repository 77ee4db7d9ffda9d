/* A comparison first pairs the cases. Every pair with two good sides from one class of machine is
 * then tested, the p-values are corrected for the number of tests, and each pair gets a verdict. A
 * pair that could not be tested gets the reason as its verdict. */
#include "analysis/comparison.h"

#include "analysis/significance.h"
#include "results/case_result.h"

static const double FALSE_ALARM_RATE = 0.05;

static void add_pair(Comparison *comparison, const Summary *before, const Summary *after) {
    list_push(NULL, &comparison->changes,
              (Change){.before = before, .after = after, .ratio = NO_ESTIMATE, .p = NAN});
}

static const Distribution *values_before(const Change *change) {
    return &change->before->values[change->measure_before];
}

static const Distribution *values_after(const Change *change) {
    return &change->after->values[change->measure];
}

static void choose_measure(Change *change) {
    const Metrics *old = &change->before->sweep->metrics;
    change->measure = summary_measure(change->after);
    const Metric *metric = &change->after->sweep->metrics.items[change->measure];
    change->measure_before = metrics_find(old, metric->name);
    if (change->measure_before == NO_METRIC || !values_before(change)->count ||
        !string_equal(old->items[change->measure_before].unit, metric->unit))
        change->measure = change->measure_before = METRIC_E2E;
}

static bool higher_is_better(const Change *change) {
    return change->after->sweep->metrics.items[change->measure].higher_is_better;
}

/* Within one sweep, control samples may correct the ratio. */
static Estimate new_over_old(const Comparison *comparison, const Change *change) {
    if (!comparison->of_variants)
        return estimate_ratio(values_after(change), values_before(change));
    return higher_is_better(change)
               ? summaries_ratio(change->before, change->after, change->measure)
               : summaries_ratio(change->after, change->before, change->measure);
}

static bool is_bad(const Summary *summary) {
    return summary->result->status != STATUS_OK && summary->result->status != STATUS_SKIPPED;
}

/* The old side of two sweeps is meant to be old, but two variants are both judged as they are now.
 */
static bool is_stale(const Comparison *comparison, const Change *change) {
    return change->after->result->stale ||
           (comparison->of_variants && change->before->result->stale);
}

/* When two variants are compared, a pair can span two problems, whose answers rightly differ. */
static bool has_other_answer(const Comparison *comparison, const Change *change) {
    const Summary *before = change->before, *after = change->after;
    bool in_dispute = comparison->of_variants && before->result->status == STATUS_WRONG &&
                      after->result->status == STATUS_WRONG;
    return ((summary_is_ok(before) && summary_is_ok(after)) || in_dispute) &&
           summaries_share_machine(before, after) &&
           (!comparison->of_variants ||
            before->sweep_case->problem == after->sweep_case->problem) &&
           answers_differ(result_answer(before->result), result_answer(after->result));
}

static Verdict verdict_without_test(const Comparison *comparison, const Change *change) {
    if (!change->before || !change->after)
        return change->before ? VERDICT_ONLY_OLD : VERDICT_ONLY_NEW;
    if (is_stale(comparison, change))
        return VERDICT_STALE;
    if (has_other_answer(comparison, change))
        return VERDICT_OTHER_ANSWER;
    if (summary_is_ok(change->before) && is_bad(change->after))
        return VERDICT_BROKEN;
    if (is_bad(change->before) && summary_is_ok(change->after))
        return VERDICT_MENDED;
    bool both_ok = summary_is_ok(change->before) && summary_is_ok(change->after);
    return both_ok && !summaries_share_machine(change->before, change->after)
               ? VERDICT_OTHER_MACHINE
               : VERDICT_UNMEASURED;
}

static Verdict verdict_of_test(const Comparison *comparison, const Change *change) {
    if (ratio_order(change->ratio) == ORDER_TIED && change->ratio.hi > 1 + comparison->threshold &&
        set_has(change->after->result->flags, FLAG_COARSE_TIMER))
        return VERDICT_TOO_COARSE;
    if (change->p > FALSE_ALARM_RATE) {
        double least = rank_test_least_p(values_before(change)->count, values_after(change)->count);
        return least * (double)comparison->tests > FALSE_ALARM_RATE ? VERDICT_NO_POWER
                                                                    : VERDICT_UNCHANGED;
    }
    double slowdown = higher_is_better(change) ? 1 / change->ratio.value : change->ratio.value;
    if (slowdown > 1 + comparison->threshold)
        return VERDICT_SLOWER;
    return slowdown * (1 + comparison->threshold) < 1 ? VERDICT_FASTER : VERDICT_SMALL;
}

static Hash runs_key(const Summary *summary) {
    Hash key = 0;
    const Run *previous = NULL;
    LIST_EACH (sample, summary->result->samples) {
        if (sample_counts(sample) && sample->run != previous) {
            key = hash_word(key, (uint64_t)sample->run->number);
            previous = sample->run;
        }
    }
    return key;
}

static double test_change(Comparison *comparison, RankTest *test, Change *change) {
    const Summary *before = change->before, *after = change->after;
    if (!before || !after)
        return NAN;
    choose_measure(change);
    if (is_stale(comparison, change) || has_other_answer(comparison, change) ||
        !summaries_share_machine(before, after))
        return NAN;
    change->ratio = new_over_old(comparison, change);
    if (!estimate_exists(change->ratio))
        return NAN;
    comparison->tests++;
    comparison->across_runs += !comparison->of_variants || runs_key(before) != runs_key(after);
    return rank_test_p(test, values_before(change), values_after(change));
}

static void judge(Comparison *comparison) {
    RankTest test = {0};
    double *p = memory_zeroed(comparison->changes.count, sizeof *p);
    for (size_t i = 0; i < comparison->changes.count; i++)
        p[i] = test_change(comparison, &test, &comparison->changes.items[i]);
    holm_adjust(p, comparison->changes.count);
    for (size_t i = 0; i < comparison->changes.count; i++) {
        Change *change = &comparison->changes.items[i];
        change->p = p[i];
        change->verdict = isnan(p[i]) ? verdict_without_test(comparison, change)
                                      : verdict_of_test(comparison, change);
        comparison->verdicts[change->verdict]++;
    }
    size_t needed = 1;
    while (rank_test_least_p(needed, needed) * (double)comparison->tests > FALSE_ALARM_RATE)
        needed++;
    comparison->samples_needed = needed;
    free(p);
    rank_test_release(&test);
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

/* Checksums may rightly differ between machines, and each side was held to its own baseline. */
static Verdict take_ratio_only(const Comparison *comparison, Change *change) {
    const Summary *before = change->before, *after = change->after;
    if (!before || !after || is_stale(comparison, change))
        return verdict_without_test(comparison, change);
    if (!summary_is_ok(before) || !summary_is_ok(after))
        return VERDICT_UNMEASURED;
    choose_measure(change);
    change->ratio = new_over_old(comparison, change);
    return VERDICT_RATIO_ONLY;
}

Comparison compare_machines(const Analysis *before, const Analysis *after) {
    Comparison comparison = pair_by_identity(before, after);
    comparison.of_machines = true;
    LIST_EACH (change, comparison.changes) {
        change->verdict = take_ratio_only(&comparison, change);
        comparison.verdicts[change->verdict]++;
    }
    return comparison;
}

/* The index leads from a combination of values on `axes` to the variant's cases that have it. */
static HashIndex index_cases(Arena *arena, const Analysis *analysis, const Variant *variant,
                             uint32_t axes) {
    HashIndex index = {0};
    LIST_EACH (summary, analysis->cases) {
        if (summary->sweep_case->variant != variant)
            continue;
        Hash key = values_key(0, analysis->sweep, summary->sweep_case->values, axes);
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
        Hash key = values_key(0, analysis->sweep, summary->sweep_case->values, shared);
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
