/* Flags a sample that had to share its CPUs or its card, or whose card was throttled. */
#include "cases/resources.h"
#include "measure/observers/observer.h"

#include <math.h>

/* A card that touches its power limit for a moment has not slowed a long sample to speak of. */
static const double HARMLESS_THROTTLED_SHARE = 0.01;

static const char *read_card(Observation *observation) {
    if (observation->sweep_case->variant->gpu) {
        GpuState *state = observation->state = arena_new(observation->arena, GpuState);
        *state = gpu_state(observation->gpu);
    }
    return NULL;
}

static void flag_card(Sample *sample, GpuState before, GpuState after) {
    double throttled_s = ((double)after.throttled_ns - (double)before.throttled_ns) / 1e9;
    if (before.throttled || after.throttled ||
        throttled_s > HARMLESS_THROTTLED_SHARE * sample->values[METRIC_WALL])
        sample->flags |= 1u << FLAG_GPU_THROTTLED;
    if (before.shared || after.shared)
        sample->flags |= 1u << FLAG_GPU_SHARED;
}

static void flag_cpus(const Observation *observation, Sample *sample) {
    double wanted = fmax(case_resources(observation->sweep, observation->sweep_case).cpus,
                         sample->values[METRIC_THREADS]);
    if (wanted > observation->host->machine.cpus)
        sample->flags |= 1u << FLAG_OVERSUBSCRIBED;
    if (load_disturbs(observation->host, load_update(observation->load), wanted))
        sample->flags |= 1u << FLAG_OTHER_LOAD;
}

/* With ranks on other nodes, or started by Slurm's daemon, the launcher counts only the use that
 * srun or mpirun itself makes of the machine, which would pass for the program's. */
static void forget_usage(const Observation *observation, Sample *sample) {
    for (MetricId id = 0; id < BUILTIN_METRICS; id++)
        if (builtin_metrics[id].source == SOURCE_LAUNCHER && id != METRIC_WALL && id != METRIC_E2E)
            sample->values[id] = NAN;
    /* Otherwise the next sample would take these ranks for other people's work. */
    load_begin(observation->load, observation->host, observation->load->launcher);
}

static const char *flag_contention(Observation *observation) {
    Sample *sample = &observation->entry->sample;
    if (observation->state)
        flag_card(sample, *(const GpuState *)observation->state, gpu_state(observation->gpu));
    if (observation->survey->elsewhere)
        forget_usage(observation, sample);
    else
        flag_cpus(observation, sample);
    return NULL;
}

const ObserverHooks contention_hooks = {.before = read_card, .after = flag_contention};
