#include "measure/observers/observer.h"

#include <string.h>

extern const ObserverHooks confinement_hooks, contention_hooks, openmp_hooks, gpu_hooks,
    energy_hooks;

static const ObserverHooks *const observer_hooks[OBSERVER_KINDS] = {
    [OBSERVER_OPENMP] = &openmp_hooks,
    [OBSERVER_GPU] = &gpu_hooks,
    [OBSERVER_ENERGY] = &energy_hooks};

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

static int by_names(const void *a, const void *b) {
    const NamedRow *left = a, *right = b;
    int order = 0;
    for (size_t i = 0; !order && i < ROW_NAMES; i++)
        order =
            strcmp(left->names[i] ? left->names[i] : "", right->names[i] ? right->names[i] : "");
    return order;
}

static int by_falling_time(const void *a, const void *b, void *numbers) {
    const NamedRow *left = a, *right = b;
    double lead = 0;
    for (size_t i = 0; i < ROW_NUMBERS; i++)
        if (((const RowField *)numbers)[i].is_time)
            lead += left->numbers[i] - right->numbers[i];
    return lead != 0 ? (lead < 0) - (lead > 0) : by_names(a, b);
}

/* Adds up the rows that have the same names, and keeps those that took longest. */
static NamedRows longest_rows(NamedRows rows, const RowsLayout *layout) {
    if (!rows.count)
        return rows;
    qsort(rows.items, rows.count, sizeof *rows.items, by_names);
    NamedRow *last = rows.items;
    for (const NamedRow *row = last + 1; row < rows.items + rows.count; row++) {
        if (by_names(last, row) != 0)
            *++last = *row;
        else
            for (size_t i = 0; i < ROW_NUMBERS; i++)
                last->numbers[i] += row->numbers[i];
    }
    rows.count = (size_t)(last - rows.items) + 1;
    qsort_r(rows.items, rows.count, sizeof *rows.items, by_falling_time, (void *)layout->numbers);
    rows.count = MIN(rows.count, layout->most_kept);
    return rows;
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
