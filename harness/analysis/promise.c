#include "analysis/promise.h"

#include "cases/cases.h"
#include "cases/family.h"

typedef struct {
    Summary *summary;
    Hash family;
    double size;
} Member;

static int by_family_and_size(const void *left, const void *right) {
    const Member *a = left, *b = right;
    if (a->family != b->family)
        return a->family < b->family ? -1 : 1;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return a->summary < b->summary ? -1 : 1;
}

/* The F test at 10%, by Paulson's approximation: the cube root of F is close to normal. */
static bool scatters_more(Scatter own, Scatter lent) {
    double root = cbrt(own.squares / own.freedom / (lent.squares / lent.freedom));
    double top = 2 / (9 * own.freedom), bottom = 2 / (9 * lent.freedom);
    return own.squares > 0 && (isinf(root) || (1 - bottom) * root - (1 - top) >
                                                  1.28 * sqrt(top + root * root * bottom));
}

static Scatter at_most(Scatter scatter, double freedom) {
    double share = fmin(1, fmax(0, freedom) / scatter.freedom);
    return (Scatter){scatter.squares * share, scatter.freedom * share};
}

static Scatter pooled(Scatter a, Scatter b) {
    return (Scatter){a.squares + b.squares, a.freedom + b.freedom};
}

/* A search stops sampling a tuning by how it did, so its samples are no fair draw. */
static bool was_sampled_by_run(const Summary *summary) {
    const Sample *first = samples_reference(&summary->result->samples);
    return first && first->role == ROLE_TIMED;
}

/* Returns what the case lends to the next larger problem, in which its own samples come first. */
static Scatter borrow(Summary *summary, MetricId metric, Scatter lent) {
    Distribution *values = &summary->values[metric];
    if (!values->count || values->sorted[0] <= 0 || !was_sampled_by_run(summary))
        return (Scatter){0};
    Scatter own = {0};
    scatter_add(&own, values);
    if (own.freedom > 0 && lent.freedom > 0 && scatters_more(own, lent))
        lent = (Scatter){0};
    if (values->count >= MIN_SAMPLES_WITH_SCATTER) {
        distribution_set_scatter(values, pooled(own, lent));
        values->is_borrowed = lent.freedom > 0 && values->count < MIN_SAMPLES_FOR_INTERVAL;
        summary->flags |= (unsigned)values->is_borrowed << FLAG_BORROWED;
    }
    return at_most(pooled(own, at_most(lent, MOST_BORROWED_FREEDOM - own.freedom)),
                   MOST_BORROWED_FREEDOM);
}

void promise_lend_scatter(Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    size_t count = analysis->cases.count;
    if (sweep->sampling.precision <= 0 || !count)
        return;
    Arena arena SCOPED(arena_release) = {0};
    Member *members = arena_array(&arena, count, sizeof *members), *next = members;
    LIST_EACH (summary, analysis->cases)
        *next++ = (Member){summary, case_family(sweep, summary->sweep_case),
                           problem_size(sweep, summary->sweep_case->problem)};
    qsort(members, count, sizeof *members, by_family_and_size);
    for (Member *member = members + 1; member < members + count; member++)
        if (member->family == member[-1].family)
            member->summary->smaller =
                member->size > member[-1].size ? member[-1].summary : member[-1].summary->smaller;
    Scatter *lends = arena_array(&arena, count, sizeof *lends);
    LIST_EACH (measure, sweep->measures)
        for (Member *member = members; member < members + count; member++) {
            Summary *summary = member->summary;
            const Summary *smaller = summary->smaller;
            Scatter lent = smaller && summaries_share_machine(summary, smaller)
                               ? lends[smaller - analysis->cases.items]
                               : (Scatter){0};
            lends[summary - analysis->cases.items] = borrow(summary, *measure, lent);
        }
}

Ratio promised_ratio(const Summary *summary, const Summary *divisor) {
    if (divisor)
        return summaries_compare(divisor, summary, summaries_measure(divisor, summary));
    const Distribution *values = &summary->values[summary_measure(summary)];
    double step = 0.75 * values->step / values->median.value;
    return (Ratio){.estimate = values->median, .fixed = {step, step}};
}

bool is_precise(const Sweep *sweep, Estimate figure) {
    return estimate_half_width(figure) <= sweep->sampling.precision;
}

static bool has_promise(const Summary *summary) {
    return case_is_promised(summary->sweep, summary->sweep_case) && summary_is_ok(summary) &&
           !set_has(summary->result->flags, FLAG_SEARCH_ONLY);
}

/* With "paired", a baseline is held against its counterpart. */
static const Summary *divisor_of(const Summary *summary) {
    if (summary->baseline != summary && summary_is_ok(summary->baseline))
        return summary->baseline;
    return summary->sweep->sampling.paired && summary_is_ok(summary->counterpart)
               ? summary->counterpart
               : NULL;
}

void promise_flag_misses(Analysis *analysis) {
    if (analysis->sweep->sampling.precision <= 0)
        return;
    bool *is_divisor = memory_zeroed(analysis->cases.count + 1, sizeof *is_divisor);
    LIST_EACH (summary, analysis->cases)
        if (has_promise(summary) && divisor_of(summary))
            is_divisor[divisor_of(summary) - analysis->cases.items] = true;
    LIST_EACH (summary, analysis->cases) {
        const Summary *divisor = divisor_of(summary);
        if (has_promise(summary) && (divisor || !is_divisor[summary - analysis->cases.items]) &&
            !is_precise(analysis->sweep, promised_ratio(summary, divisor).estimate))
            summary->flags |= 1u << FLAG_IMPRECISE;
    }
    free(is_divisor);
}
