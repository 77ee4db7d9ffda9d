#include "measure/machine/host.h"

#include "base/files.h"
#include "cases/resources.h"
#include "config/template.h"
#include "measure/machine/topology.h"

#include <math.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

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

void host_add_fact(Host *host, const char *name, const char *value) {
    if (value && *value)
        list_push(&host->arena, &host->machine.facts,
                  (NamedText){arena_string(&host->arena, name), arena_string(&host->arena, value)});
}

static double quota_of(Arena *arena, const char *group) {
    const char *quota = file_first_line(arena, arena_printf(arena, "%s/cpu.max", group));
    const char *period =
        quota ? strchr(quota, ' ')
              : file_first_line(arena, arena_printf(arena, "%s/cpu.cfs_period_us", group));
    if (!quota)
        quota = file_first_line(arena, arena_printf(arena, "%s/cpu.cfs_quota_us", group));
    double share = quota && period ? strtod(quota, NULL) / strtod(period, NULL) : 0;
    return share > 0 ? share : INFINITY;
}

double cgroup_cpu_quota(const char *root) {
    Arena arena SCOPED(arena_release) = {0};
    double quota = INFINITY;
    char *rest = file_text(&arena, arena_printf(&arena, "%s/proc/self/cgroup", root));
    for (char *line; (line = strsep(&rest, "\n"));) { /* ID:CONTROLLERS:PATH */
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (!line || (*controllers && !strstr(arena_printf(&arena, ",%s,", controllers), ",cpu,")))
            continue;
        for (char *slash = line + strlen(line); slash; slash = strrchr(line, '/')) {
            *slash = '\0';
            quota = fmin(quota, quota_of(&arena, arena_printf(&arena, "%s/sys/fs/cgroup/%s%s", root,
                                                              controllers, line)));
        }
    }
    return quota;
}

static const char *cpu_info(hwloc_topology_t topology, const char *name) {
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    const char *value = package ? hwloc_obj_get_info_by_name(package, name) : NULL;
    return value ? value : hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), name);
}

/* The value of the first line of /proc/cpuinfo with this name, or NULL. */
static const char *cpuinfo_value(Arena *arena, const char *root, const char *name) {
    char *rest = file_text(arena, arena_printf(arena, "%s/proc/cpuinfo", root));
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (string_starts_with(line, name) && strchr(" \t:", line[strlen(name)]))
            return line + strlen(name) + strspn(line + strlen(name), " \t:");
    return NULL;
}

/* Virtual machines give many generations one model name, and Arm has none, so the numbers count.
 * Before 2.11.2, hwloc misses those of a 64-bit Arm. */
static const char *cpu_name(Arena *arena, hwloc_topology_t topology, const char *cpuinfo_root) {
    static const struct {
        const char *in_hwloc, *label, *in_cpuinfo;
    } numbers[] = {{"CPUFamilyNumber", "family", NULL},
                   {"CPUModelNumber", "model", NULL},
                   {"CPUImplementer", "implementer", "CPU implementer"},
                   {"CPUPart", "part", "CPU part"}};
    const char *model = cpu_info(topology, "CPUModel");
    Text name = {0};
    text_add_one_line(&name, model ? model : "unnamed CPU");
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const char *value = cpu_info(topology, numbers[i].in_hwloc);
        if (!value && !model && numbers[i].in_cpuinfo)
            value = cpuinfo_value(arena, cpuinfo_root, numbers[i].in_cpuinfo);
        if (value)
            text_printf(&name, "%s%s %s", any ? ", " : " (", numbers[i].label, value);
        any = any || value;
    }
    text_add(&name, any ? ")" : "");
    return text_finish(&name, arena);
}

