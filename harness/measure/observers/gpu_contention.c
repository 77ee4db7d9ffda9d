/* Flags a GPU sample whose card was throttled, or was in use by another process. */
#include "measure/observers/observer.h"

/* A card that touches its power limit for a moment has not slowed a long sample to speak of. */
static const double HARMLESS_THROTTLED_SHARE = 0.01;

static bool uses_gpu(const Observation *observation) {
    return observation->sweep_case->variant->gpu;
}

static void *read_card(const Observation *observation) {
    GpuState *state = arena_new(observation->arena, GpuState);
    *state = gpu_state(observation->gpu);
    return state;
}

static void flag_contention(const Observation *observation, void *state) {
    Sample *sample = &observation->entry->sample;
    const GpuState *before = state, *after = read_card(observation);
    double throttled_s = after->throttled_ns > before->throttled_ns
                             ? (double)(after->throttled_ns - before->throttled_ns) / 1e9
                             : 0;
    if (before->throttled || after->throttled ||
        throttled_s > HARMLESS_THROTTLED_SHARE * sample->values[METRIC_WALL])
        sample->flags |= 1u << FLAG_GPU_THROTTLED;
    if (before->shared || after->shared)
        sample->flags |= 1u << FLAG_GPU_SHARED;
}

const Observer gpu_contention_observer = {
    .applies = uses_gpu, .before = read_card, .after = flag_contention};
