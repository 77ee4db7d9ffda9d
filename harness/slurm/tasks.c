#include "slurm/tasks.h"

#include "cases/resources.h"
#include "cases/space.h"
#include "cases/task_id.h"
#include "record/editions.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

bool option_is(const char *option, const char *names) {
    char name[64];
    option += strspn(option, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(option, "="), option);
    return string_matches(name, names);
}

const char *users_option(const SlurmSettings *settings, const char *names) {
    const char *value = NULL;
    LIST_EACH (option, settings->options) {
        const char *equals = strchr(*option, '=');
        if (option_is(*option, names))
            value = equals ? equals + 1 : "";
    }
    return value;
}

bool user_sizes_jobs(const SlurmSettings *settings) {
    return users_option(settings, "nodes|ntasks|ntasks-per-node|tasks-per-node");
}

bool users_options_check(const SlurmSettings *settings, Error *error) {
    /* sbatch takes any unambiguous start of a name. */
    LIST_EACH (option, settings->options)
        if (option_is(*option, "ar*|wr*|wait|qu*|te*"))
            return error_usage(
                error,
                "slurm: options: remove %s, with which `submit` could not tell what "
                "is in the queue (\"max_parallel\" and \"array_limit\" shape arrays)",
                *option);
    return true;
}

const Run *cluster_last_run(const Record *record) {
    for (size_t i = record->runs.count; i-- > 0;)
        if (record->runs.items[i]->job)
            return record->runs.items[i];
    return NULL;
}

/* The node's class and tools are not known here, so they come from the newest key that a node of
 * the cluster could have made for the same program, arguments and environment. */
static void borrow_keys(const Sweep *sweep, const Record *record, CaseKey *keys) {
    HashIndex classes SCOPED(hash_index_release) = {0};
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
}

bool sweep_has_ranks(const Sweep *sweep) {
    LIST_EACH (variant, sweep->variants)
        if (variant_has_ranks(*variant))
            return true;
    return false;
}

/* What "cores" and "max" will come to. The tasks of a sweep with ranks have allocations of many
 * sizes, so its last run says little about the next. */
static NodeSize expected_node(const Sweep *sweep, const Record *record, NodeSize node) {
    const Run *last = cluster_last_run(record);
    int given = sweep->slurm.cpus;
    if (last && !(node.cores && sweep_has_ranks(sweep)))
        return (NodeSize){.cores = last->machine.cores, .cpus = last->machine.cpus};
    if (given || !node.cores)
        return (NodeSize){.cores = given ? given : 1, .cpus = given ? given : 1};
    return node;
}

bool cluster_plan(Plan *plan, Sweep *sweep, Record *record, NodeSize node,
                  const PlanChoices *choices, Error *error) {
    node = expected_node(sweep, record, node);
    if (!sweep_expand(sweep, node.cores, node.cpus, error))
        return false;
    CaseContext context = {.sweep = sweep};
    CaseKey *keys = editions_keys(record, &context, EDITIONS_TO_SHOW, NULL);
    borrow_keys(sweep, record, keys);
    SWEEP_EACH_CASE (sweep_case, sweep)
        editions_choose(record, &context, sweep_case, EDITIONS_TO_SHOW,
                        &keys[sweep_case->position]);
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

/* The most that any of a task's cases needs on one node. */
typedef struct {
    ShortText id;
    int nodes, ranks, cpus_per_rank;
    double cpus;
} Demand;

static void add_demand(Demand *demand, const Sweep *sweep, const Case *sweep_case) {
    double ranks = ceil((double)case_resources(sweep, sweep_case).ranks / demand->nodes);
    int cpus_per_rank = case_cpus_per_rank(sweep, sweep_case);
    demand->ranks = MAX(demand->ranks, ranks);
    demand->cpus_per_rank = MAX(demand->cpus_per_rank, cpus_per_rank);
    demand->cpus = fmax(demand->cpus, ranks * cpus_per_rank);
}

/* The GPU is part of the machine's class, so a task without one could not be compared with the
 * rest of its problem: in a sweep that uses a GPU, every task has it. */
static int gpus_wanted(const Sweep *sweep) {
    bool any = false;
    LIST_EACH (variant, sweep->variants)
        any = any || (*variant)->gpu;
    return sweep->slurm.gpus >= 0 ? sweep->slurm.gpus : any;
}

/* One allocation has to serve 8 ranks of 1 thread and 1 rank of 8. So it has the most cores that
 * any case needs, divided among at least as many of Slurm's tasks as any case has ranks. */
static Allocation allocation_for(const Demand *demand, const Sweep *sweep, NodeSize node) {
    int cpus = (int)fmin(demand->cpus, INT32_MAX);
    Allocation allocation = {demand->nodes, demand->ranks, cpus / demand->ranks,
                             gpus_wanted(sweep)};
    bool needs_smt = node.most_cores && demand->cpus_per_rank > node.most_cores;
    if (!sweep->slurm.cpus && (needs_smt || wants_whole_node(sweep))) {
        allocation.cpus_per_rank = 0;
    } else if (user_sizes_jobs(&sweep->slurm)) {
        allocation.cpus_per_rank = demand->cpus_per_rank;
    } else if (cpus % demand->ranks) {
        allocation.ranks = cpus;
        allocation.cpus_per_rank = 1;
    }
    if (!sweep_has_ranks(sweep))
        allocation.ranks = 0;
    else if (user_sizes_jobs(&sweep->slurm))
        allocation.nodes = 0;
    return allocation;
}

int allocations_compare(const Allocation *a, const Allocation *b) {
    const int differences[] = {a->nodes - b->nodes, a->ranks - b->ranks,
                               a->cpus_per_rank - b->cpus_per_rank, a->gpus - b->gpus};
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i])
            return differences[i];
    return 0;
}

static int compare_tasks(const void *left, const void *right) {
    const Task *a = left, *b = right;
    int order = allocations_compare(&a->allocation, &b->allocation);
    return order ? order : strcmp(a->id.string, b->id.string);
}

Tasks tasks_missing(Arena *arena, const Plan *plan, NodeSize node, bool retry_skipped) {
    const Sweep *sweep = plan->sweep;
    int node_cores = sweep_has_ranks(sweep) && !user_sizes_jobs(&sweep->slurm) ? node.cores : 0;
    HashIndex by_id = {0};
    LIST(Demand *) demands = {0};
    LIST_EACH (planned, plan->cases) {
        if (!plan_remaining(planned) || (planned->state == PLAN_SKIPPED && !retry_skipped))
            continue;
        ShortText id = case_task(sweep, planned->sweep_case, node_cores);
        Demand *demand = hash_index_get(&by_id, hash_string(0, id.string));
        if (!demand) {
            demand = arena_new(arena, Demand);
            *demand = (Demand){id, .nodes = case_nodes(sweep, planned->sweep_case, node_cores)};
            hash_index_set(&by_id, hash_string(0, id.string), demand);
            list_push(arena, &demands, demand);
        }
        add_demand(demand, sweep, planned->sweep_case);
    }
    hash_index_release(&by_id);
    Tasks tasks = {0};
    LIST_EACH (demand, demands)
        list_push(arena, &tasks, (Task){(*demand)->id, allocation_for(*demand, sweep, node)});
    if (tasks.count)
        qsort(tasks.items, tasks.count, sizeof(Task), compare_tasks);
    return tasks;
}
