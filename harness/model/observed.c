#include "model/observed.h"

#include <math.h>
#include <string.h>

const Observer observer_table[OBSERVER_KINDS] = {
    [OBSERVER_OPENMP] = {"openmp", "OpenMP regions", .is_inside = true},
    [OBSERVER_GPU] = {"gpu", "GPU kernels and copies", .is_inside = true,
                      .rows = {"kernels", "The longest GPU kernels",
                               "A time is the sum over launches, which on several streams can be "
                               "more than the GPU kernel time.",
                               .most_kept = 8, .names = {{"name", .heading = "kernel"}},
                               .numbers = {{"launches", .heading = "launches"},
                                           {"s", "time", .is_time = true}}}},
    [OBSERVER_ENERGY] = {"energy", "Energy", .is_inside = false},
    [OBSERVER_MPI] = {"mpi", "MPI ranks", .is_inside = true,
                      .rows = {"calls", "The costliest MPI calls",
                               "Calls and times are sums over ranks.", .most_kept = 8,
                               .names = {{"name", .heading = "function"}},
                               .numbers = {{"calls", .heading = "calls"},
                                           {"s", "time", .is_time = true}}}},
    /* model/profile_rows.h says what these are. */
    [OBSERVER_PROFILE] = {"profile", "Profile", .is_inside = true,
                          .rows = {"lines", .most_kept = 200,
                                   .names = {{.key = "function"}, {.key = "file"}, {.key = "line"}},
                                   .numbers = {{"serial_s", .is_time = true},
                                               {"imbalance_s", .is_time = true},
                                               {"waiting_s", .is_time = true},
                                               {"work_s", .is_time = true},
                                               {"timed_serial_s", .is_time = true},
                                               {"timed_imbalance_s", .is_time = true},
                                               {"timed_waiting_s", .is_time = true},
                                               {"timed_work_s", .is_time = true}}}},
};

static unsigned observers_inside(void) {
    unsigned inside = 0;
    for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++)
        inside |= (unsigned)observer_table[kind].is_inside << kind;
    return inside;
}

unsigned sweep_observers(const Sweep *sweep) {
    unsigned observers = 0;
    LIST_EACH (variant, sweep->variants)
        observers |= (*variant)->observers;
    return observers;
}

void sweep_add_observed_metrics(Sweep *sweep) {
    if (!sweep_observers(sweep))
        return;
    sweep->first_observed = sweep->metrics.count;
    OBSERVED_EACH (id) {
        Metric metric = builtin_metrics[id];
        /* A metric of the user's keeps its name. */
        if (metrics_find(&sweep->metrics, metric.name) != NO_METRIC)
            metric.name = arena_printf(&sweep->arena, "observed_%s", metric.name);
        if (metrics_find(&sweep->metrics, metric.stem) != NO_METRIC)
            metric.stem = arena_printf(&sweep->arena, "observed_%s", metric.stem);
        list_push(&sweep->arena, &sweep->metrics, metric);
    }
}

MetricId observed_id(const Sweep *sweep, ObservedId id) {
    return sweep->first_observed ? sweep->first_observed + id - BUILTIN_METRICS : NO_METRIC;
}

/* Gives OBSERVED_END if "kernel_from" has none for the metric. */
static ObservedId stand_in_for(const Variant *variant, MetricId metric) {
    if (variant->kernel_from && metric < BUILTIN_METRICS && builtin_metrics[metric].is_phase)
        OBSERVED_EACH (id)
            if (builtin_metrics[id].stands_for == metric &&
                set_has(variant->kernel_from, builtin_metrics[id].observer))
                return id;
    return OBSERVED_END;
}

MetricId variant_metric(const Sweep *sweep, const Variant *variant, MetricId metric) {
    ObservedId stand_in = stand_in_for(variant, metric);
    return stand_in == OBSERVED_END ? metric : observed_id(sweep, stand_in);
}

double *values_with_stand_ins(Arena *arena, const Sweep *sweep, const Variant *variant,
                              const double *values) {
    double *copy = arena_array(arena, sweep->metrics.count, sizeof *copy);
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        copy[id] = values[variant_metric(sweep, variant, id)];
    return copy;
}

bool rests_on_kernel_from(const Variant *variant, MetricId metric) {
    LIST_EACH (formula, variant->output.formulas)
        if (formula->metric == metric && formula->is_observed)
            return true;
    return stand_in_for(variant, metric) != OBSERVED_END;
}

unsigned observer_giving(const Sweep *sweep, const Variant *variant, MetricId metric) {
    const Metric *given = &sweep->metrics.items[metric];
    if (given->source == SOURCE_OBSERVER)
        return 1u << given->observer;
    return rests_on_kernel_from(variant, metric) ? variant->kernel_from : 0;
}

unsigned observers_of_measures(const Sweep *sweep, const Variant *variant) {
    unsigned observers = 0;
    LIST_EACH (measure, sweep->measures)
        observers |= observer_giving(sweep, variant, *measure);
    return observers & variant->observers;
}

unsigned observers_for_role(const Sweep *sweep, const Variant *variant, SampleRole role) {
    switch (role_traits[role].watchers) {
    case WATCH_FROM_OUTSIDE:
        return variant->observers & ~observers_inside();
    case WATCH_FROM_INSIDE:
        return variant->observers & observers_inside();
    case WATCH_THE_MEASURE:
        return variant->observers & observer_giving(sweep, variant, sweep->measures.items[0]);
    default:
        return 0;
    }
}

bool sample_was_watched(const Sample *sample, ObserverKind kind) {
    return sample->observed && set_has(sample->observed->observers, kind);
}

bool sample_was_seen(const Sweep *sweep, const Sample *sample, ObserverKind kind) {
    if (!sample_was_watched(sample, kind))
        return false;
    OBSERVED_EACH (id)
        if (builtin_metrics[id].observer == kind && !isnan(sample->values[observed_id(sweep, id)]))
            return true;
    return sample->observed->rows[kind].count > 0;
}

bool sample_was_in_vain(const Sweep *sweep, const Sample *sample) {
    bool in_vain = sample->status != STATUS_OK;
    for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++)
        in_vain |= sample_was_watched(sample, kind) && !sample_was_seen(sweep, sample, kind);
    return in_vain && role_traits[sample->role].for_observer;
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
        if (((const RowField *)numbers)[i].is_time && !isnan(left->numbers[i] + right->numbers[i]))
            lead += left->numbers[i] - right->numbers[i];
    return lead != 0 ? (lead < 0) - (lead > 0) : by_names(a, b);
}

NamedRows longest_rows(NamedRows rows, const RowsLayout *layout) {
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
