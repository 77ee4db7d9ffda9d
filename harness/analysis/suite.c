#include "analysis/suite.h"

#include "cases/cases.h"

static bool lists_words(const Axis *axis) {
    if (axis->tuning || axis->derived_from || axis->declared || axis->role == AXIS_IS_MACHINE ||
        axis->type != AXIS_ANY || axis->values.count < 2)
        return false;
    LIST_EACH (value, axis->values)
        if (!isnan((*value)->number))
            return false;
    return true;
}

int benchmark_axis(const Sweep *sweep) {
    for (int axis = 0; sweep->suite_axis < 0 && axis < (int)sweep->axes.count; axis++)
        if (lists_words(&sweep->axes.items[axis]))
            return axis;
    return sweep->suite_axis;
}

SuiteRows suite_rows(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    int axis = benchmark_axis(sweep);
    if (axis < 0)
        return (SuiteRows){0};
    SuiteRows rows = {.items = arena_array(arena, analysis->cases.count, sizeof(SuiteRow))};
    uint32_t others = (axes_of_problem(sweep) | axes_of_tuning(sweep)) & ~(1u << axis);
    HashIndex by_values = {0};
    LIST_EACH (summary, analysis->cases) {
        const Case *sweep_case = summary->sweep_case;
        if (!sweep_case->values[axis])
            continue;
        Hash key = values_key(hash_word(0, sweep_case->variant->position), sweep,
                              sweep_case->values, others);
        SuiteRow *row = hash_index_get(&by_values, key);
        if (!row) {
            row = &rows.items[rows.count++];
            hash_index_set(&by_values, key, row);
        }
        list_push(arena, &row->cases, summary);
    }
    hash_index_release(&by_values);
    return rows;
}

SuiteMean suite_mean(Arena *arena, const SummaryRefs *cases, MetricId measure) {
    SuiteMean mean = {0};
    RatioTerms *ratios = arena_array(arena, cases->count, sizeof *ratios);
    LIST_EACH (each, *cases) {
        const Summary *summary = *each;
        if (!estimate_exists(summary->speedup[measure]))
            continue;
        const Distribution *own = &summary->values[measure],
                           *baseline = &summary->baseline->values[measure];
        bool inverted = summary->sweep->metrics.items[measure].higher_is_better;
        ratios[mean.covered.count] = (RatioTerms){
            inverted ? own : baseline, inverted ? baseline : own, summary->speedup[measure]};
        list_push(arena, &mean.covered, summary);
    }
    mean.speedup = estimate_geometric_mean(ratios, mean.covered.count);
    return mean;
}
