#include "analysis/phases.h"

const char *phase_name(Phase phase) {
    static const char *const names[PHASE_COUNT] = {"start-up", "set-up",   "copy in",
                                                   "kernel",   "copy out", "write"};
    return names[phase];
}

static void add_half_of_sample(Phases *phases, const Summary *summary, double e2e_s) {
    static const Field fields[PHASE_COUNT] = {[PHASE_SETUP] = FIELD_SETUP,
                                              [PHASE_COPY_IN] = FIELD_H2D,
                                              [PHASE_KERNEL] = FIELD_KERNEL,
                                              [PHASE_COPY_OUT] = FIELD_D2H,
                                              [PHASE_WRITE] = FIELD_WRITE};
    LIST_EACH (sample, summary->result->samples) {
        if (!sample_counts(sample) || sample->e2e_s != e2e_s)
            continue;
        for (Phase phase = PHASE_SETUP; phase < PHASE_COUNT; phase++)
            if (sample->fields[fields[phase]] > 0)
                phases->seconds[phase] += sample->fields[fields[phase]] / 2;
        return;
    }
}

bool phases_of(const Summary *summary, Phases *phases) {
    const Distribution *e2e = &summary->time[MEASURE_E2E];
    if (!e2e->count || summary_measure(summary) != MEASURE_KERNEL)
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
