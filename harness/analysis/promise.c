#include "analysis/promise.h"

#include "cases/cases.h"
#include "cases/family.h"

typedef struct {
    Summary *summary;
    Hash family;
    double size;
    Scatter own, lent; /* of the measure in hand */
} Member;

static int by_family_and_size(const void *left, const void *right) {
    const Member *a = left, *b = right;
    if (a->family != b->family)
        return a->family < b->family ? -1 : 1;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return a->summary < b->summary ? -1 : 1;
}

static int by_size_and_problem(const void *left, const void *right) {
    const Member *a = left, *b = right;
    size_t first = a->summary->sweep_case->problem->position,
           second = b->summary->sweep_case->problem->position;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    if (first != second)
        return first < second ? -1 : 1;
    return a->summary < b->summary ? -1 : 1;
}

/* How much more the case scatters than its lender: the F test's normal deviate, by Paulson's
 * approximation. It is bounded, so that no one case speaks for a problem. NAN if there is no test.
 */
static double excess_of(const Member *member) {
    static const double BOUND = 3;
    Scatter own = member->own, lent = member->lent;
    if (own.freedom < 1 || lent.freedom < 1 || own.squares + lent.squares == 0)
        return NAN;
    double root = cbrt(own.squares / own.freedom / (lent.squares / lent.freedom));
    double top = 2 / (9 * own.freedom), bottom = 2 / (9 * lent.freedom);
    double deviate = ((1 - bottom) * root - (1 - top)) / sqrt(top + root * root * bottom);
    return fmax(-BOUND, fmin(BOUND, deviate));
}

/* The excess beyond which a case on this problem does not borrow. It is that of a test at 10% for a
 * lone case, and falls to 1% among many, some of which would fail by chance. Three samples of a
 * noisy case can also lie close together by luck. But what makes a problem noisier, such as
 * outgrowing a cache, often shows in its other cases too, and then none borrows. */
static double most_excess(const Member *first, const Member *end) {
    static const double AT_10_PERCENT = 1.28, AT_1_PERCENT = 2.33, LEAST_JOINT = 2.5;
    double sum = 0, tests = 0;
    for (const Member *member = first; member < end; member++) {
        double excess = excess_of(member);
        sum += isnan(excess) ? 0 : excess;
        tests += !isnan(excess);
    }
    if (sum > tests && sum > LEAST_JOINT * sqrt(tests))
        return -INFINITY;
    return fmin(AT_1_PERCENT, AT_10_PERCENT + log(fmax(1, tests)) / 2);
}

static Scatter at_most(Scatter scatter, double freedom) {
    double share = fmin(1, fmax(0, freedom) / scatter.freedom);
    return (Scatter){scatter.squares * share, scatter.freedom * share};
}

static Scatter pooled(Scatter a, Scatter b) {
    return (Scatter){a.squares + b.squares, a.freedom + b.freedom};
}

/* Returns what the case lends to the next larger problem, in which its own samples come first. */
static Scatter borrow(const Member *member, MetricId metric, double most) {
    Distribution *values = &member->summary->values[metric];
    Scatter own = member->own;
    Scatter lent = excess_of(member) > most ? (Scatter){0} : member->lent;
    if (own.freedom >= MIN_SAMPLES_WITH_SCATTER - 1) {
        distribution_set_scatter(values, pooled(own, lent));
        values->is_borrowed = lent.freedom > 0 && values->count < MIN_SAMPLES_FOR_INTERVAL;
        member->summary->flags |= (unsigned)values->is_borrowed << FLAG_BORROWED;
    }
    return at_most(pooled(own, at_most(lent, MOST_BORROWED_FREEDOM - own.freedom)),
                   MOST_BORROWED_FREEDOM);
}

/* `lends` is parallel to the analysis's cases, and is filled in for all smaller problems. */
static void lend_on_problem(const Analysis *analysis, Member *first, Member *end, MetricId metric,
                            Scatter *lends) {
    for (Member *member = first; member < end; member++) {
        const Summary *summary = member->summary, *smaller = summary->smaller;
        member->own = member->lent = (Scatter){0};
        /* A search stops sampling a tuning by how it did, so its samples are no fair draw. */
        if (!summary_was_sampled_by_run(summary))
            continue;
        scatter_add(&member->own, &summary->values[metric]);
        if (smaller && summaries_share_machine(summary, smaller))
            member->lent = lends[smaller - analysis->cases.items];
    }
    double most = most_excess(first, end);
    for (const Member *member = first; member < end; member++)
        lends[member->summary - analysis->cases.items] = borrow(member, metric, most);
}

static void find_smaller_problems(Member *members, size_t count) {
    qsort(members, count, sizeof *members, by_family_and_size);
    for (Member *member = members + 1; member < members + count; member++)
        if (member->family == member[-1].family)
            member->summary->smaller =
                member->size > member[-1].size ? member[-1].summary : member[-1].summary->smaller;
}

void promise_lend_scatter(Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    size_t count = analysis->cases.count;
    if (sweep->sampling.precision <= 0 || !count)
        return;
    Arena arena SCOPED(arena_release) = {0};
    Member *members = arena_array(&arena, count, sizeof *members), *end = members;
    LIST_EACH (summary, analysis->cases)
        *end++ = (Member){summary, case_family(sweep, summary->sweep_case),
                          .size = problem_size(sweep, summary->sweep_case->problem)};
    find_smaller_problems(members, count);
    qsort(members, count, sizeof *members, by_size_and_problem);
    Scatter *lends = arena_array(&arena, count, sizeof *lends);
    LIST_EACH (measure, sweep->measures) {
        for (Member *first = members, *next = members; first < end; first = next) {
            const Problem *problem = first->summary->sweep_case->problem;
            while (next < end && next->summary->sweep_case->problem == problem)
                next++;
            lend_on_problem(analysis, first, next, *measure, lends);
        }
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
