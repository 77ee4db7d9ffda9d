#include "record/observed.h"

static void add_kernels(cJSON *object, const KernelTotals *kernels) {
    cJSON *list = kernels->count ? cJSON_AddArrayToObject(object, "kernels") : NULL;
    LIST_EACH (kernel, *kernels) {
        cJSON *item = cJSON_CreateObject();
        json_add_string(item, "name", kernel->name);
        json_add_number(item, "launches", kernel->launches);
        json_add_number(item, "s", kernel->seconds);
        cJSON_AddItemToArray(list, item);
    }
}

void format_observed(cJSON *line, const Sweep *sweep, const Sample *sample) {
    cJSON *all = sample->observed ? cJSON_AddObjectToObject(line, "observed") : NULL;
    for (ObserverKind kind = 0; all && kind < OBSERVER_KINDS; kind++) {
        if (!sample_was_watched(sample, kind))
            continue;
        cJSON *object = cJSON_AddObjectToObject(all, observer_names[kind]);
        for (ObservedId id = 0; id < OBSERVED_METRICS; id++)
            if (observed_metrics[id].observer == kind)
                json_add_number(object, observed_metrics[id].metric.name,
                                sample->values[observed_id(sweep, id)]);
        json_add_string(object, "gap", sample->observed->gaps[kind]);
        if (kind == OBSERVER_GPU)
            add_kernels(object, &sample->observed->kernels);
    }
}

static KernelTotals parse_kernels(const cJSON *list, Arena *scratch) {
    KernelTotals kernels = {0};
    for (const cJSON *item = cJSON_IsArray(list) ? list->child : NULL; item; item = item->next) {
        KernelTotal kernel = {json_string(item, "name"), json_number(item, "launches"),
                              json_number(item, "s")};
        if (kernel.name && kernel.launches > 0 && kernel.seconds >= 0)
            list_push(scratch, &kernels, kernel);
    }
    return kernels;
}

void parse_observed(const cJSON *line, const Sweep *sweep, Arena *scratch, Sample *sample) {
    const cJSON *all = sweep->first_observed ? json_member(line, "observed") : NULL;
    if (!all)
        return;
    Observed *observed = arena_new(scratch, Observed);
    for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++) {
        const cJSON *object = json_member(all, observer_names[kind]);
        observed->observers |= (unsigned)(object != NULL) << kind;
        observed->gaps[kind] = json_string(object, "gap");
        for (ObservedId id = 0; id < OBSERVED_METRICS; id++)
            if (observed_metrics[id].observer == kind)
                sample->values[observed_id(sweep, id)] =
                    json_number(object, observed_metrics[id].metric.name);
        if (kind == OBSERVER_GPU)
            observed->kernels = parse_kernels(json_member(object, "kernels"), scratch);
    }
    sample->observed = observed;
}

const Observed *observed_copy(Arena *arena, const Observed *observed, const Observed *previous) {
    if (!observed)
        return NULL;
    Observed *copy = arena_new(arena, Observed);
    copy->observers = observed->observers;
    for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++)
        copy->gaps[kind] = previous && string_equal(previous->gaps[kind], observed->gaps[kind])
                               ? previous->gaps[kind]
                               : arena_string(arena, observed->gaps[kind]);
    LIST_EACH (kernel, observed->kernels)
        list_push(
            arena, &copy->kernels,
            (KernelTotal){arena_string(arena, kernel->name), kernel->launches, kernel->seconds});
    return copy;
}
