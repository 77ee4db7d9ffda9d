#include "analysis/phases.h"

#include "model/observed.h"

/* A phase's parts follow it. */
static void add_phases_within(Arena *arena, Phases *phases, const Sweep *sweep, MetricId outer) {
    for (MetricId id = 0; id < sweep->metrics.count; id++) {
        const Metric *metric = &sweep->metrics.items[id];
        if (metric->is_phase && metric->within == outer) {
            list_push(arena, phases,
                      (Phase){.metric = id, .label = metric->label, .within = outer});
            add_phases_within(arena, phases, sweep, id);
        }
    }
}

Phases phases_of_sweep(Arena *arena, const Sweep *sweep) {
    Phases phases = {0};
    list_push(arena, &phases, (Phase){.metric = NO_METRIC, .label = "start-up"});
    add_phases_within(arena, &phases, sweep, 0);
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
        } else if (!phase->within) {
            room_s -= phase->seconds;
        }
    }
    LIST_EACH (phase, *phases)
        if (is_observed(phase, summary) && observed_s > room_s && room_s > 0)
            phase->seconds *= room_s / observed_s;
}

static bool is_loose(const Phase *phase) {
    return phase->metric != NO_METRIC && phase->metric >= BUILTIN_METRICS && !phase->within &&
           phase->seconds > 0;
}

/* Timers that add up to the kernel's time, as HPCCG's do, would otherwise be counted twice. */
static void find_parts_of_kernel(Phases *phases, double e2e_s) {
    double kernel_s = 0, loose_s = 0, all_s = 0;
    size_t loose = 0;
    LIST_EACH (phase, *phases) {
        if (phase->metric == METRIC_KERNEL)
            kernel_s += phase->seconds;
        else if (phase->within == METRIC_KERNEL)
            kernel_s -= phase->seconds;
        loose_s += is_loose(phase) ? phase->seconds : 0;
        loose += is_loose(phase);
        all_s += phase->within ? 0 : phase->seconds;
    }
    bool add_up = loose > 1 && loose_s >= 0.98 * kernel_s;
    LIST_EACH (phase, *phases)
        if (is_loose(phase) && loose_s <= 1.01 * kernel_s && (add_up || all_s > e2e_s + 1e-9))
            phase->within = METRIC_KERNEL;
}

/* The parts of a phase that the case does not report take its place. */
static void promote_parts(Phases *phases, const Phase *outer) {
    LIST_EACH (part, *phases)
        if (part->within == outer->metric && outer->seconds == 0)
            part->within = outer->within;
}

/* Parts can come to more than their phase, by rounding or as the slowest ranks' times. They are
 * then scaled to fit. */
static void take_out_parts(Phases *phases, Phase *outer) {
    double parts_s = 0;
    LIST_EACH (part, *phases)
        parts_s += part->within == outer->metric ? part->seconds : 0;
    LIST_EACH (part, *phases)
        if (part->within == outer->metric && parts_s > outer->seconds)
            part->seconds *= outer->seconds / parts_s;
    outer->seconds = fmax(0, outer->seconds - parts_s);
}

Phases phases_of(Arena *arena, const Summary *summary) {
    const Distribution *e2e = &summary->values[METRIC_E2E];
    if (!e2e->count)
        return (Phases){0};
    Phases phases = phases_of_sweep(arena, summary->sweep);
    add_half_of_sample(&phases, summary, e2e->sorted[(e2e->count - 1) / 2]);
    add_half_of_sample(&phases, summary, e2e->sorted[e2e->count / 2]);
    take_observed_phases(&phases, summary);
    LIST_EACH (phase, phases) {
        phase->whole_seconds = phase->seconds;
        promote_parts(&phases, phase);
    }
    find_parts_of_kernel(&phases, e2e->median.value);
    LIST_EACH (phase, phases)
        take_out_parts(&phases, phase);
    double rest = e2e->median.value;
    LIST_EACH (phase, phases)
        rest -= phase->seconds;
    phases.items[0].seconds = phases.items[0].whole_seconds = fmax(rest, 0);
    return rest > -1e-9 && rest < e2e->median.value ? phases : (Phases){0};
}
