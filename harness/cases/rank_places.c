/* An mpirun is steered by variables, since each implementation reads its own and would refuse
 * another's options. Open MPI reads OMPI_MCA_ ones up to version 4, and PRTE_MCA_ ones from version
 * 5. MPICH reads HYDRA_ ones. */
#include "cases/rank_places.h"

#include <string.h>
#include <unistd.h>

static int divide_up(int count, int parts) {
    return (count + parts - 1) / parts;
}

static void lay_out_sockets(RankLayout *layout, const Topology *topology, Placement placement) {
    const Core *cores = topology->cores.items;
    int count = (int)topology->cores.count, smallest = count, whole_ranks = 0;
    for (int i = 1, first = 0; i <= count; i++) {
        if (i < count && cores[i].socket == cores[first].socket)
            continue;
        layout->sockets++;
        smallest = MIN(smallest, i - first);
        whole_ranks += (i - first) / layout->threads;
        first = i;
    }
    layout->spans_sockets = layout->per_node > whole_ranks;
    layout->fills_sockets = layout->per_node * layout->threads == count;
    int most = divide_up(layout->per_node, MAX(1, layout->sockets));
    if (placement == PLACE_SPREAD && layout->sockets > 1 && layout->per_node > 1 &&
        most * layout->threads <= smallest)
        layout->per_socket = most;
}

RankLayout ranks_lay_out(Resources wanted, const Topology *topology, Placement placement) {
    RankLayout layout = {.threads = wanted.threads};
    int room = (int)topology->cores.count / wanted.threads;
    if (topology->nodes > 1 && topology->tasks_per_node)
        room = MIN(room, topology->tasks_per_node);
    if (!room || divide_up(wanted.ranks, room) > topology->nodes)
        return layout;
    layout.nodes = divide_up(wanted.ranks, room);
    layout.per_node = divide_up(wanted.ranks, layout.nodes);
    lay_out_sockets(&layout, topology, placement);
    return layout;
}

void ranks_unbind_threads(RankCommand command) {
    if (variant_variable(command.variant, "OMP_PLACES") ||
        variant_variable(command.variant, "OMP_PROC_BIND"))
        return;
    Strings kept = {0};
    LIST_EACH (variable, *command.env)
        if (!string_matches(*variable, "OMP_PLACES=*|OMP_PROC_BIND=*"))
            list_push(command.arena, &kept, *variable);
    *command.env = kept;
}

static void leave_unbound(RankCommand command, Resources wanted) {
    if (wanted.ranks > 1)
        ranks_unbind_threads(command);
}

#define set_variable(command, ...) strings_printf((command).arena, (command).env, __VA_ARGS__)

static void place_with_open_mpi_4(RankCommand command, RankLayout layout) {
    const char *unit = arena_printf(command.arena, "ppr:%d:node", layout.per_node);
    if (layout.per_socket && layout.per_node % layout.sockets)
        unit = "socket";
    else if (layout.per_socket)
        unit = arena_printf(command.arena, "ppr:%d:socket", layout.per_socket);
    set_variable(command, "OMPI_MCA_rmaps_base_mapping_policy=%s:PE=%d", unit, layout.threads);
    set_variable(command, "OMPI_MCA_hwloc_base_binding_policy=core");
}

/* It fills each node's slots in turn, and refuses to bind a rank to cores of two sockets. */
static void place_with_open_mpi_5(RankCommand command, RankLayout layout) {
    if (layout.spans_sockets)
        set_variable(command, "PRTE_MCA_rmaps_default_mapping_policy=slot");
    else
        set_variable(command, "PRTE_MCA_rmaps_default_mapping_policy=%s:PE=%d",
                     layout.per_socket ? "package" : "slot", layout.threads);
    set_variable(command, "PRTE_MCA_hwloc_default_binding_policy=%s",
                 layout.spans_sockets ? "none" : "core");
}

static void place_with_mpich(RankCommand command, RankLayout layout) {
    set_variable(command, "HYDRA_BINDING=core:%d", layout.threads);
    if (layout.per_socket && !layout.fills_sockets)
        set_variable(command, "HYDRA_MAPPING=socket");
}

