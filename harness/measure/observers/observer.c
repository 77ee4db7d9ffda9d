#include "measure/observers/observer.h"

extern const ObserverHooks confinement_hooks, contention_hooks, openmp_hooks, gpu_hooks,
    energy_hooks, profile_hooks, mpi_hooks;

static const ObserverHooks *const observer_hooks[OBSERVER_KINDS] = {
    [OBSERVER_OPENMP] = &openmp_hooks,
    [OBSERVER_GPU] = &gpu_hooks,
    [OBSERVER_ENERGY] = &energy_hooks,
    [OBSERVER_PROFILE] = &profile_hooks,
    [OBSERVER_MPI] = &mpi_hooks};

static void begin(Observations *all, Observation own, const ObserverHooks *hooks,
                  ObserverKind kind) {
    own.hooks = hooks;
    own.kind = kind;
    own.gap = hooks->before ? hooks->before(&own) : NULL;
    list_push(own.arena, all, own);
}

Observations observers_before(Observation shared) {
    Observations all = {0};
    begin(&all, shared, &confinement_hooks, OBSERVER_KINDS);
    begin(&all, shared, &contention_hooks, OBSERVER_KINDS);
    unsigned due = observers_for_role(shared.sweep, shared.sweep_case->variant, shared.role);
    for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++)
        if (set_has(due, kind))
            begin(&all, shared, observer_hooks[kind], kind);
    return all;
}

void observers_during(Observations *observations) {
    LIST_EACH (each, *observations)
        if (each->hooks->during && !each->gap)
            each->hooks->during(each);
}

void observers_after(Observations *observations) {
    Observed *observed = NULL;
    for (size_t i = observations->count; i-- > 0;) {
        Observation *each = &observations->items[i];
        if (each->hooks->after && !each->gap)
            each->gap = each->hooks->after(each);
        if (each->kind == OBSERVER_KINDS)
            continue;
        if (!observed)
            each->entry->sample.observed = observed = arena_new(each->arena, Observed);
        observed->observers |= 1u << each->kind;
        observed->gaps[each->kind] = each->gap;
        observed->rows[each->kind] = longest_rows(each->rows, &observer_table[each->kind].rows);
    }
}
