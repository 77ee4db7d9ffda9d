#include "measure/machine/topology.h"

#include "base/text.h"

#include <math.h>
#include <string.h>
#include <sys/utsname.h>

static const char CPUS[] = ": CPUs ", CORES[] = ", cores ", STEP[] = ", Slurm step ";

/* The core after `core`, or the first for NULL. Where cores are not known, each CPU is one. */
static hwloc_obj_t hardware_next_core(hwloc_topology_t hardware, hwloc_obj_t core) {
    int depth = hwloc_get_type_or_below_depth(hardware, HWLOC_OBJ_CORE);
    return hwloc_get_next_obj_by_depth(hardware, depth, core);
}

bool own_cpus_describe(Text *text, Error *error) {
    hwloc_topology_t hardware;
    if (!hardware_load(&hardware, error))
        return false;
    hwloc_bitmap_t cpus = hardware_usable_cpus(hardware), cores = hwloc_bitmap_alloc();
    for (hwloc_obj_t core = NULL; (core = hardware_next_core(hardware, core));)
        if (hwloc_bitmap_intersects(core->cpuset, cpus))
            hwloc_bitmap_set(cores, (unsigned)hwloc_bitmap_first(core->complete_cpuset));
    struct utsname system = {0};
    uname(&system);
    Arena arena SCOPED(arena_release) = {0};
    const char *step = getenv("SLURM_STEP_ID");
    text_printf(text, "%s%s%s%s%s%s%s\n", system.nodename, CPUS, cpu_set_text(&arena, cpus), CORES,
                cpu_set_text(&arena, cores), step ? STEP : "", step ? step : "");
    hwloc_bitmap_free(cpus);
    hwloc_bitmap_free(cores);
    hwloc_topology_destroy(hardware);
    return true;
}

/* Ends `text` at the marker, and returns what follows it; or NULL. */
static char *cut_at(char *text, const char *marker) {
    char *found = text ? strstr(text, marker) : NULL;
    if (found)
        *found = '\0';
    return found ? found + strlen(marker) : NULL;
}

bool own_cpus_parse(char *line, OwnCpus *own) {
    char *cpus = cut_at(line, CPUS), *cores = cut_at(cpus, CORES), *step = cut_at(cores, STEP);
    if (!cores)
        return false;
    const char *host = line + strlen(line); /* a launcher may put the rank's number before it */
    while (host > line && !strchr(" :]>", host[-1]))
        host--;
    *own = (OwnCpus){host, step, hwloc_bitmap_alloc(), hwloc_bitmap_alloc()};
    if (hwloc_bitmap_list_sscanf(own->cpus, cpus) == 0 &&
        hwloc_bitmap_list_sscanf(own->cores, cores) == 0)
        return true;
    own_cpus_release(own);
    return false;
}

void own_cpus_release(OwnCpus *own) {
    hwloc_bitmap_free(own->cpus);
    hwloc_bitmap_free(own->cores);
}

/* Cores of one design differ by less than this, as when a few may turbo higher than the rest. */
static const double SLOW_SHARE_OF_FASTEST = 0.8;

bool hardware_load(hwloc_topology_t *hardware, Error *error) {
    if (hwloc_topology_init(hardware) != 0)
        return error_errno(error, "hwloc cannot start");
    if (hwloc_topology_load(*hardware) == 0)
        return true;
    bool ok = error_errno(error, "hwloc cannot read this machine's topology");
    hwloc_topology_destroy(*hardware);
    return ok;
}

hwloc_bitmap_t hardware_usable_cpus(hwloc_topology_t hardware) {
    hwloc_bitmap_t usable = hwloc_bitmap_alloc();
    if (hwloc_get_cpubind(hardware, usable, HWLOC_CPUBIND_THREAD) != 0)
        hwloc_bitmap_fill(usable);
    hwloc_bitmap_and(usable, usable, hwloc_topology_get_allowed_cpuset(hardware));
    return usable;
}