static void place_with_mpirun(RankCommand command, Resources wanted, const Topology *topology) {
    RankLayout layout = ranks_lay_out(wanted, topology, command.variant->process.placement);
    /* mpirun would bind to cores outside the mask, and a host file's machines are unknown. */
    if (topology->narrowed || !layout.nodes || variant_names_hosts(command.variant)) {
        if (topology->narrowed || wanted.threads > 1) {
            set_variable(command, "OMPI_MCA_hwloc_base_binding_policy=none");
            set_variable(command, "PRTE_MCA_hwloc_default_binding_policy=none");
        }
        leave_unbound(command, wanted);
        return;
    }
    if (!wanted.threads_known)
        return;
    place_with_open_mpi_4(command, layout);
    place_with_open_mpi_5(command, layout);
    place_with_mpich(command, layout);
    /* All three take a node's slots from this, which is the only way to tell the last two. */
    if (topology->nodes > 1 && !variant_variable(command.variant, "SLURM_TASKS_PER_NODE"))
        set_variable(command, "SLURM_TASKS_PER_NODE=%d(x%d)", layout.per_node, topology->nodes);
    /* Whether such ranks share cores shows in the survey, which only a "launcher" has. */
    if (layout.spans_sockets && layout.per_node > 1 && !command.variant->process.program)
        ranks_unbind_threads(command);
}

/* It goes right behind the launcher's name, in a new list, since a copy of a step shares the old.
 */
static void add_option(RankCommand command, const char *option) {
    const char **name = command.argv->items + mpi_launcher_of(command.variant).position;
    Strings argv = {0};
    LIST_EACH (word, *command.argv) {
        list_push(command.arena, &argv, *word);
        if (word == name)
            list_push(command.arena, &argv, option);
    }
    *command.argv = argv;
}

static void place_with_srun(RankCommand command, Resources wanted, const Topology *topology) {
    MpiLauncher launcher = mpi_launcher_of(command.variant);
    Placement placement = command.variant->process.placement;
    bool is_in_job = topology->tasks_per_node > 0;
    RankLayout layout = is_in_job ? ranks_lay_out(wanted, topology, placement) : (RankLayout){0};
    if (!wanted.threads_known || (!layout.nodes && is_in_job && topology->nodes)) {
        leave_unbound(command, wanted);
        return;
    }
    if (placement == PLACE_CLOSE && !mpi_option(&launcher, "m|distribution"))
        add_option(command, "--distribution=block:block");
    if (layout.nodes && !mpi_option(&launcher, "N|nodes|ntasks-per-node|w|nodelist")) {
        add_option(command, arena_printf(command.arena, "--ntasks-per-node=%d", layout.per_node));
        add_option(command, arena_printf(command.arena, "--nodes=%d", layout.nodes));
    }
    /* A step that names its CPUs would get only their share of the job's memory. */
    if (is_in_job && !mpi_option(&launcher, "mem|mem-per-*"))
        add_option(command, "--mem=0");
    add_option(command, "--threads-per-core=1");
    add_option(command, arena_printf(command.arena, "--cpus-per-task=%d", wanted.threads));
}

bool variant_places_its_ranks(const Variant *variant) {
    const char *settings = "*rmaps_*|*binding_policy*|*_mapby|*_bindto|*HYDRA_BINDING*|"
                           "*HYDRA_MAPPING*|*I_MPI_PIN*|*CPU_BIND*|*CPUS_PER_TASK*";
    LIST_EACH (variable, variant->process.env)
        if (string_matches(variable->name, settings))
            return true;
    MpiLauncher launcher = mpi_launcher_of(variant);
    const char *options =
        launcher.kind == MPI_SRUN
            ? "c|cpus-per-*|tres-per-task|cpu-bind|cpu_bind|hint|threads-per-core|ntasks-per-core|B"
            : "bind-to*|bindto|binding|map-by|mapby|bynode|byslot|bycore|N|npernode|pernode|"
              "npersocket|ppn|ppr|cpus-per-proc|cpus-per-rank|cpu-set|cpu-list|rf|rankfile|"
              "use-hwthread-cpus";
    return mpi_option(&launcher, options) || strings_match(&launcher.options, settings);
}

bool variant_names_hosts(const Variant *variant) {
    MpiLauncher launcher = mpi_launcher_of(variant);
    return launcher.kind == MPI_MPIRUN &&
           mpi_option(&launcher, "H|host|hosts|hostfile|default-hostfile|machinefile|f");
}

