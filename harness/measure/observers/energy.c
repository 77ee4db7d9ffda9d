/* The `energy` observer: reads the counters of the cards and of the CPU's sockets. */
#include "base/clock.h"
#include "measure/observers/rapl.h"
#include "measure/observers/tracer.h"

#include <math.h>
#include <string.h>

/* The card's counter moves ten times a second, so a shorter sample would read mostly noise. */
static const double SHORTEST_SAMPLE_S = 1;
/* RAPL's counters wrap within minutes, so a long sample has them read as it runs. */
static const double RAPL_PERIOD_S = 30;

typedef struct {
    const Gpu *card;
    double joules_before;
    bool counts;
} CardMeter;

typedef struct {
    LIST(CardMeter) cards;
    RaplCounters sockets; /* as they were last read */
    double sockets_read_s;
    double cpu_joules; /* up to that reading */
    const char *cpu_gap;
} Meters;

static void add_card(const Observation *observation, Meters *meters, const Gpu *card, bool counts) {
    LIST_EACH (known, meters->cards)
        if (known->card->device == card->device)
            return;
    list_push(observation->arena, &meters->cards, (CardMeter){card, gpu_joules(card), counts});
}

/* Every card that CUDA_VISIBLE_DEVICES lists counts. Without a list the program can see all of a
 * shared server's cards, so besides its first, only a free one counts, once a process is on it. */
static void add_cards(const Observation *observation, Meters *meters) {
    if (!observation->gpu->device)
        return;
    add_card(observation, meters, observation->gpu, true);
    char *listed =
        arena_string(observation->arena, tracer_variable(observation, "CUDA_VISIBLE_DEVICES"));
    const char *order = tracer_variable(observation, "CUDA_DEVICE_ORDER");
    bool has_list = *listed;
    for (int index = 0; listed; index++) {
        GpuChoice choice =
            has_list ? (GpuChoice){strsep(&listed, ","), order}
                     : (GpuChoice){arena_printf(observation->arena, "%d", index), "PCI_BUS_ID"};
        const Gpu *card = host_card(observation->host, choice);
        if (!card->device)
            break;
        if (has_list || !gpu_has_processes(card))
            add_card(observation, meters, card, has_list);
    }
}

static double gpu_joules_used(const Meters *meters) {
    double joules = 0;
    LIST_EACH (meter, meters->cards)
        if (meter->counts)
            joules += gpu_joules(meter->card) - meter->joules_before;
    return joules;
}

static const char *start_meters(Observation *observation) {
    Meters *meters = observation->state = arena_new(observation->arena, Meters);
    add_cards(observation, meters);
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
    LIST_EACH (meter, meters->cards)
        meter->counts = meter->counts || gpu_has_processes(meter->card);
    if (clock_seconds(CLOCK_MONOTONIC) - meters->sockets_read_s >= RAPL_PERIOD_S)
        add_cpu_joules(observation, meters);
}

static const char *collect(Observation *observation) {
    Meters *meters = observation->state;
    if (!(observation->entry->sample.values[METRIC_WALL] >= SHORTEST_SAMPLE_S))
        return "a sample of less than a second is too short for the energy counters";
    add_cpu_joules(observation, meters);
    double cpu = meters->cpu_joules, gpu = gpu_joules_used(meters);
    observation_set(observation, OBSERVED_GPU_ENERGY, gpu > 0 ? gpu : NAN);
    observation_set(observation, OBSERVED_CPU_ENERGY, cpu > 0 ? cpu : NAN);
    Text gap = {0};
    if (!(gpu > 0))
        text_add(&gap, "no gpu_j: NVML shows no card, or one without an energy counter that moves");
    if (!(cpu > 0))
        text_printf(&gap, "%sno cpu_j: %s", gap.length ? "; " : "",
                    meters->cpu_gap ? meters->cpu_gap : "RAPL's counters stand still");
    return gap.length ? text_finish(&gap, observation->arena) : NULL;
}

const ObserverHooks energy_hooks = {start_meters, keep_up, collect};
