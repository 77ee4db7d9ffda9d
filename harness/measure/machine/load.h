/* Measures how much of the usable CPUs other people's work takes: the time that those CPUs were
 * busy, less the CPU time of the harness, the launcher and its children. */
#pragma once

#include "measure/launch.h"
#include "measure/machine/host.h"

typedef struct {
    double at_s;
    double foreign_s; /* a running total of CPU time that was not ours; NAN if unknown */
} LoadMark;

typedef struct {
    const Host *host;
    const Launcher *launcher;
    clockid_t launcher_clock;
    LoadMark window_start;
    double foreign_cpus; /* over the last window that closed */
} LoadMeter;

void load_begin(LoadMeter *meter, const Host *host, const Launcher *launcher);
/* Returns the number of CPUs that others kept busy lately, on average. The kernel counts in ticks
 * of 10 ms, so short samples share a window of a quarter second; a longer one has a window to
 * itself. */
double load_update(LoadMeter *meter);
/* Whether that much load can disturb a process that wants `threads` CPUs. */
bool load_disturbs(const Host *host, double foreign_cpus, double threads);
