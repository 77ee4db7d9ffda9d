#include "model/observed.h"

#include <math.h>

const char *const observer_names[OBSERVER_KINDS + 1] = {"openmp", "gpu", "energy", NULL};

#define ROW(observer, ...)                                                                         \
    {                                                                                              \
        OBSERVER_##observer, {                                                                     \
            __VA_ARGS__, .source = SOURCE_OBSERVER                                                 \
        }                                                                                          \
    }

const ObservedMetric observed_metrics[OBSERVED_METRICS] = {
    [OBSERVED_PARALLEL] = ROW(OPENMP, "parallel_s", "parallel", "parallel", "s"),
    [OBSERVED_LOAD_BALANCE] =
        ROW(OPENMP, "load_balance", "load_balance", "load balance", "", .higher_is_better = true),
    [OBSERVED_REGIONS] = ROW(OPENMP, "omp_regions", "omp_regions", "regions", ""),
    [OBSERVED_GPU_KERNEL] = ROW(GPU, "gpu_kernel_s", "gpu_kernel", "GPU kernel", "s"),
    [OBSERVED_GPU_H2D] = ROW(GPU, "gpu_h2d_s", "gpu_h2d", "GPU copy-in", "s"),
    [OBSERVED_GPU_D2H] = ROW(GPU, "gpu_d2h_s", "gpu_d2h", "GPU copy-out", "s"),
    [OBSERVED_GPU_LAUNCHES] = ROW(GPU, "gpu_launches", "gpu_launches", "launches", ""),
    [OBSERVED_GPU_ENERGY] = ROW(ENERGY, "gpu_j", "gpu_j", "GPU energy", "J"),
    [OBSERVED_CPU_ENERGY] = ROW(ENERGY, "cpu_j", "cpu_j", "CPU energy", "J"),
    [OBSERVED_H2D_BYTES] = ROW(GPU, "gpu_h2d_bytes", "gpu_h2d_bytes", "bytes in", ""),
    [OBSERVED_D2H_BYTES] = ROW(GPU, "gpu_d2h_bytes", "gpu_d2h_bytes", "bytes out", ""),
    [OBSERVED_IN_TEAMS] = ROW(OPENMP, "omp_teams_s", "omp_teams", "team", "s"),
    [OBSERVED_BUSY] = ROW(OPENMP, "omp_busy_s", "omp_busy", "busy", "s"),
    [OBSERVED_IMBALANCE] = ROW(OPENMP, "omp_imbalance_s", "omp_imbalance", "imbalance", "s"),
    [OBSERVED_LOCKED_OUT] = ROW(OPENMP, "omp_locks_s", "omp_locks", "lock", "s"),
};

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
    for (ObservedId id = 0; id < OBSERVED_METRICS; id++) {
        Metric metric = observed_metrics[id].metric;
        /* A metric of the user's keeps its name. */
        if (metrics_find(&sweep->metrics, metric.name) != NO_METRIC)
            metric.name = arena_printf(&sweep->arena, "observed_%s", metric.name);
        if (metrics_find(&sweep->metrics, metric.stem) != NO_METRIC)
            metric.stem = arena_printf(&sweep->arena, "observed_%s", metric.stem);
        list_push(&sweep->arena, &sweep->metrics, metric);
    }
}

MetricId observed_id(const Sweep *sweep, ObservedId id) {
    return sweep->first_observed ? sweep->first_observed + id : NO_METRIC;
}

MetricId variant_metric(const Sweep *sweep, const Variant *variant, MetricId metric) {
    static const struct {
        MetricId phase;
        ObservedId from;
    } stand_ins[] = {{METRIC_KERNEL, OBSERVED_PARALLEL},
                     {METRIC_KERNEL, OBSERVED_GPU_KERNEL},
                     {METRIC_H2D, OBSERVED_GPU_H2D},
                     {METRIC_D2H, OBSERVED_GPU_D2H}};
    for (size_t i = 0; variant->kernel_from && i < COUNT_OF(stand_ins); i++)
        if (stand_ins[i].phase == metric &&
            variant->kernel_from >> observed_metrics[stand_ins[i].from].observer & 1)
            return observed_id(sweep, stand_ins[i].from);
    return metric;
}

unsigned observer_giving(const Sweep *sweep, const Variant *variant, MetricId metric) {
    metric = variant_metric(sweep, variant, metric);
    if (sweep->metrics.items[metric].source != SOURCE_OBSERVER)
        return 0;
    return 1u << observed_metrics[metric - sweep->first_observed].observer;
}

unsigned observers_of_measures(const Sweep *sweep, const Variant *variant) {
    unsigned observers = 0;
    LIST_EACH (measure, sweep->measures)
        observers |= observer_giving(sweep, variant, *measure);
    return observers & variant->observers;
}

unsigned observers_for_role(const Sweep *sweep, const Variant *variant, SampleRole role) {
    switch (role) {
    case ROLE_OBSERVED:
        return variant->observers & PROBING_OBSERVERS;
    case ROLE_PILOT:
    case ROLE_SEARCH:
    case ROLE_RACE:
        /* These serve only to judge the first measure, so they run under whatever gives it. */
        return variant->observers & observer_giving(sweep, variant, sweep->measures.items[0]);
    case ROLE_WARM_UP:
        return 0;
    default:
        return variant->observers & ~(unsigned)PROBING_OBSERVERS;
    }
}

bool role_serves_observers(SampleRole role) {
    return role == ROLE_OBSERVED || role == ROLE_METERED;
}

bool sample_was_watched(const Sample *sample, ObserverKind kind) {
    return sample->observed && set_has(sample->observed->observers, kind);
}

bool sample_was_seen(const Sweep *sweep, const Sample *sample, ObserverKind kind) {
    for (ObservedId id = 0; sample_was_watched(sample, kind) && id < OBSERVED_METRICS; id++)
        if (observed_metrics[id].observer == kind && !isnan(sample->values[observed_id(sweep, id)]))
            return true;
    return false;
}

bool sample_was_in_vain(const Sweep *sweep, const Sample *sample) {
    bool in_vain = sample->status != STATUS_OK;
    for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++)
        in_vain |= sample_was_watched(sample, kind) && !sample_was_seen(sweep, sample, kind);
    return in_vain && role_serves_observers(sample->role);
}
