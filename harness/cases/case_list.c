#include "cases/case_list.h"

#include "cases/cases.h"
#include "cases/growth.h"
#include "model/revision.h"

#include <math.h>

AxisValue *sweep_intern_value(Sweep *sweep, size_t axis, AxisValue value) {
    Hash digest = hash_string(axis + 1, value.text);
    AxisValue *known = hash_index_get(&sweep->values_by_text, digest);
    if (known)
        return known;
    known = arena_new(&sweep->arena, AxisValue);
    *known = value;
    known->order = sweep->values_by_text.count;
    hash_index_set(&sweep->values_by_text, digest, known);
    return known;
}

static const AxisValue **copy_values(Sweep *sweep, const AxisValue **values, uint32_t axes) {
    const AxisValue **copy = arena_array(&sweep->arena, sweep->axes.count, sizeof *copy);
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        copy[axis] = set_has(axes, axis) ? values[axis] : NULL;
    return copy;
}

static const Problem *intern_problem(Sweep *sweep, const AxisValue **values) {
    uint32_t axes = axes_of_problem(sweep);
    Hash digest = values_digest(sweep, values, axes);
    Problem *problem = hash_index_get(&sweep->problems_by_digest, digest);
    if (!problem) {
        problem = arena_new(&sweep->arena, Problem);
        *problem = (Problem){copy_values(sweep, values, axes), sweep->problems.count};
        list_push(&sweep->arena, &sweep->problems, problem);
        hash_index_set(&sweep->problems_by_digest, digest, problem);
    }
    return problem;
}

static void list_value(Sweep *sweep, AxisValues *listed, AxisValue *value) {
    if (value->position < listed->count && listed->items[value->position] == value)
        return;
    value->position = listed->count;
    list_push(&sweep->arena, listed, value);
}

static Hash identity_of(const Sweep *sweep, const Case *draft) {
    const Variant *variant = draft->variant;
    return hash_string(values_digest(sweep, draft->values, variant->axes), variant->name);
}

Case *sweep_copy_case(Sweep *sweep, const Case *draft) {
    Case *copy = arena_new(&sweep->arena, Case);
    *copy = *draft;
    copy->identity = identity_of(sweep, draft);
    copy->values = copy_values(sweep, draft->values, draft->variant->axes);
    return copy;
}

Case *sweep_add_case(Sweep *sweep, const Case *draft) {
    Case *added = hash_index_get(&sweep->cases_by_identity, identity_of(sweep, draft));
    if (added)
        return added;
    added = sweep_copy_case(sweep, draft);
    added->position = sweep->cases.count;
    added->problem = intern_problem(sweep, added->values);
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (added->values[axis])
            list_value(sweep, &sweep->axes.items[axis].values, (AxisValue *)added->values[axis]);
    list_push(NULL, &sweep->cases, added);
    hash_index_set(&sweep->cases_by_identity, added->identity, added);
    return added;
}

/* Compares on the given axes, from the first. A missing value sorts last. */
static int compare_on(const Sweep *sweep, uint32_t axes, const AxisValue **a, const AxisValue **b) {
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (a[axis] != b[axis] && set_has(axes, axis))
            return !b[axis] || (a[axis] && a[axis]->order < b[axis]->order) ? -1 : 1;
    return 0;
}

static int compare_values(const void *a, const void *b) {
    return (*(AxisValue *const *)a)->order < (*(AxisValue *const *)b)->order ? -1 : 1;
}

/* The config gives derived values no order, so numbers go from the smallest, before any text. */
static int compare_derived(const void *a, const void *b) {
    double first = (*(AxisValue *const *)a)->number, second = (*(AxisValue *const *)b)->number;
    if (isnan(first) && isnan(second))
        return compare_values(a, b);
    return isnan(second) || first < second ? -1 : 1;
}

static int compare_problems(const void *a, const void *b, void *sweep) {
    return compare_on(sweep, ALL_AXES, (*(Problem *const *)a)->values,
                      (*(Problem *const *)b)->values);
}

static int compare_cases(const void *left, const void *right, void *sweep) {
    const Case *a = *(Case *const *)left, *b = *(Case *const *)right;
    if (a->problem != b->problem)
        return a->problem->position < b->problem->position ? -1 : 1;
    if (a->variant != b->variant)
        return a->variant->position < b->variant->position ? -1 : 1;
    return compare_on(sweep, ALL_AXES, a->values, b->values);
}

