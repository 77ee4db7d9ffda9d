#include "measure/machine/machine_class.h"

static const char *default_gpu(const Machine *machine) {
    const char *name = machine_fact(machine, FACT_DEFAULT_GPU);
    return !name ? machine->gpu : string_equal(name, NO_GPU) ? NULL : name;
}

static bool gpu_is_unknown(const Machine *machine) {
    return machine_fact(machine, FACT_GPU_FAULT) && !default_gpu(machine);
}

static bool ran_on_this_kind(const Run *run, const Host *host) {
    const Machine *then = &run->machine, *now = &host->machine;
    const char *name = machine_fact(then, FACT_HOST);
    if (!string_equal(then->cpu, now->cpu))
        return false;
    /* A cluster's nodes often have the same CPU with and without a card. */
    if (gpu_is_unknown(then) || gpu_is_unknown(now))
        return !run->job || string_equal(name, machine_fact(now, FACT_HOST));
    return name && string_equal(default_gpu(then), default_gpu(now));
}

void host_recall_class(Host *host, const Record *record) {
    HashIndex others SCOPED(hash_index_release) = {
        0}; /* the classes that a newer run has shown to be another machine's */
    for (size_t i = record->runs.count; i-- > 0;) {
        Run *run = record->runs.items[i];
        if (hash_index_get(&others, run->machine.class_hash))
            continue;
        if (ran_on_this_kind(run, host)) {
            host->machine.class_hash = run->machine.class_hash;
            if (gpu_is_unknown(&host->machine))
                host->machine.gpu = arena_string(&host->arena, default_gpu(&run->machine));
            break;
        }
        if (!gpu_is_unknown(&run->machine))
            hash_index_set(&others, run->machine.class_hash, run);
    }
}