/* A step hands its own SLURM_CPU_BIND to what it starts, and ":oversubscribe" places nothing. */
Hash inherited_rank_places(const Variant *variant) {
    MpiLauncherKind kind = mpi_launcher_of(variant).kind;
    if (kind == MPI_NO_LAUNCHER || (kind == MPI_SRUN && getenv("SLURM_STEP_ID")))
        return 0;
    const char *settings = kind == MPI_SRUN
                               ? "SLURM_CPU_BIND=*"
                               : "*_mapping_policy=*|*_binding_policy=*|PRTE_MCA_mapby=*|"
                                 "PRTE_MCA_bindto=*|HYDRA_BINDING=*|HYDRA_MAPPING=*";
    Hash digest = 0;
    for (char **variable = environ; *variable; variable++)
        if (string_matches(*variable, settings) && !string_matches(*variable, "*=|*=:*|*=quiet"))
            digest += hash_string(0, *variable);
    return digest;
}

void ranks_place(RankCommand command, Resources wanted, const Topology *topology) {
    MpiLauncher launcher = mpi_launcher_of(command.variant);
    const char *binding = mpi_option(&launcher, "bind-to|cpu-bind|cpu_bind");
    if (binding && string_starts_with(binding, "no"))
        leave_unbound(command, wanted);
    else if (wanted.ranks_known && !variant_places_its_ranks(command.variant) &&
             !inherited_rank_places(command.variant))
        (launcher.kind == MPI_SRUN ? place_with_srun : place_with_mpirun)(command, wanted,
                                                                          topology);
}

static void assign(RankCommand command, const char *name, const char *value) {
    const char **declared = variable_in(command.env, name);
    if (declared)
        *declared = arena_printf(command.arena, "%s=%s", name, value);
    else
        set_variable(command, "%s=%s", name, value);
}

/* All but those that the launcher's options mention, and the launchers' own. Open MPI misreads a
 * value with an equals sign if it has to look it up for a list, so that is spelled out. */
static Strings variables_to_forward(RankCommand command, const MpiLauncher *launcher) {
    Strings names = {0};
    LIST_EACH (variable, *command.env) {
        const char *name = arena_copy(command.arena, *variable, strcspn(*variable, "="));
        const char *mentions =
            arena_printf(command.arena, "%s|%s=*|*;%s=*|*;%s", name, name, name, name);
        if (!string_matches(name, "OMPI_*|PRTE_*|HYDRA_*|SLURM_*") &&
            !strings_match(&launcher->options, mentions))
            list_push(command.arena, &names,
                      strchr(*variable + strlen(name) + 1, '=') && !strchr(*variable, ';')
                          ? *variable
                          : name);
    }
    return names;
}

/* Over ssh, Open MPI hands on only the variables that are named with -x or in a list, and version 4
 * refuses both at once. MPICH hands on all. So does srun, unless its job was sent with --export. */
void ranks_forward_variables(RankCommand command) {
    static const char LIST_NAME[] = "OMPI_MCA_mca_base_env_list";
    MpiLauncher launcher = mpi_launcher_of(command.variant);
    if (launcher.kind == MPI_SRUN && getenv("SLURM_EXPORT_ENV") &&
        !variable_in(command.env, "SLURM_EXPORT_ENV"))
        set_variable(command, "SLURM_EXPORT_ENV=ALL");
    Strings names = variables_to_forward(command, &launcher);
    if (launcher.kind != MPI_MPIRUN || !names.count)
        return;
    if (mpi_option(&launcher, "x|tune")) {
        LIST_EACH (name, names) {
            add_option(command, *name);
            add_option(command, "-x");
        }
        return;
    }
    const char *ours = strings_joined(command.arena, &names, ";");
    for (size_t i = 1; i < command.argv->count; i++) {
        const char **word = &command.argv->items[i];
        if (string_equal(word[-1], "mca_base_env_list")) {
            *word = arena_printf(command.arena, "%s;%s", ours, *word);
            return;
        }
    }
    const char **declared = variable_in(command.env, LIST_NAME);
    const char *theirs = declared ? *declared + sizeof LIST_NAME : getenv(LIST_NAME);
    assign(command, LIST_NAME, theirs ? arena_printf(command.arena, "%s;%s", ours, theirs) : ours);
}
