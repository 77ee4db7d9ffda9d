#include "model/metric.h"

#include "base/text.h"

const Metric builtin_metrics[BUILTIN_METRICS] = {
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
