#include "measure/observers/table.h"

extern const Observer confinement_observer, unseen_ranks_observer, cpu_contention_observer,
    gpu_contention_observer, openmp_observer, gpu_activity_observer, energy_observer;

static const Observer *const observers[] = {
    &unseen_ranks_observer,   &confinement_observer, &cpu_contention_observer,
    &gpu_contention_observer, &openmp_observer,      &gpu_activity_observer,
    &energy_observer,
};

ActiveObservers observers_before(const Observation *observation) {
    ActiveObservers active = {0};
    for (size_t i = 0; i < COUNT_OF(observers); i++) {
        const Observer *observer = observers[i];
        if (observer->applies && !observer->applies(observation))
            continue;
        void *state = observer->before ? observer->before(observation) : NULL;
        list_push(observation->arena, &active, (ActiveObserver){observer, state});
    }
    return active;
}

void observers_during(const Observation *observation, const ActiveObservers *active) {
    LIST_EACH (each, *active)
        if (each->observer->during)
            each->observer->during(observation, each->state);
}

void observers_after(const Observation *observation, const ActiveObservers *active) {
    for (size_t i = active->count; i-- > 0;)
        if (active->items[i].observer->after)
            active->items[i].observer->after(observation, active->items[i].state);
}
