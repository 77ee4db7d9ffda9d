#include "analysis/phases.h"

const char *phase_name(Phase phase) {
    static const char *const names[PHASE_COUNT] = {"start-up", "set-up",   "copy in",
                                                   "kernel",   "copy out", "write"};
    return names[phase];
}

static void add_half_of_sample(Phases *phases, const Summary *summary, double e2e_s) {
    static const MetricId metrics[PHASE_COUNT] = {[PHASE_SETUP] = METRIC_SETUP,
                                                  [PHASE_COPY_IN] = METRIC_H2D,
                                                  [PHASE_KERNEL] = METRIC_KERNEL,
                                                  [PHASE_COPY_OUT] = METRIC_D2H,
                                                  [PHASE_WRITE] = METRIC_WRITE};
    LIST_EACH (sample, summary->result->samples) {
        if (!sample_counts(sample) || sample->values[METRIC_E2E] != e2e_s)
            continue;
        for (Phase phase = PHASE_SETUP; phase < PHASE_COUNT; phase++)
            if (sample->values[metrics[phase]] > 0)
                phases->seconds[phase] += sample->values[metrics[phase]] / 2;
        return;
    }
}

bool phases_of(const Summary *summary, Phases *phases) {
    const Distribution *e2e = &summary->values[METRIC_E2E];
    if (!e2e->count || summary_measure(summary) != METRIC_KERNEL)
        return false;
    *phases = (Phases){.total = e2e->median.value};
    add_half_of_sample(phases, summary, e2e->sorted[(e2e->count - 1) / 2]);
    add_half_of_sample(phases, summary, e2e->sorted[e2e->count / 2]);
    double rest = phases->total;
    for (Phase phase = PHASE_SETUP; phase < PHASE_COUNT; phase++)
        rest -= phases->seconds[phase];
    phases->seconds[PHASE_STARTUP] = fmax(rest, 0);
    return rest > -1e-9;
}