void sweep_order_cases(Sweep *sweep) {
    if (!sweep->cases.count)
        return;
    LIST_EACH (axis, sweep->axes) {
        if (axis->values.count)
            qsort(axis->values.items, axis->values.count, sizeof(AxisValue *),
                  axis->derived_from ? compare_derived : compare_values);
        for (size_t i = 0; i < axis->values.count; i++)
            axis->values.items[i]->position = i;
    }
    qsort_r(sweep->problems.items, sweep->problems.count, sizeof(Problem *), compare_problems,
            sweep);
    for (size_t i = 0; i < sweep->problems.count; i++)
        sweep->problems.items[i]->position = i;
    qsort_r(sweep->cases.items, sweep->cases.count, sizeof(Case *), compare_cases, sweep);
    for (size_t i = 0; i < sweep->cases.count; i++)
        sweep->cases.items[i]->position = i;
    sweep_find_growth(sweep);
    sweep_link_baselines(sweep);
}

/* A case of the baseline with the earliest tuning that it has on any problem, or NULL. */
static const Case *first_baseline_tuning(const Sweep *sweep, uint32_t tuning) {
    const Case *first = NULL;
    SWEEP_EACH_CASE (sweep_case, sweep)
        if (sweep_case->variant == sweep->baseline &&
            (!first || compare_on(sweep, tuning, sweep_case->values, first->values) < 0))
            first = sweep_case;
    return first;
}

/* The baseline's cases, by their problem and their values on the matched axes. */
typedef struct {
    const Case *first; /* it has the values that the other tuning axes are held at */
    uint32_t matched;
    HashIndex cases;
} Baselines;

/* A case that lacks a matched axis, as a serial variant lacks threads, takes the first value. */
static Hash baseline_digest(const Sweep *sweep, const Baselines *baselines,
                            const Case *sweep_case) {
    uint32_t own = baselines->matched & sweep_case->variant->axes;
    return values_digest(sweep, sweep_case->values,
                         (sweep->baseline->axes & axes_of_problem(sweep)) | own) +
           values_digest(sweep, baselines->first->values, baselines->matched & ~own);
}

static Baselines index_baselines(const Sweep *sweep, const Case *first, uint32_t matched) {
    Baselines baselines = {first, matched & sweep->baseline->axes, {0}};
    uint32_t held = axes_of_tuning(sweep) & ~matched;
    SWEEP_EACH_CASE (sweep_case, sweep)
        if (sweep_case->variant == sweep->baseline &&
            compare_on(sweep, held, sweep_case->values, first->values) == 0)
            hash_index_set(&baselines.cases, baseline_digest(sweep, &baselines, sweep_case),
                           sweep_case);
    return baselines;
}

static const Case *find_baseline(const Sweep *sweep, const Baselines *baselines,
                                 const Case *sweep_case) {
    if (!baselines->first || sweep_case->variant->limit)
        return NULL;
    const Case *baseline =
        hash_index_get(&baselines->cases, baseline_digest(sweep, baselines, sweep_case));
    return baseline && case_own_size(sweep, baseline) == case_own_size(sweep, sweep_case) ? baseline
                                                                                          : NULL;
}

uint32_t axes_matched_in_baseline(const Sweep *sweep) {
    return axes_that_add_work(sweep) | sweep->baseline_match;
}

const Case *case_at_revision(const Sweep *sweep, const Case *sweep_case,
                             const AxisValue *revision) {
    const AxisValue *values[MAX_AXES];
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        values[axis] =
            sweep->axes.items[axis].role == AXIS_IS_REVISION ? revision : sweep_case->values[axis];
    Case draft = {.variant = sweep_case->variant, .values = values};
    return hash_index_get(&sweep->cases_by_identity, identity_of(sweep, &draft));
}

static const Case *find_counterpart(const Sweep *sweep, const Case *sweep_case) {
    if (!case_revision(sweep, sweep_case))
        return NULL;
    const AxisValue *first = sweep->axes.items[sweep_revision_axis(sweep)].values.items[0];
    const Case *counterpart = case_at_revision(sweep, sweep_case, first);
    return counterpart == sweep_case ? NULL : counterpart;
}

/* A case that has more problem axes than the baseline is held against the baseline's coarser
 * problem. A problem that lacks the baseline's first tuning has no baseline, because taking another
 * tuning there would change what a speedup means. */
void sweep_link_baselines(Sweep *sweep) {
    const Case *first = first_baseline_tuning(sweep, axes_of_tuning(sweep));
    Baselines for_ratios = index_baselines(sweep, first, axes_matched_in_baseline(sweep));
    Baselines for_answers = sweep->baseline_match
                                ? index_baselines(sweep, first, axes_that_add_work(sweep))
                                : (Baselines){0};
    SWEEP_EACH_CASE (sweep_case, sweep) {
        sweep_case->baseline = find_baseline(sweep, &for_ratios, sweep_case);
        sweep_case->counterpart = find_counterpart(sweep, sweep_case);
        const Case *unmatched = find_baseline(sweep, &for_answers, sweep_case);
        sweep_case->answer_baseline = unmatched ? unmatched : sweep_case->baseline;
    }
    hash_index_release(&for_ratios.cases);
    hash_index_release(&for_answers.cases);
}
