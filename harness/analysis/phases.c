#include "analysis/phases.h"

#include "model/observed.h"

Phases phases_of_sweep(Arena *arena, const Sweep *sweep) {
    Phases phases = {0};
    list_push(arena, &phases, (Phase){NO_METRIC, "start-up", 0});
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        if (sweep->metrics.items[id].is_phase)
            list_push(arena, &phases, (Phase){id, sweep->metrics.items[id].label, 0});
    return phases;
}

/* Adds half of each phase of the sample that took `e2e_s`. */
static void add_half_of_sample(Phases *phases, const Summary *summary, double e2e_s) {
    LIST_EACH (sample, summary->result->samples) {
        if (!sample_counts(sample) || sample->values[METRIC_E2E] != e2e_s)
            continue;
        LIST_EACH (phase, *phases) {
            if (phase->metric != NO_METRIC && sample->values[phase->metric] > 0)
                phase->seconds += sample->values[phase->metric] / 2;
        }
        return;
    }
}

static bool is_observed(const Phase *phase, const Summary *summary) {
    return phase->metric != NO_METRIC &&
           observer_giving(summary->sweep, summary->sweep_case->variant, phase->metric);
}

/* These come from other samples than the end-to-end time, so noise can make them the longer of the
 * two. They are then scaled to fit. */
static void take_observed_phases(Phases *phases, const Summary *summary) {
    double observed_s = 0, room_s = summary->values[METRIC_E2E].median.value;
    LIST_EACH (phase, *phases) {
        if (is_observed(phase, summary)) {
            phase->seconds = fmax(0, summary_median(summary, phase->metric));
            observed_s += phase->seconds;
        } else {
            room_s -= phase->seconds;
        }
    }
    LIST_EACH (phase, *phases)
        if (is_observed(phase, summary) && observed_s > room_s && room_s > 0)
            phase->seconds *= room_s / observed_s;
}

Phases phases_of(Arena *arena, const Summary *summary) {
    const Distribution *e2e = &summary->values[METRIC_E2E];
    if (!e2e->count)
        return (Phases){0};
    Phases phases = phases_of_sweep(arena, summary->sweep);
    add_half_of_sample(&phases, summary, e2e->sorted[(e2e->count - 1) / 2]);
    add_half_of_sample(&phases, summary, e2e->sorted[e2e->count / 2]);
    take_observed_phases(&phases, summary);
    double rest = e2e->median.value;
    LIST_EACH (phase, phases)
        rest -= phase->seconds;
    phases.items[0].seconds = fmax(rest, 0);
    return rest > -1e-9 && rest < e2e->median.value ? phases : (Phases){0};
}
