#include "measure/machine/own_cpus.h"

#include "measure/machine/topology.h"

#include <string.h>
#include <sys/utsname.h>

static const char CPUS[] = ": CPUs ", CORES[] = ", cores ", STEP[] = ", Slurm step ";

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
