#include "analysis/suite.h"

#include <string.h>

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

size_t suite_benchmarks_among(const SummaryRefs *cases) {
    int axis = cases->count ? benchmark_axis(cases->items[0]->sweep) : -1;
    HashIndex seen SCOPED(hash_index_release) = {0};
    size_t count = 0;
    LIST_EACH (summary, *cases) {
        const AxisValue *benchmark = axis < 0 ? NULL : (*summary)->sweep_case->values[axis];
        count += benchmark && hash_index_add(&seen, hash_word(0, benchmark->position));
    }
    return count;
}

SuiteMean suite_mean(Arena *arena, const SummaryRefs *cases, MetricId measure) {
    SuiteMean mean = {0};
    Ratio *ratios = arena_array(arena, cases->count, sizeof *ratios);
    LIST_EACH (each, *cases) {
        const Summary *summary = *each;
        if (!estimate_exists(summary->speedup[measure]))
            continue;
        ratios[mean.covered.count] = summaries_compare(summary->baseline, summary, measure);
        list_push(arena, &mean.covered, summary);
        mean.flags |= summary->flags;
    }
    mean.speedup = estimate_geometric_mean(ratios, mean.covered.count);
    return mean;
}

Estimate suite_mean_beside(Arena *arena, const SuiteMean *mean, MetricId metric) {
    SuiteMean other = suite_mean(arena, &mean->covered, metric);
    return other.covered.count == mean->covered.count ? other.speedup : NO_ESTIMATE;
}

static int alphabetically(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *suite_left_out(Arena *arena, const Sweep *sweep, const SuiteMean *mean) {
    int axis = benchmark_axis(sweep);
    const AxisValues *benchmarks = &sweep->axes.items[axis].values;
    bool *covered = arena_array(arena, benchmarks->count, sizeof *covered);
    LIST_EACH (summary, mean->covered)
        covered[(*summary)->sweep_case->values[axis]->position] = true;
    Strings left_out = {.items = arena_array(arena, benchmarks->count, sizeof *left_out.items)};
    for (size_t i = 0; i < benchmarks->count; i++)
        if (!covered[i])
            left_out.items[left_out.count++] = benchmarks->items[i]->text;
    qsort(left_out.items, left_out.count, sizeof *left_out.items, alphabetically);
    return strings_joined(arena, &left_out, ", ");
}
