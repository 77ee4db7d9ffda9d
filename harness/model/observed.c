#include "model/observed.h"

#include <math.h>

const Observer observer_table[OBSERVER_KINDS] = {
    [OBSERVER_OPENMP] = {"openmp", "OpenMP regions", .is_inside = true},
    [OBSERVER_GPU] = {"gpu", "GPU kernels and copies", .is_inside = true,
                      .rows = {"kernels", "The longest GPU kernels",
                               "A time is the sum over launches, which on several streams can be "
                               "more than the GPU kernel time.",
                               .most_kept = 8, .names = {{"name", "kernel"}},
                               .numbers = {{"launches", "launches"},
                                           {"s", "time", .is_time = true}}}},
    [OBSERVER_ENERGY] = {"energy", "Energy"},
};

static unsigned observers_inside(void) {
    unsigned inside = 0;
    for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++)
        inside |= (unsigned)observer_table[kind].is_inside << kind;
    return inside;
}

unsigned sweep_observers(const Sweep *sweep) {
    unsigned observers = 0;
    LIST_EACH (variant, sweep->variants)
        observers |= (*variant)->observers;
    return observers;
}

void sweep_add_observed_metrics(Sweep *sweep) {
    if (!sweep_observers(sweep))
        return;
    sweep->first_observed = sweep->metrics.count;
    OBSERVED_EACH (id) {
        Metric metric = builtin_metrics[id];
        /* A metric of the user's keeps its name. */
        if (metrics_find(&sweep->metrics, metric.name) != NO_METRIC)
            metric.name = arena_printf(&sweep->arena, "observed_%s", metric.name);
        if (metrics_find(&sweep->metrics, metric.stem) != NO_METRIC)
            metric.stem = arena_printf(&sweep->arena, "observed_%s", metric.stem);
        list_push(&sweep->arena, &sweep->metrics, metric);
    }
}

MetricId observed_id(const Sweep *sweep, ObservedId id) {
    return sweep->first_observed ? sweep->first_observed + id - BUILTIN_METRICS : NO_METRIC;
}

MetricId variant_metric(const Sweep *sweep, const Variant *variant, MetricId metric) {
    if (!variant->kernel_from || !sweep->metrics.items[metric].is_phase)
        return metric;
    OBSERVED_EACH (id)
        if (builtin_metrics[id].stands_for == metric &&
            set_has(variant->kernel_from, builtin_metrics[id].observer))
            return observed_id(sweep, id);
    return metric;
}

unsigned observer_giving(const Sweep *sweep, const Variant *variant, MetricId metric) {
    const Metric *given = &sweep->metrics.items[variant_metric(sweep, variant, metric)];
    return given->source == SOURCE_OBSERVER ? 1u << given->observer : 0;
}

unsigned observers_of_measures(const Sweep *sweep, const Variant *variant) {
    unsigned observers = 0;
    LIST_EACH (measure, sweep->measures)
        observers |= observer_giving(sweep, variant, *measure);
    return observers & variant->observers;
}

unsigned observers_for_role(const Sweep *sweep, const Variant *variant, SampleRole role) {
    switch (role_traits[role].watchers) {
    case WATCH_FROM_OUTSIDE:
        return variant->observers & ~observers_inside();
    case WATCH_FROM_INSIDE:
        return variant->observers & observers_inside();
    case WATCH_THE_MEASURE:
        return variant->observers & observer_giving(sweep, variant, sweep->measures.items[0]);
    default:
        return 0;
    }
}

bool sample_was_watched(const Sample *sample, ObserverKind kind) {
    return sample->observed && set_has(sample->observed->observers, kind);
}

bool sample_was_seen(const Sweep *sweep, const Sample *sample, ObserverKind kind) {
    if (!sample_was_watched(sample, kind))
        return false;
    OBSERVED_EACH (id)
        if (builtin_metrics[id].observer == kind && !isnan(sample->values[observed_id(sweep, id)]))
            return true;
    return sample->observed->rows[kind].count > 0;
}

bool sample_was_in_vain(const Sweep *sweep, const Sample *sample) {
    bool in_vain = sample->status != STATUS_OK;
    for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++)
        in_vain |= sample_was_watched(sample, kind) && !sample_was_seen(sweep, sample, kind);
    return in_vain && role_traits[sample->role].for_observer;
}