static void count_cpus(Host *host, hwloc_topology_t topology) {
    hwloc_bitmap_t usable = hardware_usable_cpus(topology);
    for (int id = hwloc_bitmap_first(usable); id >= 0; id = hwloc_bitmap_next(usable, id))
        list_push(&host->arena, &host->cpu_ids, (unsigned)id);
    host->topology = topology_read(topology, usable, &host->arena);
    int cpus = (int)host->cpu_ids.count, cores = (int)host->topology.cores.count, fast_cores = 0;
    LIST_EACH (core, host->topology.cores)
        fast_cores += !core->slow;
    host->quota = cgroup_cpu_quota("");
    host->machine.cpus = (int)fmax(1, fmin(cpus, host->quota));
    host->machine.cores = MIN(cores ? cores : cpus, host->machine.cpus);
    host->machine.fast_cores = fast_cores < host->machine.cores ? fast_cores : 0;
    host->sockets = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PACKAGE);

    const char *list = cpu_set_text(&host->arena, usable);
    hwloc_bitmap_free(usable);
    host_add_fact(host, "topology",
                  arena_printf(&host->arena, "sockets %d, NUMA nodes %d, cores %d, logical CPUs %d",
                               host->sockets,
                               hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE),
                               hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE),
                               hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU)));
    host_add_fact(host, "CPU affinity", list);
    if (isfinite(host->quota))
        host_add_fact(host, "CPU quota", number_text(host->quota).string);
}

static void add_system_facts(Host *host) {
    Arena *arena = &host->arena;
    unsigned cpu = host->cpu_ids.count ? host->cpu_ids.items[0] : 0;
    const char *governor = file_first_line(
        arena, arena_printf(arena, "/sys/devices/system/cpu/cpu%u/cpufreq/scaling_governor", cpu));
    const char *no_turbo = file_first_line(arena, "/sys/devices/system/cpu/intel_pstate/no_turbo");
    const char *boost = file_first_line(arena, "/sys/devices/system/cpu/cpufreq/boost");
    host_add_fact(host, "governor", governor ? governor : "not exposed");
    if (no_turbo || boost)
        host_add_fact(host, "turbo",
                      string_equal(no_turbo, "0") || string_equal(boost, "1") ? "on" : "off");
    host_add_fact(
        host, "memory",
        arena_printf(arena, "%.1f GiB",
                     (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / (1 << 30)));
    struct utsname system;
    if (uname(&system) == 0) {
        host_add_fact(
            host, "kernel",
            arena_printf(arena, "%s %s %s", system.sysname, system.release, system.machine));
        host_add_fact(host, FACT_HOST, system.nodename);
    }
    host_add_fact(host, "nodes of the job", getenv("SLURM_JOB_NODELIST"));
}

/* The kernels' build leaves its compilers and flags as "name: value" lines. */
static void add_toolchain_facts(Host *host) {
    Arena *arena = &host->arena;
    char *rest =
        file_text(arena, path_join(arena, path_of_installation(arena), "kernels/toolchain.txt"));
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *name = strsep(&line, ":");
        if (line)
            host_add_fact(host, arena_printf(arena, "built-in kernels' %s", name),
                          line + strspn(line, " "));
    }
}

/* They size the teams of variants that have no threads axis. */
static void add_exported_team_sizes(Host *host) {
    for (char **variable = environ; *variable; variable++) {
        const char *name = arena_copy(&host->arena, *variable, strcspn(*variable, "="));
        if (string_matches(name, "*_NUM_THREADS|GOMAXPROCS"))
            host_add_fact(host, arena_printf(&host->arena, "exported %s", name), getenv(name));
    }
}

static GpuChoice inherited_gpu_choice(void) {
    return (GpuChoice){getenv("CUDA_VISIBLE_DEVICES"), getenv("CUDA_DEVICE_ORDER")};
}

static void identify(Host *host, hwloc_topology_t topology) {
    Gpu opened;
    gpu_open(&opened);
    host->gpu = gpu_choose(&opened, inherited_gpu_choice());
    /* With HWLOC_FSROOT, hwloc reads a saved copy of another machine's /proc and /sys. */
    const char *root = getenv("HWLOC_FSROOT");
    host->machine.cpu = cpu_name(&host->arena, topology, root ? root : "");
    host->machine.gpu = host->gpu.device ? arena_string(&host->arena, host->gpu.name) : NULL;
    host->machine.class_hash = hash_string(hash_string(0, host->machine.cpu), host->machine.gpu);
}

