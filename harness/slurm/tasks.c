#include "slurm/tasks.h"

#include "cases/cases.h"
#include "cases/expand.h"
#include "cases/resources.h"

#include <math.h>
#include <string.h>

const Run *cluster_last_run(const Record *record) {
    for (size_t i = record->runs.count; i-- > 0;)
        if (record->runs.items[i]->job)
            return record->runs.items[i];
    return NULL;
}

/* The node's class and tools are not known here, so they come from the newest key that a node of
 * the cluster could have made for the same program, arguments and environment. */
static void borrow_keys(const Sweep *sweep, const Record *record, CaseKey *keys) {
    HashIndex classes = {0};
    LIST_EACH (run, record->runs)
        if ((*run)->job)
            hash_index_set(&classes, (*run)->machine.class_hash, *run);
    SWEEP_EACH_CASE (sweep_case, sweep) {
        CaseKey *key = &keys[sweep_case->position];
        for (const History *past = record_history(record, sweep_case); past; past = past->older) {
            if (hash_index_get(&classes, past->version->key.machine) &&
                keys_share_recipe(&past->version->key, key)) {
                *key = past->version->key;
                break;
            }
        }
        /* A case that no node has measured takes the cluster's class, so that the plan does not
         * blame the machine for its being stale. */
        if (!key->machine && cluster_last_run(record))
            key->machine = cluster_last_run(record)->machine.class_hash;
    }
    hash_index_release(&classes);
}

bool cluster_plan(Plan *plan, Sweep *sweep, Record *record, const PlanChoices *choices,
                  Error *error) {
    const Run *last = cluster_last_run(record);
    int guess = sweep->slurm.cpus ? sweep->slurm.cpus : 1;
    if (!sweep_expand(sweep, last ? last->machine.cores : guess, last ? last->machine.cpus : guess,
                      error))
        return false;
    CaseContext context = {.sweep = sweep};
    CaseKey *keys = case_keys(&context, NULL);
    borrow_keys(sweep, record, keys);
    bool ok = plan_build(plan, sweep, record, keys, choices, error);
    free(keys);
    programs_release(&context.programs);
    return ok;
}

/* Whether some thread count is "cores" or "max", which only a whole node gives a meaning. */
static bool wants_whole_node(const Sweep *sweep) {
    int axis = sweep_threads_axis(sweep);
    LIST_EACH (variant, sweep->variants) {
        if (!variant_uses(*variant, axis))
            continue;
        LIST_EACH (given, *variant_given(sweep, *variant, (size_t)axis))
            if (given->stands_for)
                return true;
    }
    return false;
}

static int compare_tasks(const void *left, const void *right) {
    const Task *a = left, *b = right;
    return a->cpus != b->cpus   ? a->cpus - b->cpus
           : a->gpus != b->gpus ? a->gpus - b->gpus
                                : strcmp(a->id.string, b->id.string);
}

Tasks tasks_missing(Arena *arena, const Plan *plan, bool retry_skipped) {
    const Sweep *sweep = plan->sweep;
    const SlurmSettings *settings = &sweep->slurm;
    bool whole_node = !settings->cpus && wants_whole_node(sweep), any_gpu = false;
    HashIndex by_id = {0};
    LIST(Task *) found = {0};
    LIST_EACH (variant, sweep->variants)
        any_gpu = any_gpu || (*variant)->gpu;
    LIST_EACH (planned, plan->cases) {

        if (!plan_remaining(planned) || (planned->state == PLAN_SKIPPED && !retry_skipped))
            continue;
        ShortText id = case_task(sweep, planned->sweep_case);
        Task *task = hash_index_get(&by_id, hash_string(0, id.string));
        if (!task) {
            /* The GPU is part of the machine's class, so a task without one could not be compared
             * with the rest of its problem: in a sweep that uses a GPU, every task has it. */
            task = arena_new(arena, Task);
            *task = (Task){id, settings->cpus, settings->gpus >= 0 ? settings->gpus : any_gpu};
            hash_index_set(&by_id, hash_string(0, id.string), task);
            list_push(arena, &found, task);
        }
        if (!whole_node && !settings->cpus)
            task->cpus = (int)fmax(
                task->cpus, fmin(1e6, ceil(case_resources(sweep, planned->sweep_case).cpus)));
    }
    hash_index_release(&by_id);
    Tasks tasks = {0};
    LIST_EACH (task, found)
        list_push(arena, &tasks, **task);
    if (tasks.count)
        qsort(tasks.items, tasks.count, sizeof(Task), compare_tasks);
    return tasks;
}
