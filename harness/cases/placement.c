#include "cases/placement.h"

#include "cases/rank_places.h"

#include <string.h>

/* A team's cores are handed out in laps: the fast cores, then the efficiency cores, then a second
 * thread for each core that has a second hardware thread, and so on. Only the last lap has a choice
 * to make. `close` takes its first cores. `spread` shares its threads evenly among the sockets,
 * each socket's among its NUMA nodes, and spaces each node's out over its cores. */

/* Some of a topology's cores, in its order. */
typedef struct {
    const Core **items;
    size_t count;
} Cores;

typedef enum { BY_SOCKET, BY_NUMA_NODE, BY_CORE } Level;

typedef struct {
    Arena *arena;
    const Topology *topology;
    int *team;
    bool shares_cores; /* every core has a thread already */
} Dealer;

static void give_thread(const Dealer *dealer, const Core *core) {
    dealer->team[core - dealer->topology->cores.items]++;
}

/* This and take_first choose as GCC's runtime does, so that on a machine of one NUMA node the
 * threads are where OMP_PLACES=cores would put them. */
static void space_out(const Dealer *dealer, Cores cores, size_t threads) {
    for (size_t i = 0, at = 0; i < threads; i++) {
        give_thread(dealer, cores.items[at]);
        at += cores.count / threads + (i < cores.count % threads);
    }
}

static void take_first(const Dealer *dealer, Cores cores, size_t threads) {
    for (size_t i = 0; i < threads; i++)
        give_thread(dealer, cores.items[i]);
}

static int domain_of(const Core *core, Level level) {
    return level == BY_SOCKET ? core->socket : core->numa_node;
}

/* There are no more threads than cores. A domain that is full passes its turn. */
static void spread(const Dealer *dealer, Cores cores, size_t threads, Level level) {
    if (level == BY_CORE) {
        (dealer->shares_cores ? take_first : space_out)(dealer, cores, threads);
        return;
    }
    Cores *domains = arena_array(dealer->arena, cores.count, sizeof *domains);
    size_t count = 0;
    for (size_t i = 0; i < cores.count; i++) {
        if (i == 0 || domain_of(cores.items[i], level) != domain_of(cores.items[i - 1], level))
            domains[count++].items = &cores.items[i];
        domains[count - 1].count++;
    }
    size_t *shares = arena_array(dealer->arena, count, sizeof *shares);
    for (size_t turn = 0; count && threads; turn = (turn + 1) % count) {
        bool has_room = shares[turn] < domains[turn].count;
        shares[turn] += has_room;
        threads -= has_room;
    }
    for (size_t i = 0; i < count; i++)
        spread(dealer, domains[i], shares[i], level + 1);
}

/* Returns the number of threads that it placed. */
static size_t deal_lap(const Dealer *dealer, Placement placement, size_t lap, bool slow,
                       size_t threads) {
    Cores cores = {arena_array(dealer->arena, dealer->topology->cores.count, sizeof(void *)), 0};
    LIST_EACH (core, dealer->topology->cores)
        if (core->slow == slow && core->cpus.count > lap)
            cores.items[cores.count++] = core;
    threads = threads < cores.count ? threads : cores.count;
    if (placement == PLACE_CLOSE)
        take_first(dealer, cores, threads);
    else
        spread(dealer, cores, threads, BY_SOCKET);
    return threads;
}

/* How many threads each core gets, by position in Topology.cores. NULL if they do not fit. */
static const int *team_on_cores(Arena *arena, const Topology *topology, Placement placement,
                                int threads) {
    Dealer dealer = {arena, topology, arena_array(arena, topology->cores.count, sizeof(int)),
                     false};
    for (size_t lap = 0, left = (size_t)threads; left; lap++) {
        dealer.shares_cores = lap > 0;
        size_t placed = deal_lap(&dealer, placement, lap, false, left);
        placed += deal_lap(&dealer, placement, lap, true, left - placed);
        if (!placed)
            return NULL;
        left -= placed;
    }
    return dealer.team;
}

CpuIds team_cpus(Arena *arena, const Topology *topology, Placement placement, int threads) {
    const int *team = team_on_cores(arena, topology, placement, threads);
    CpuIds cpus = {0};
    for (int slow = 0; team && slow < 2; slow++)
        LIST_EACH (core, topology->cores)
            for (int i = 0; core->slow == slow && i < team[core - topology->cores.items]; i++)
                list_push(arena, &cpus, core->cpus.items[i]);
    return cpus;
}

/* Gives each thread a whole core as its place. Fast cores come first, so that the main thread,
 * which runs the serial parts, is on one. */
static const char *team_places(Arena *arena, const Topology *topology, const int *team) {
    Text text = {0};
    for (int slow = 0; slow < 2; slow++) {
        LIST_EACH (core, topology->cores) {
            for (int i = 0; core->slow == slow && i < team[core - topology->cores.items]; i++) {
                text_add(&text, text.length ? "," : "OMP_PLACES=");
                LIST_EACH (cpu, core->cpus)
                    text_printf(&text, "%c%u", cpu == core->cpus.items ? '{' : ',', *cpu);
                text_add_char(&text, '}');
            }
        }
    }
    return text_finish(&text, arena);
}

typedef struct {
    const Variant *variant;
    const Topology *topology;
    Resources wanted;
    Arena *arena;
    Strings *env;
} Placing;

/* Words are searched within, so that the script of `sh -c` counts too. */
bool variant_sets_its_cpus(const Variant *variant) {
    const Strings *command = &variant->process.command;
    return variant_has_ranks(variant) ||
           strings_match(command,
                         "*taskset*|*hwloc-bind*|*likwid-p*|*cpuset*|*mpirun*|*mpiexec*|*srun *") ||
           (strings_match(command, "*numactl*") &&
            strings_match(command, "*--cpu*|*--physcpu*|*-N*|*-C*"));
}

/* The variable as it was set on the user's behalf; NULL if it is not set, or is the user's own. */
static const char **default_variable(const Placing *placing, const char *name) {
    return variant_variable(placing->variant, name) ? NULL : variable_in(placing->env, name);
}

static void place_team(const Placing *placing) {
    const char **places = default_variable(placing, "OMP_PLACES");
    Placement placement = placing->variant->process.placement;
    int threads = placing->wanted.threads;
    if (!places || placing->wanted.cpus > threads)
        return;
    const int *team = team_on_cores(placing->arena, placing->topology, placement, threads);
    if (!team || variant_sets_its_cpus(placing->variant) ||
        !strings_contain(placing->env, arena_printf(placing->arena, "OMP_NUM_THREADS=%d", threads)))
        return;
    *places = team_places(placing->arena, placing->topology, team);
}

void placement_apply(const Sweep *sweep, const Case *sweep_case, const Topology *topology,
                     Arena *arena, Strings *argv, Strings *env) {
    const Variant *variant = sweep_case->variant;
    if (variant->process.placement == PLACE_NONE)
        return;
    Resources wanted = case_resources(sweep, sweep_case);
    if (mpi_launcher_of(variant).kind == MPI_NO_LAUNCHER)
        place_team(&(Placing){variant, topology, wanted, arena, env});
    else
        ranks_place((RankCommand){variant, arena, argv, env}, wanted, topology);
}
