#include "results/notices.h"

#include "results/machine_name.h"

#define add_notice(dataset, ...)                                                                   \
    list_push(&(dataset)->arena, &(dataset)->notices, arena_printf(&(dataset)->arena, __VA_ARGS__))

static void note_missing_samples(Dataset *dataset) {
    size_t old = 0, pending = 0;
    LIST_EACH (result, dataset->cases) {
        old += result->stale && !result->pending;
        pending += result->pending;
    }
    if (old)
        add_notice(dataset,
                   "%zu of %zu cases show the last version that was measured; the program or its "
                   "settings have changed since.",
                   old, dataset->cases.count);
    if (pending)
        add_notice(dataset, "%zu of %zu cases have not been measured yet.", pending,
                   dataset->cases.count);
    if (dataset->left_out.unreadable_samples)
        add_notice(dataset,
                   "%zu stored samples are left out: the metrics have changed, and too little of "
                   "their output was kept to read it again.",
                   dataset->left_out.unreadable_samples);
}

static bool spans_classes(const Dataset *dataset) {
    LIST_EACH (run, dataset->runs)
        if ((*run)->machine.class_hash != dataset->runs.items[0]->machine.class_hash)
            return true;
    return false;
}

void dataset_add_notices(Dataset *dataset) {
    note_missing_samples(dataset);
    if (dataset->left_out.cases_of_other_machines)
        add_notice(dataset,
                   "%zu cases also have samples from another class of machine, which are not "
                   "shown; `--machines all` shows the machines side by side.",
                   dataset->left_out.cases_of_other_machines);
    if (sweep_machine_axis(dataset->sweep) < 0 && spans_classes(dataset))
        add_notice(dataset,
                   "The problems were measured on more than one class of machine. Each speedup "
                   "stays within one class, but times on different problems cannot be compared.");
}
