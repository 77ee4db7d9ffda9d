#include "measure/host.h"

#include "base/files.h"

#include <hwloc.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { SMALL_FILE = 1 << 20 };

void host_add_fact(Host *host, const char *name, const char *value) {
    if (value && *value)
        list_push(&host->arena, &host->machine.facts,
                  (NamedText){arena_string(&host->arena, name), arena_string(&host->arena, value)});
}

const char *host_fact(const Host *host, const char *name) {
    LIST_EACH (fact, host->machine.facts)
        if (string_equal(fact->name, name))
            return fact->value;
    return NULL;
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
    Arena arena = {0};
    Text groups = {0};
    Error ignored;
    double quota = INFINITY;
    file_read(arena_printf(&arena, "%s/proc/self/cgroup", root), SMALL_FILE, &groups, &ignored);
    char *rest = text_finish(&groups, &arena);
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
    arena_release(&arena);
    return quota;
}

static const char *cpu_info(hwloc_topology_t topology, const char *name) {
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    const char *value = package ? hwloc_obj_get_info_by_name(package, name) : NULL;
    return value ? value : hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), name);
}

/* Virtual machines give many generations one model name, and Arm has none, so the numbers count. */
static void identify_cpu(Host *host, hwloc_topology_t topology) {
    static const NamedText numbers[] = {{"CPUFamilyNumber", "family"},
                                        {"CPUModelNumber", "model"},
                                        {"CPUImplementer", "implementer"},
                                        {"CPUPart", "part"}};
    const char *model = cpu_info(topology, "CPUModel");
    Text name = {0};
    text_add_one_line(&name, model ? model : "unnamed CPU");
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const char *value = cpu_info(topology, numbers[i].name);
        if (value)
            text_printf(&name, "%s%s %s", any ? ", " : " (", numbers[i].value, value);
        any = any || value;
    }
    text_add(&name, any ? ")" : "");
    host->machine.cpu = text_finish(&name, &host->arena);
}

static void count_cpus(Host *host, hwloc_topology_t topology) {
    hwloc_bitmap_t usable = hwloc_bitmap_alloc();
    if (hwloc_get_cpubind(topology, usable, HWLOC_CPUBIND_THREAD) != 0)
        hwloc_bitmap_fill(usable);
    hwloc_bitmap_and(usable, usable, hwloc_topology_get_allowed_cpuset(topology));
    for (int id = hwloc_bitmap_first(usable); id >= 0; id = hwloc_bitmap_next(usable, id))
        list_push(&host->arena, &host->cpu_ids, (unsigned)id);
    int cpus = (int)host->cpu_ids.count, cores = 0;
    for (hwloc_obj_t core = NULL;
         (core = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_CORE, core));)
        cores += hwloc_bitmap_intersects(core->cpuset, usable);
    host->quota = cgroup_cpu_quota("");
    host->machine.cpus = (int)fmax(1, fmin(cpus, host->quota));
    host->machine.cores = (int)fmin(cores ? cores : cpus, host->machine.cpus);
    host->sockets = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PACKAGE);

    char list[512];
    hwloc_bitmap_list_snprintf(list, sizeof list, usable);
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
    if (uname(&system) == 0)
        host_add_fact(
            host, "kernel",
            arena_printf(arena, "%s %s %s", system.sysname, system.release, system.machine));
}

/* The kernels' build leaves its compilers and flags as "name: value" lines. */
static void add_toolchain_facts(Host *host) {
    Text text = {0};
    Error ignored;
    file_read(path_join(&host->arena, path_of_installation(&host->arena), "kernels/toolchain.txt"),
              SMALL_FILE, &text, &ignored);
    char *rest = text_finish(&text, &host->arena);
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *name = strsep(&line, ":");
        if (line)
            host_add_fact(host, arena_printf(&host->arena, "built-in kernels' %s", name),
                          line + strspn(line, " "));
    }
}

bool host_probe(Host *host, Error *error) {
    *host = (Host){0};
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return error_errno(error, "hwloc cannot start");
    bool ok = hwloc_topology_load(topology) == 0 ||
              error_errno(error, "hwloc cannot read this machine's topology");
    if (ok) {
        identify_cpu(host, topology);
        count_cpus(host, topology);
    }
    hwloc_topology_destroy(topology);
    if (!ok)
        return false;
    add_system_facts(host);
    gpu_open(&host->gpu);
    if (host->gpu.device) {
        host->machine.gpu = arena_string(&host->arena, host->gpu.name);
        host_add_fact(host, "GPU driver", host->gpu.driver);
    }
    add_toolchain_facts(host);
    host->machine.class_hash = hash_string(hash_string(0, host->machine.cpu), host->machine.gpu);
    return true;
}

void host_release(Host *host) {
    gpu_close(&host->gpu);
    arena_release(&host->arena);
    *host = (Host){0};
}
