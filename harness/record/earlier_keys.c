/* Release 0.2.0 put threads and ranks on other cores than 0.1.0 had, and added a mark to the key of
 * every case that moved. Today's keys have no mark, so it is taken off. That would make them equal
 * to keys of 0.1.0, so those are retired, unless 0.2.0 used them too and so vouches for them.
 *
 * Since then, the ranks of some MPI cases have moved or been given other variables. No key shows
 * that, so those cases are found from each run's config and machine, and retired. */
#include "record/inventory.h"

#include "base/files.h"
#include "cases/rank_places.h"

#include <string.h>

static Hash lookup_key(const Run *run, Hash stored) {
    return hash_string(stored, run->version);
}

Hash key_brought_forward(const Record *record, const Run *run, Hash stored) {
    const Hash *today = record->earlier_keys.count
                            ? hash_index_get(&record->earlier_keys, lookup_key(run, stored))
                            : NULL;
    return today ? *today : stored;
}

static void change_key(Record *record, const Run *run, CaseKey *key, Hash today) {
    if (today == key->whole)
        return;
    Hash *kept = arena_new(&record->arena, Hash);
    *kept = today;
    hash_index_set(&record->earlier_keys, lookup_key(run, key->whole), kept);
    void *sampled = hash_index_get(&record->sampled_keys, key->whole);
    if (sampled && !hash_index_get(&record->sampled_keys, today))
        hash_index_set(&record->sampled_keys, today, sampled);
    key->whole = today;
}

/* Cases that run the same thing have a chain of keys, in which the mark is on the first. */
static Hash without_mark(const CaseKey *key) {
    Hash plain = key_digest(key), marked = hash_string(plain, "placed anew");
    for (int twin = 0; twin < MAX_VARIANTS && plain != key->whole; twin++) {
        if (marked == key->whole)
            return plain;
        plain = key_of_twin(plain);
        marked = key_of_twin(marked);
    }
    return key->whole;
}

typedef enum { OPEN_MPI_4 = 1, OPEN_MPI_5 = 2, MPICH = 4, ANY_MPI = 7 } MpiSet;

/* What the variant's mpirun may be. The record does not say, so it is looked up, but a job's PATH
 * cannot be. A script of the user's is taken for the one that 0.2.0 placed rightly. */
static MpiSet possible_mpis(Arena *arena, const Run *run, const Variant *variant) {
    const char *path = variant->process.command.items[mpi_launcher_of(variant).position];
    if (strchr(path, '/') && *path != '/')
        return OPEN_MPI_4;
    if (*path != '/')
        path =
            run->job || variant_variable(variant, "PATH") ? NULL : path_search(arena, path, NULL);
    path = path ? path_absolute(arena, path) : "";
    if (string_ends_with(path, "/orterun"))
        return OPEN_MPI_4;
    if (string_ends_with(path, ".hydra"))
        return MPICH;
    return *path && path_is_file(path_join(arena, path_parent(arena, path), "prterun")) ? OPEN_MPI_5
                                                                                        : ANY_MPI;
}

/* Its sockets are taken to be alike, and a job of several nodes to have had enough. */
static Topology topology_of(Arena *arena, const Machine *machine) {
    const char *shape = machine_fact(machine, "topology");
    const char *nodes = machine_fact(machine, "nodes of the job");
    long sockets = shape && string_starts_with(shape, "sockets ")
                       ? strtol(shape + strlen("sockets "), NULL, 10)
                       : 1;
    Topology topology = {.nodes = nodes && strpbrk(nodes, ",[") ? INT32_MAX : 1};
    for (int i = 0; i < MIN(machine->cores, UINT16_MAX); i++)
        list_push(arena, &topology.cores,
                  (Core){.socket = (int)(i * MIN(sockets, machine->cores) / machine->cores)});
    return topology;
}

/* The implementations under which mpirun puts the ranks elsewhere than it did in 0.2.0. */
static unsigned mpis_that_differ(RankLayout layout, const Topology *topology) {
    if (layout.per_socket && layout.per_node % layout.sockets)
        return ANY_MPI;
    return (topology->nodes > 1 ? OPEN_MPI_5 | MPICH : 0) |
           (layout.spans_sockets ? OPEN_MPI_5 : 0) |
           (layout.per_socket && !layout.fills_sockets ? MPICH : 0);
}

