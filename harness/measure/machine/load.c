#include "measure/machine/load.h"

#include "base/clock.h"
#include "base/files.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static const double WINDOW_S = 0.25;

/* Time stolen by a hypervisor counts as busy: it is load that we cannot see otherwise. */
static double busy_ticks(char *columns) {
    enum { IDLE = 3, IO_WAIT = 4, COLUMNS = 8 };
    double busy = 0;
    for (int column = 0; column < COLUMNS; column++) {
        double ticks = strtod(columns, &columns);
        busy += column == IDLE || column == IO_WAIT ? 0 : ticks;
    }
    return busy;
}

static double busy_seconds(const Host *host) {
    Arena arena SCOPED(arena_release) = {0};
    char *rest = file_text(&arena, "/proc/stat");
    double ticks = rest ? 0 : NAN;
    size_t next = 0;
    for (char *line; (line = strsep(&rest, "\n")) && string_starts_with(line, "cpu");) {
        if (!isdigit((unsigned char)line[3]))
            continue;
        unsigned long id = strtoul(line + 3, &line, 10);
        while (next < host->cpu_ids.count && host->cpu_ids.items[next] < id)
            next++;
        if (next < host->cpu_ids.count && host->cpu_ids.items[next] == id)
            ticks += busy_ticks(line);
    }
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

static LoadMark mark(const LoadMeter *meter) {
    double ours = meter->launcher->children_cpu_s + clock_seconds(CLOCK_PROCESS_CPUTIME_ID) +
                  clock_seconds(meter->launcher_clock) + cuda_driver_cpu_s(&meter->host->cuda);
    return (LoadMark){clock_seconds(CLOCK_MONOTONIC), busy_seconds(meter->host) - ours};
}

void load_begin(LoadMeter *meter, const Host *host, const Launcher *launcher) {
    *meter =
        (LoadMeter){.host = host, .launcher = launcher, .launcher_clock = CLOCK_PROCESS_CPUTIME_ID};
    clock_getcpuclockid(launcher->pid, &meter->launcher_clock);
    meter->window_start = mark(meter);
}

double load_update(LoadMeter *meter) {
    if (clock_seconds(CLOCK_MONOTONIC) - meter->window_start.at_s >= WINDOW_S) {
        LoadMark now = mark(meter);
        meter->foreign_cpus = fmax(0, (now.foreign_s - meter->window_start.foreign_s) /
                                          (now.at_s - meter->window_start.at_s));
        meter->window_start = now;
    }
    return meter->foreign_cpus;
}

/* Either the two do not fit side by side, or so much of the machine is busy that clocks, caches
 * and memory bandwidth are shared. The margins are above what tick rounding gives when idle. */
bool load_disturbs(const Host *host, double foreign_cpus, double threads) {
    double cpus = (double)host->cpu_ids.count, spare = fmax(0, cpus - threads);
    return foreign_cpus > spare + fmax(0.25, 0.02 * cpus) || foreign_cpus > fmax(0.5, 0.25 * cpus);
}
