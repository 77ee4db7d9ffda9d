/* The `energy` observer: reads the counters of the card and of the CPU's sockets. */
#include "base/clock.h"
#include "measure/observers/observer.h"
#include "measure/observers/rapl.h"

#include <math.h>

/* The card's counter moves ten times a second, so a shorter sample would read mostly noise. */
static const double SHORTEST_SAMPLE_S = 1;
/* RAPL's counters wrap within minutes, so a long sample has them read as it runs. */
static const double RAPL_PERIOD_S = 30;

typedef struct {
    double gpu_joules_before;
    RaplCounters sockets; /* as they were last read */
    double sockets_read_s;
    double cpu_joules; /* up to that reading */
    const char *cpu_gap;
} Meters;

static const char *start_meters(Observation *observation) {
    Meters *meters = observation->state = arena_new(observation->arena, Meters);
    meters->gpu_joules_before = gpu_joules(observation->gpu);
    meters->sockets = rapl_read(observation->arena, POWERCAP_FOLDER);
    meters->sockets_read_s = clock_seconds(CLOCK_MONOTONIC);
    return NULL;
}

static void add_cpu_joules(const Observation *observation, Meters *meters) {
    if (meters->cpu_gap)
        return;
    RaplCounters sockets = rapl_read(observation->arena, POWERCAP_FOLDER);
    double now_s = clock_seconds(CLOCK_MONOTONIC);
    meters->cpu_joules +=
        rapl_joules(&meters->sockets, &sockets, now_s - meters->sockets_read_s, &meters->cpu_gap);
    meters->sockets = sockets;
    meters->sockets_read_s = now_s;
}

static void keep_up(Observation *observation) {
    Meters *meters = observation->state;
    if (clock_seconds(CLOCK_MONOTONIC) - meters->sockets_read_s >= RAPL_PERIOD_S)
        add_cpu_joules(observation, meters);
}

static const char *collect(Observation *observation) {
    Meters *meters = observation->state;
    if (!(observation->entry->sample.values[METRIC_WALL] >= SHORTEST_SAMPLE_S))
        return "a sample of less than a second is too short for the energy counters";
    add_cpu_joules(observation, meters);
    double cpu = meters->cpu_joules, gpu = gpu_joules(observation->gpu) - meters->gpu_joules_before;
    observation_set(observation, OBSERVED_GPU_ENERGY, gpu > 0 ? gpu : NAN);
    observation_set(observation, OBSERVED_CPU_ENERGY, cpu > 0 ? cpu : NAN);
    Text gap = {0};
    if (!(gpu > 0))
        text_add(&gap, "no gpu_j: NVML shows no card with an energy counter that moves");
    if (!(cpu > 0))
        text_printf(&gap, "%sno cpu_j: %s", gap.length ? "; " : "",
                    meters->cpu_gap ? meters->cpu_gap : "RAPL's counters stand still");
    return gap.length ? text_finish(&gap, observation->arena) : NULL;
}

const ObserverHooks energy_hooks = {start_meters, keep_up, collect};