/* `was_crowded` is whether its samples were flagged for having too few cores. */
static bool ranks_have_changed(const Sweep *sweep, const Case *sweep_case, const Run *run,
                               const Topology *topology, bool was_crowded) {
    Arena arena SCOPED(arena_release) = {0};
    const Variant *variant = sweep_case->variant;
    Resources wanted = case_resources(sweep, sweep_case);
    bool takes_threads = case_threads(sweep, sweep_case);
    if (variant_names_hosts(variant))
        return (takes_threads || variant->process.env.count || wanted.threads > 1) &&
               possible_mpis(&arena, run, variant) != MPICH;
    if (variant->process.placement == PLACE_NONE)
        return false;
    MpiLauncher launcher = mpi_launcher_of(variant);
    if (!wanted.ranks_known || variant_places_its_ranks(variant))
        return was_crowded && takes_threads && (wanted.ranks > 1 || !wanted.ranks_known);
    /* 0.2.0 took a number of threads that it was not told of for 1. */
    if (!takes_threads && !variant_variable(variant, "OMP_NUM_THREADS") &&
        (!wanted.threads_known || wanted.threads > 1))
        return launcher.kind == MPI_SRUN || topology->nodes > 1 ||
               wanted.ranks <= run->machine.cores;
    RankLayout layout = ranks_lay_out(wanted, topology, variant->process.placement);
    return launcher.kind == MPI_MPIRUN && layout.nodes &&
           mpis_that_differ(layout, topology) & possible_mpis(&arena, run, variant);
}

static void note_crowded(void *keys, Hash key, const char *line) {
    if (string_matches(line, "*\"confined\"*|*\"oversubscribed\"*"))
        hash_index_add(keys, key);
}

static void find_changed_ranks(const ListedRun *listed, HashIndex *changed) {
    if (!listed->run->config || !string_matches(listed->run->config, "*mpirun*|*mpiexec*|*srun*"))
        return;
    const Run *run = listed->run;
    Sweep sweep SCOPED(sweep_release) = {0};
    Space space SCOPED(space_release) = {0};
    if (!listed_run_open_space(listed, &sweep, &space))
        return;
    Topology topology = topology_of(&sweep.arena, &run->machine);
    HashIndex crowded SCOPED(hash_index_release) = {0};
    listed_run_skim(listed, note_crowded, &crowded);
    LIST_EACH (line, listed->case_lines) {
        const Case *stored = space_unlisted_case(&space, line->variant, &line->values);
        Hash key = line->binding.key.whole;
        if (stored && mpi_launcher_of(stored->variant).kind != MPI_NO_LAUNCHER &&
            ranks_have_changed(&sweep, stored, run, &topology, hash_index_get(&crowded, key)))
            hash_index_add(changed, key);
    }
}

void keys_bring_forward(Inventory *inventory, Record *record) {
    HashIndex vouched SCOPED(hash_index_release) = {0};
    HashIndex changed SCOPED(hash_index_release) = {0};
    LIST_EACH (listed, inventory->runs)
        if (string_equal((*listed)->run->version, "0.2.0"))
            find_changed_ranks(*listed, &changed);
    find_changed_teams(inventory, &changed);
    /* The newest come first, so that 0.2.0 has had its say when the runs of 0.1.0 are reached. */
    for (size_t i = inventory->runs.count; i-- > 0;) {
        const Run *run = inventory->runs.items[i]->run;
        LIST_EACH (line, inventory->runs.items[i]->case_lines) {
            CaseKey *key = &line->binding.key;
            if (string_matches(run->version, "0.1.0|0.2.0") &&
                hash_index_get(&changed, key->whole)) {
                key->environment = hash_string(key->environment, "other CPUs");
                change_key(record, run, key, hash_string(key->whole, "other CPUs"));
            } else if (string_equal(run->version, "0.2.0")) {
                hash_index_add(&vouched, key->whole);
                change_key(record, run, key, without_mark(key));
            } else if (string_equal(run->version, "0.1.0") &&
                       !hash_index_get(&vouched, key->whole)) {
                change_key(record, run, key, hash_string(key->whole, "retired"));
            }
        }
    }
}
