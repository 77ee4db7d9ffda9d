/* The `energy` observer: reads the counters of the card and of the CPU's sockets around a sample.
 */
#include "measure/observers/rapl.h"
#include "measure/observers/watch.h"

#include <math.h>

/* The card's counter moves ten times a second, so a shorter sample would read mostly noise. */
static const double SHORTEST_SAMPLE_S = 1;

typedef struct {
    double gpu_joules;
    RaplCounters sockets;
} Meters;

static bool applies(const Observation *observation) {
    return watch_is_due(observation, OBSERVER_ENERGY);
}

static void *read_meters(const Observation *observation) {
    Meters *meters = arena_new(observation->arena, Meters);
    meters->gpu_joules = gpu_joules(observation->gpu);
    meters->sockets = rapl_read(observation->arena, POWERCAP_FOLDER);
    return meters;
}

/* Returns why some values are missing, or NULL. */
static const char *set_values(const Observation *observation, const Meters *before) {
    const Meters *after = read_meters(observation);
    double seconds = observation->entry->sample.values[METRIC_WALL];
    if (!(seconds >= SHORTEST_SAMPLE_S))
        return "a sample of less than a second is too short for the energy counters";
    const char *cpu_gap;
    double gpu = after->gpu_joules - before->gpu_joules;
    watch_set(observation, OBSERVED_GPU_ENERGY, gpu > 0 ? gpu : NAN);
    watch_set(observation, OBSERVED_CPU_ENERGY,
              rapl_joules(&before->sockets, &after->sockets, seconds, &cpu_gap));
    Text gap = {0};
    if (!(gpu > 0))
        text_add(&gap, "no gpu_j: NVML shows no card with an energy counter that moves");
    if (cpu_gap)
        text_printf(&gap, "%sno cpu_j: %s", gap.length ? "; " : "", cpu_gap);
    return gap.length ? text_finish(&gap, observation->arena) : NULL;
}

static void collect(const Observation *observation, void *before) {
    watch_note(observation, OBSERVER_ENERGY)->gaps[OBSERVER_ENERGY] =
        set_values(observation, before);
}

const Observer energy_observer = {.applies = applies, .before = read_meters, .after = collect};
