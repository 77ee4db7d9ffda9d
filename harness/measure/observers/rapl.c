#include "measure/observers/rapl.h"

#include "base/files.h"

#include <math.h>

/* No socket draws more, so a counter cannot pass through its whole range faster than this. */
static const double MOST_WATTS = 600;

static double read_joules(Arena *arena, const char *zone, const char *name) {
    const char *microjoules = file_first_line(arena, path_join(arena, zone, name));
    return microjoules ? strtod(microjoules, NULL) / 1e6 : NAN;
}

/* Zones other than packages are parts of one (core, uncore) or reach beyond the CPU (dram, psys).
 * AMD's zones have Intel's name too. */
RaplCounters rapl_read(Arena *arena, const char *powercap_folder) {
    RaplCounters counters = {0};
    Strings zones = folder_glob_folders(arena, powercap_folder, "intel-rapl:*");
    LIST_EACH (zone, zones) {
        const char *name = file_first_line(arena, path_join(arena, *zone, "name"));
        if (name && string_starts_with(name, "package"))
            list_push(arena, &counters,
                      (RaplCounter){read_joules(arena, *zone, "energy_uj"),
                                    read_joules(arena, *zone, "max_energy_range_uj")});
    }
    return counters;
}

double rapl_joules(const RaplCounters *before, const RaplCounters *after, double seconds,
                   const char **gap) {
    double joules = 0;
    *gap =
        before->count && before->count == after->count ? NULL : "this machine has no RAPL counters";
    for (size_t i = 0; !*gap && i < before->count; i++) {
        double gained = after->items[i].joules - before->items[i].joules;
        double range = before->items[i].range;
        if (isnan(gained) || isnan(range))
            *gap = "RAPL's energy_uj cannot be read; since Linux 5.10, only root may by default";
        else if (seconds * MOST_WATTS > range)
            *gap = "RAPL's counter may have wrapped more than once between two readings";
        joules += gained < 0 ? gained + range : gained;
    }
    return *gap ? NAN : joules;
}
