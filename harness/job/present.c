#include "job/present.h"

#include "measure/machine/host.h"
#include "measure/runner.h"

#include <string.h>

static bool asks_for_versions(const Sweep *sweep) {
    LIST_EACH (variant, sweep->variants)
        if ((*variant)->process.version.count)
            return true;
    return false;
}

static bool measured_outside_slurm(const Record *record, const Machine *machine) {
    LIST_EACH (run, record->runs)
        if (!(*run)->job && (*run)->machine.class_hash == machine->class_hash)
            return true;
    return false;
}

/* Tools are asked for their versions only if this machine took some of the samples. */
static bool prepare_context(Runner *runner, const Sweep *sweep, const Record *record,
                            Error *error) {
    if (!runner_open(runner, error))
        return false;
    host_recall_class(&runner->host, record);
    const Machine *machine = &runner->host.machine;
    if (asks_for_versions(sweep) && measured_outside_slurm(record, machine))
        return runner_start_launcher(runner, error) &&
               runner_take_sweep(runner, sweep, NULL, error);
    runner->context = (CaseContext){
        .sweep = sweep, .machine = machine->class_hash, .topology = &runner->host.topology};
    return true;
}

bool find_present_programs(Sweep *sweep, const Record *record, PresentPrograms *present,
                           Error *error) {
    Runner runner SCOPED(runner_release);
    bool ok = prepare_context(&runner, sweep, record, error);
    if (ok) {
        size_t count = sweep->cases.count;
        present->runnable = arena_array(&sweep->arena, count, sizeof *present->runnable);
        present->keys = arena_array(&sweep->arena, count, sizeof *present->keys);
        CaseKey *keys = case_keys(&runner.context, present->runnable);
        memcpy(present->keys, keys, count * sizeof *keys);
        free(keys);
    }
    return ok;
}