bool host_inspect(Host *host, Error *error) {
    *host = (Host){0};
    hwloc_topology_t topology;
    if (!hardware_load(&topology, error))
        return false;
    identify(host, topology);
    count_cpus(host, topology);
    hwloc_topology_destroy(topology);
    add_system_facts(host);
    host_add_fact(host, "GPU driver", host->gpu.driver);
    host_add_fact(host, FACT_GPU_FAULT, host->gpu.fault);
    add_toolchain_facts(host);
    add_exported_team_sizes(host);
    return true;
}

const Gpu *host_card(Host *host, GpuChoice choice) {
    Hash key = gpu_choice_hash(choice);
    Gpu *card = hash_index_get(&host->chosen_gpus, key);
    if (!card) {
        card = arena_new(&host->arena, Gpu);
        *card = gpu_choose(&host->gpu, choice);
        hash_index_set(&host->chosen_gpus, key, card);
    }
    return card;
}

static GpuChoice gpu_choice_for(Arena *arena, const Sweep *sweep, const Case *sweep_case) {
    const char *visible = variant_variable(sweep_case->variant, "CUDA_VISIBLE_DEVICES");
    const char *order = variant_variable(sweep_case->variant, "CUDA_DEVICE_ORDER");
    Scope scope = {.sweep = sweep, .sweep_case = sweep_case, .config_dir = "", .build_dir = ""};
    GpuChoice choice = inherited_gpu_choice();
    if (visible)
        choice.visible_devices = template_string(arena, visible, &scope);
    if (order)
        choice.device_order = template_string(arena, order, &scope);
    return choice;
}

const Gpu *host_gpu_for(Host *host, const Sweep *sweep, const Case *sweep_case) {
    Arena scratch SCOPED(arena_release) = {0};
    GpuChoice choice = gpu_choice_for(&scratch, sweep, sweep_case);
    bool is_inherited = gpu_choice_hash(choice) == gpu_choice_hash(inherited_gpu_choice());
    return is_inherited ? &host->gpu : host_card(host, choice);
}

/* Even a variant that does not say so may use the card, and must then pay for starting CUDA. */
bool host_set_gpu_start(Host *host, const Sweep *sweep, const Case *sweep_case) {
    Arena scratch SCOPED(arena_release) = {0};
    if (sweep_case->variant->starts_warm)
        cuda_driver_start(&host->cuda, gpu_choice_for(&scratch, sweep, sweep_case));
    else
        cuda_driver_stop(&host->cuda);
    return host->cuda.pid != 0;
}

void host_name_gpus(Host *host, const Sweep *sweep) {
    Strings names = {0};
    SWEEP_EACH_CASE (sweep_case, sweep) {
        if (!sweep_case->variant->gpu)
            continue;
        const Gpu *card = host_gpu_for(host, sweep, sweep_case);
        if (!card->device)
            continue;
        strings_add_once(&host->arena, &names, card->name);
        if (string_equal(card->name, host->gpu.name))
            continue;
        const char *fact = arena_printf(&host->arena, "GPU of %s", sweep_case->variant->name);
        if (!machine_fact(&host->machine, fact))
            host_add_fact(host, fact, card->name);
    }
    const char *all = strings_joined(&host->arena, &names, " and ");
    if (*all && !string_equal(all, host->machine.gpu)) {
        host_add_fact(host, FACT_DEFAULT_GPU, host->machine.gpu ? host->machine.gpu : NO_GPU);
        host->machine.gpu = all;
    }
}

void host_release(Host *host) {
    cuda_driver_stop(&host->cuda);
    hash_index_release(&host->chosen_gpus);
    gpu_close(&host->gpu);
    arena_release(&host->arena);
    *host = (Host){0};
}
