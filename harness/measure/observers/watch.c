#include "measure/observers/watch.h"

bool watch_is_due(const Observation *observation, ObserverKind kind) {
    const Variant *variant = observation->sweep_case->variant;
    return set_has(observers_for_role(observation->sweep, variant, observation->role), kind);
}

Observed *watch_note(const Observation *observation, ObserverKind kind) {
    Sample *sample = &observation->entry->sample;
    Observed *observed = arena_new(observation->arena, Observed);
    if (sample->observed)
        *observed = *sample->observed;
    observed->observers |= 1u << kind;
    sample->observed = observed;
    return observed;
}

void watch_set(const Observation *observation, ObservedId id, double value) {
    observation->entry->sample.values[observed_id(observation->sweep, id)] = value;
}