/* A figure that is only good for comparing the cores of one machine; 0 if nothing is known. */
static double core_speed(hwloc_topology_t hardware, hwloc_obj_t core) {
    double speed = 0;
#if HWLOC_API_VERSION >= 0x20400
    unsigned count = 0;
    struct hwloc_info_s *infos = NULL;
    int kind = hwloc_cpukinds_get_by_cpuset(hardware, core->cpuset, 0);
    if (kind >= 0)
        hwloc_cpukinds_get_info(hardware, (unsigned)kind, NULL, NULL, &count, &infos, 0);
    double capacity = 0;
    for (unsigned i = 0; i < count; i++) {
        if (string_equal(infos[i].name, "CoreType"))
            return string_equal(infos[i].value, "IntelAtom") ? 1 : 2;
        if (string_equal(infos[i].name, "LinuxCapacity"))
            capacity = strtod(infos[i].value, NULL);
        if (string_equal(infos[i].name, "FrequencyMaxMHz"))
            speed = strtod(infos[i].value, NULL);
    }
    speed = capacity > 0 ? capacity : speed;
#else
    (void)hardware, (void)core;
#endif
    return speed;
}

static double fastest_speed(hwloc_topology_t hardware, hwloc_const_bitmap_t usable) {
    double fastest = 0;
    for (hwloc_obj_t core = NULL; (core = hardware_next_core(hardware, core));)
        if (hwloc_bitmap_intersects(core->cpuset, usable))
            fastest = fmax(fastest, core_speed(hardware, core));
    return fastest;
}

static int number_from_environment(const char *name) {
    const char *value = getenv(name);
    return value ? (int)fmax(0, fmin(1e6, (double)strtol(value, NULL, 10))) : 0;
}

/* Slurm writes "16(x4)" for four equal nodes, and "16(x3),8" for unequal ones. The shell that
 * salloc starts on a login node has the job's variables, but no node's name. */
static void read_job(Topology *topology) {
    const char *cpus = getenv("SLURM_JOB_CPUS_PER_NODE"), *tasks = getenv("SLURM_TASKS_PER_NODE");
    topology->nodes = 1;
    if (!cpus || !tasks)
        return;
    bool alike = getenv("SLURMD_NODENAME") && !strchr(cpus, ',') && !strchr(tasks, ',');
    topology->nodes = alike ? number_from_environment("SLURM_JOB_NUM_NODES") : 0;
    topology->tasks_per_node = number_from_environment("SLURM_TASKS_PER_NODE");
}

Topology topology_read(hwloc_topology_t hardware, hwloc_const_bitmap_t usable, Arena *arena) {
    Topology topology = {0};
    double slow_below = SLOW_SHARE_OF_FASTEST * fastest_speed(hardware, usable);
    for (hwloc_obj_t found = NULL; (found = hardware_next_core(hardware, found));) {
        hwloc_obj_t socket = hwloc_get_ancestor_obj_by_type(hardware, HWLOC_OBJ_PACKAGE, found);
        double speed = core_speed(hardware, found);
        Core core = {.socket = socket ? (int)socket->logical_index : 0,
                     .numa_node = hwloc_bitmap_first(found->nodeset),
                     .slow = speed > 0 && speed < slow_below};
        for (int cpu = -1; (cpu = hwloc_bitmap_next(found->cpuset, cpu)) >= 0;)
            if (hwloc_bitmap_isset(usable, (unsigned)cpu))
                list_push(arena, &core.cpus, (unsigned)cpu);
        if (core.cpus.count)
            list_push(arena, &topology.cores, core);
        else
            topology.narrowed = true;
    }
    read_job(&topology);
    return topology;
}

const char *cpu_set_text(Arena *arena, hwloc_const_bitmap_t cpus) {
    size_t size = (size_t)hwloc_bitmap_list_snprintf(NULL, 0, cpus) + 1;
    char *text = arena_array(arena, size, 1);
    hwloc_bitmap_list_snprintf(text, size, cpus);
    return text;
}
