#include "cases/placement.h"

#include "cases/resources.h"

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
    MpiLauncher launcher;
    Arena *arena;
    Strings *argv, *env;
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

static void set_variable(const Placing *placing, const char *name, const char *value) {
    strings_printf(placing->arena, placing->env, "%s=%s", name, value);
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

/* Ranks that share their cores would all bind their threads to the same ones. */
static void unbind_threads(const Placing *placing) {
    const char **bind = default_variable(placing, "OMP_PROC_BIND");
    const char **places = default_variable(placing, "OMP_PLACES");
    if (placing->wanted.ranks == 1 || !places)
        return;
    Strings kept = {0};
    LIST_EACH (variable, *placing->env)
        if (variable != bind && variable != places)
            list_push(placing->arena, &kept, *variable);
    *placing->env = kept;
}

static int divide_up(int count, int parts) {
    return (count + parts - 1) / parts;
}

static bool nodes_are_known(const Placing *placing) {
    if (placing->launcher.kind == MPI_SRUN)
        return placing->topology->nodes && placing->topology->tasks_per_node;
    return placing->topology->nodes &&
           !mpi_option(&placing->launcher, "H|host|hosts|hostfile|machinefile|f");
}

/* The ranks go evenly on as few nodes as hold them. Returns 0 if they do not fit. */
static int ranks_per_node(const Placing *placing) {
    const Topology *topology = placing->topology;
    int room = (int)topology->cores.count / placing->wanted.threads;
    if (topology->nodes > 1 && topology->tasks_per_node && topology->tasks_per_node < room)
        room = topology->tasks_per_node;
    if (!nodes_are_known(placing) || !room)
        return 0;
    int nodes = divide_up(placing->wanted.ranks, room);
    return nodes <= topology->nodes ? divide_up(placing->wanted.ranks, nodes) : 0;
}

/* Returns 0 unless each of several sockets can hold an equal share of a node's ranks. */
static int ranks_per_socket(const Placing *placing, int per_node) {
    const Core *cores = placing->topology->cores.items;
    int count = (int)placing->topology->cores.count, sockets = 0, smallest = count;
    for (int i = 1, first = 0; i <= count; i++) {
        if (i < count && cores[i].socket == cores[first].socket)
            continue;
        sockets++;
        smallest = i - first < smallest ? i - first : smallest;
        first = i;
    }
    bool even = sockets > 1 && per_node % sockets == 0 &&
                per_node / sockets * placing->wanted.threads <= smallest;
    return even ? per_node / sockets : 0;
}

/* Open MPI reads the first variable up to version 4, and the second from version 5. */
static void set_open_mpi_binding(const Placing *placing, const char *binding) {
    set_variable(placing, "OMPI_MCA_hwloc_base_binding_policy", binding);
    set_variable(placing, "PRTE_MCA_hwloc_default_binding_policy", binding);
}

/* Version 5 takes no count of ranks beside PE in its variable, so it deals them out in turn. */
static void set_open_mpi_mapping(const Placing *placing, int per_node, int per_socket) {
    int threads = placing->wanted.threads;
    const char *turns = per_node < placing->wanted.ranks ? "node" : per_socket ? "package" : "slot";
    set_variable(placing, "OMPI_MCA_rmaps_base_mapping_policy",
                 arena_printf(placing->arena, "ppr:%d:%s:PE=%d", per_socket ? per_socket : per_node,
                              per_socket ? "socket" : "node", threads));
    set_variable(placing, "PRTE_MCA_rmaps_default_mapping_policy",
                 arena_printf(placing->arena, "%s:PE=%d", turns, threads));
}

/* Variables serve every mpirun: each reads its own, whereas it would refuse another's options. */
static void place_with_mpirun(const Placing *placing) {
    int threads = placing->wanted.threads, per_node = ranks_per_node(placing);
    bool narrowed = placing->topology->narrowed; /* mpirun would bind to cores outside the mask */
    if (narrowed || !per_node) {
        if (narrowed || threads > 1)
            set_open_mpi_binding(placing, "none");
        unbind_threads(placing);
        return;
    }
    int per_socket = placing->variant->process.placement == PLACE_SPREAD
                         ? ranks_per_socket(placing, per_node)
                         : 0;
    set_open_mpi_mapping(placing, per_node, per_socket);
    set_open_mpi_binding(placing, "core");
    set_variable(placing, "HYDRA_BINDING", arena_printf(placing->arena, "core:%d", threads));
}

static void add_srun_option(const Placing *placing, const char *option) {
    Strings *argv = placing->argv;
    size_t at = placing->launcher.position + 1;
    list_push(placing->arena, argv, option);
    memmove((void *)&argv->items[at + 1], (void *)&argv->items[at],
            (argv->count - 1 - at) * sizeof *argv->items);
    argv->items[at] = option;
}

static void place_with_srun(const Placing *placing) {
    int per_node = ranks_per_node(placing);
    if (!per_node && nodes_are_known(placing)) {
        unbind_threads(placing);
        return;
    }
    if (placing->variant->process.placement == PLACE_CLOSE &&
        !mpi_option(&placing->launcher, "m|distribution"))
        add_srun_option(placing, "--distribution=block:block");
    if (per_node && !mpi_option(&placing->launcher, "N|nodes|ntasks-per-node|w|nodelist")) {
        add_srun_option(placing, arena_printf(placing->arena, "--ntasks-per-node=%d", per_node));
        add_srun_option(placing, arena_printf(placing->arena, "--nodes=%d",
                                              divide_up(placing->wanted.ranks, per_node)));
    }
    add_srun_option(placing, "--threads-per-core=1");
    add_srun_option(placing,
                    arena_printf(placing->arena, "--cpus-per-task=%d", placing->wanted.threads));
}

static bool user_places_ranks(const Placing *placing) {
    const char *settings =
        "*rmaps_*|*binding_policy*|*HYDRA_BINDING*|*I_MPI_PIN*|*CPU_BIND*|*CPUS_PER_TASK*";
    LIST_EACH (variable, placing->variant->process.env)
        if (string_matches(variable->name, settings))
            return true;
    const char *options =
        placing->launcher.kind == MPI_SRUN
            ? "c|cpus-per-task|cpu-bind|cpu_bind|hint|threads-per-core|ntasks-per-core|B"
            : "bind-to|bind-to-core|bind-to-socket|map-by|bynode|byslot|bycore|N|npernode|pernode|"
              "npersocket|ppn|ppr|cpus-per-proc|cpus-per-rank|cpu-set|cpu-list|rf|rankfile|"
              "use-hwthread-cpus";
    return mpi_option(&placing->launcher, options) ||
           strings_match(&placing->launcher.options, settings);
}

static void place_ranks(const Placing *placing) {
    const char *binding = mpi_option(&placing->launcher, "bind-to|cpu-bind|cpu_bind");
    if (binding && string_starts_with(binding, "no"))
        unbind_threads(placing);
    else if (placing->wanted.ranks_known && !user_places_ranks(placing))
        (placing->launcher.kind == MPI_SRUN ? place_with_srun : place_with_mpirun)(placing);
}

void placement_apply(const Sweep *sweep, const Case *sweep_case, const Topology *topology,
                     Arena *arena, Strings *argv, Strings *env) {
    const Variant *variant = sweep_case->variant;
    if (variant->process.placement == PLACE_NONE)
        return;
    Placing placing = {.variant = variant,
                       .topology = topology,
                       .wanted = case_resources(sweep, sweep_case),
                       .launcher = mpi_launcher_of(variant),
                       .arena = arena,
                       .argv = argv,
                       .env = env};
    if (placing.launcher.kind == MPI_NO_LAUNCHER)
        place_team(&placing);
    else
        place_ranks(&placing);
}
