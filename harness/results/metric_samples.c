#include "results/metric_samples.h"

static int by_order_taken(const void *a, const void *b) {
    uint32_t left = ((const Sample *)a)->order, right = ((const Sample *)b)->order;
    return (left > right) - (left < right);
}

/* A fresh batch counts alone, so what an observer saw with it replaces what it saw in earlier
 * runs. */
static Samples since_fresh_batch(Samples watched, const CaseResult *result) {
    const Sample *first = samples_reference(&result->samples);
    if (!first || !role_traits[first->role].fresh)
        return watched;
    LIST_EACH (sample, watched)
        if (sample->run == first->run || sample->order > first->order)
            return (Samples){.items = sample,
                             .count = watched.count - (size_t)(sample - watched.items)};
    return watched;
}

static Samples samples_watched_by(Arena *arena, const CaseResult *result, ObserverKind kind) {
    Samples watched = {0};
    if (!set_has(result->sweep_case->variant->observers, kind))
        return watched;
    LIST_EACH (sample, result->samples)
        if (sample_was_watched(sample, kind) && sample_counts(sample))
            list_push(arena, &watched, *sample);
    /* A pilot, a control or a search's sample may have been watched too, but does not count. */
    LIST_EACH (sample, result->extras)
        if (sample_was_watched(sample, kind) && role_traits[sample->role].for_observer &&
            !sample_is_discarded(sample))
            list_push(arena, &watched, *sample);
    if (watched.count)
        qsort(watched.items, watched.count, sizeof(Sample), by_order_taken);
    return since_fresh_batch(watched, result);
}

Samples samples_seen_by(Arena *arena, const Sweep *sweep, const CaseResult *result,
                        ObserverKind kind) {
    Samples watched = samples_watched_by(arena, result, kind), seen = {.items = watched.items};
    LIST_EACH (sample, watched)
        if (sample->status == STATUS_OK && sample_was_seen(sweep, sample, kind))
            seen.items[seen.count++] = *sample;
    return seen;
}

bool load_disturbed(Arena *arena, const Sweep *sweep, const CaseResult *result, ObserverKind kind) {
    unsigned flags = result->flags;
    Samples seen = samples_seen_by(arena, sweep, result, kind);
    LIST_EACH (sample, seen)
        flags |= sample->flags;
    return set_has(flags, FLAG_OTHER_LOAD);
}

static int by_end_to_end_time(const void *a, const void *b) {
    double left = ((const Sample *)a)->values[METRIC_E2E];
    double right = ((const Sample *)b)->values[METRIC_E2E];
    return (left > right) - (left < right);
}

const Sample *median_seen_by(Arena *arena, const Sweep *sweep, const CaseResult *result,
                             ObserverKind kind) {
    Samples seen = samples_seen_by(arena, sweep, result, kind);
    if (!seen.count)
        return NULL;
    qsort(seen.items, seen.count, sizeof(Sample), by_end_to_end_time);
    return &seen.items[(seen.count - 1) / 2];
}

static Samples timed_samples(Arena *arena, const CaseResult *result) {
    size_t counting = 0;
    LIST_EACH (sample, result->samples)
        counting += sample_counts(sample);
    if (counting == result->samples.count)
        return result->samples;
    Samples timed = {0};
    LIST_EACH (sample, result->samples)
        if (sample_counts(sample))
            list_push(arena, &timed, *sample);
    return timed;
}

Samples samples_for_metric(Arena *arena, const Sweep *sweep, const CaseResult *result,
                           MetricId metric) {
    const Variant *variant = result->sweep_case->variant;
    unsigned observer = observer_giving(sweep, variant, metric);
    if (!observer)
        return timed_samples(arena, result);
    Samples seen = samples_seen_by(arena, sweep, result, (ObserverKind)__builtin_ctz(observer));
    if (variant_metric(sweep, variant, metric) != metric)
        LIST_EACH (sample, seen)
            sample->values = values_with_stand_ins(arena, sweep, variant, sample->values);
    return seen;
}

const char *observer_gap(Arena *arena, const Sweep *sweep, const CaseResult *result,
                         ObserverKind kind) {
    if (result->status != STATUS_OK || !set_has(result->sweep_case->variant->observers, kind))
        return NULL;
    Samples seen = samples_seen_by(arena, sweep, result, kind);
    LIST_EACH (sample, seen)
        if (sample->observed->gaps[kind])
            return sample->observed->gaps[kind];
    if (seen.count)
        return NULL;
    Samples watched = samples_watched_by(arena, result, kind);
    if (!watched.count)
        return "it has no observed sample yet; `run` takes them";
    const Sample *last = &watched.items[watched.count - 1];
    if (last->status != STATUS_OK)
        return arena_printf(arena, "its observed sample did not go well: %s", last->reason);
    return last->observed->gaps[kind];
}
