#include "model/metric.h"

#include "base/text.h"
#include "model/unit.h"

#define SEEN_BY(kind) .source = SOURCE_OBSERVER, .observer = OBSERVER_##kind

const Metric builtin_metrics[OBSERVED_END] = {
    [METRIC_WALL] = {"wall_s", "wall", "wall", "s", .source = SOURCE_LAUNCHER},
    [METRIC_E2E] = {"e2e_s", "e2e", "end-to-end", "s", .source = SOURCE_LAUNCHER},
    [METRIC_KERNEL] = {"kernel_s", "kernel", "kernel", "s", SOURCE_RESULT_LINE, .is_phase = true},
    [METRIC_SETUP] = {"setup_s", "setup", "set-up", "s", SOURCE_RESULT_LINE, .is_phase = true},
    [METRIC_H2D] = {"h2d_s", "h2d", "copy in", "s", SOURCE_RESULT_LINE, .is_phase = true},
    [METRIC_D2H] = {"d2h_s", "d2h", "copy out", "s", SOURCE_RESULT_LINE, .is_phase = true},
    [METRIC_WRITE] = {"write_s", "write", "write", "s", SOURCE_RESULT_LINE, .is_phase = true},
    [METRIC_USER_TIME] = {"user_s", "user", "user CPU", "s", .source = SOURCE_LAUNCHER},
    [METRIC_SYSTEM_TIME] = {"sys_s", "sys", "system CPU", "s", .source = SOURCE_LAUNCHER},
    [METRIC_MAX_RSS] = {"max_rss_kib", "max_rss", "peak memory", "KiB", .source = SOURCE_LAUNCHER},
    [METRIC_CPU_TIME] = {"cpu_s", "cpu", "CPU", "s", .source = SOURCE_LAUNCHER},
    [METRIC_PAGE_FAULTS] = {"page_faults", "page_faults", "page faults", "",
                            .source = SOURCE_LAUNCHER},
    [METRIC_CONTEXT_SWITCHES] = {"context_switches", "context_switches", "context switches", "",
                                 .source = SOURCE_LAUNCHER},
    [METRIC_EXCLUDED] = {"excluded_s", "excluded", "excluded", "s", .source = SOURCE_RESULT_LINE},
    [METRIC_VALUE] = {"value", "value", "value", "", SOURCE_RESULT_LINE, .may_be_negative = true},
    [METRIC_FLOPS] = {"flops", "flops", "operations", "", .source = SOURCE_RESULT_LINE},
    [METRIC_BYTES] = {"bytes", "bytes", "bytes moved", "", .source = SOURCE_RESULT_LINE},
    [METRIC_THREADS] = {"threads", "threads", "threads used", "", .source = SOURCE_RESULT_LINE},

    [OBSERVED_PARALLEL] = {"parallel_s", "parallel", "parallel", "s", SEEN_BY(OPENMP),
                           .stands_for = METRIC_KERNEL},
    [OBSERVED_LOAD_BALANCE] = {"load_balance", "load_balance", "load balance", "", SEEN_BY(OPENMP),
                               .higher_is_better = true},
    [OBSERVED_REGIONS] = {"omp_regions", "omp_regions", "regions", "", SEEN_BY(OPENMP)},
    [OBSERVED_GPU_KERNEL] = {"gpu_kernel_s", "gpu_kernel", "GPU kernel", "s", SEEN_BY(GPU),
                             .stands_for = METRIC_KERNEL},
    [OBSERVED_GPU_H2D] = {"gpu_h2d_s", "gpu_h2d", "GPU copy-in", "s", SEEN_BY(GPU),
                          .stands_for = METRIC_H2D},
    [OBSERVED_GPU_D2H] = {"gpu_d2h_s", "gpu_d2h", "GPU copy-out", "s", SEEN_BY(GPU),
                          .stands_for = METRIC_D2H},
    [OBSERVED_GPU_LAUNCHES] = {"gpu_launches", "gpu_launches", "launches", "", SEEN_BY(GPU)},
    [OBSERVED_GPU_ENERGY] = {"gpu_j", "gpu_j", "GPU energy", "J", SEEN_BY(ENERGY)},
    [OBSERVED_CPU_ENERGY] = {"cpu_j", "cpu_j", "CPU energy", "J", SEEN_BY(ENERGY)},
    [OBSERVED_H2D_BYTES] = {"gpu_h2d_bytes", "gpu_h2d_bytes", "bytes in", "", SEEN_BY(GPU)},
    [OBSERVED_D2H_BYTES] = {"gpu_d2h_bytes", "gpu_d2h_bytes", "bytes out", "", SEEN_BY(GPU)},
    /* These four are summed over threads. */
    [OBSERVED_IN_TEAMS] = {"omp_teams_s", "omp_teams", "team", "s", SEEN_BY(OPENMP),
                           .is_internal = true},
    [OBSERVED_BUSY] = {"omp_busy_s", "omp_busy", "busy", "s", SEEN_BY(OPENMP), .is_internal = true},
    [OBSERVED_IMBALANCE] = {"omp_imbalance_s", "omp_imbalance", "imbalance", "s", SEEN_BY(OPENMP),
                            .is_internal = true},
    [OBSERVED_LOCKED_OUT] = {"omp_locks_s", "omp_locks", "lock", "s", SEEN_BY(OPENMP),
                             .is_internal = true},
    [OBSERVED_SAMPLED_CPU] = {"sampled_cpu_s", "sampled_cpu", "sampled CPU", "s", SEEN_BY(PROFILE),
                              .is_internal = true},
    [OBSERVED_TIMED_PART] = {"timed_part_s", "timed_part", "timed part", "s", SEEN_BY(PROFILE),
                             .is_internal = true},
    [OBSERVED_MPI] = {"mpi_s", "mpi", "MPI", "s", SEEN_BY(MPI)},
    [OBSERVED_RANK_BALANCE] = {"rank_balance", "rank_balance", "rank balance", "", SEEN_BY(MPI),
                               .higher_is_better = true},
    [OBSERVED_COMM_EFFICIENCY] = {"comm_efficiency", "comm_efficiency", "communication efficiency",
                                  "", SEEN_BY(MPI), .higher_is_better = true},
    [OBSERVED_MPI_SPAN] = {"mpi_span_s", "mpi_span", "MPI span", "s", SEEN_BY(MPI),
                           .is_internal = true},
    [OBSERVED_SINGLE] = {"omp_single_s", "omp_single", "idle beside single", "s", SEEN_BY(OPENMP),
                         .is_internal = true},
};

/* From the end, so that a user's metric keeps a name that a built-in one also has. */
MetricId metrics_find(const Metrics *metrics, const char *name) {
    for (MetricId id = metrics->count; id-- > 0;)
        if (string_equal(name, metrics->items[id].name) ||
            string_equal(name, metrics->items[id].stem))
            return id;
    return NO_METRIC;
}

bool metric_is_time(const Metric *metric) {
    return string_equal(metric->unit, "s");
}

bool metric_is_printed(const Metric *metric) {
    return metric->source == SOURCE_RESULT_LINE || metric_is_user_defined(metric);
}

bool metric_is_shown(const Metric *metric) {
    return metric_is_user_defined(metric) && (*metric->unit || metric->direction_given);
}

bool metric_counts_work(const Metric *metric) {
    return (metric->higher_is_better || unit_is_per_something(metric->unit)) &&
           !unit_counts_steps(metric->unit);
}
