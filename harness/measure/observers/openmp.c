/* The `openmp` observer: preloads tracers/openmp, and adds up what it saw in each process. */
#include "measure/observers/tracer.h"

static OpenmpFile sum_of(const TracerFiles *files) {
    OpenmpFile sum = {0};
    LIST_EACH (header, *files) {
        const OpenmpFile *file = (const OpenmpFile *)*header;
        sum.regions += file->regions;
        sum.team_ns += file->team_ns;
        sum.busy_ns += file->busy_ns;
        sum.imbalance_ns += file->imbalance_ns;
        sum.single_ns += file->single_ns;
        sum.lock_ns += file->lock_ns;
        sum.mean_busy_ns += file->mean_busy_ns;
        sum.most_busy_ns += file->most_busy_ns;
        sum.threads_unseen |= file->threads_unseen;
        sum.dismissed |= file->dismissed;
    }
    return sum;
}

static const char *collect(Observation *observation) {
    static const char NO_REGION[] =
        "no parallel region was seen: the program has none, is linked statically, or runs where "
        "LD_PRELOAD does not reach";
    TracerFiles files = tracer_take_files(observation, sizeof(OpenmpFile));
    const char *gap =
        tracer_files_gap(&files, NO_REGION, "a process ended in the middle of a parallel region");
    OpenmpFile sum = sum_of(&files);
    if (sum.dismissed)
        return "it pauses its runtime with omp_pause_hard, which reports no regions after that";
    if (gap || !sum.regions)
        return gap ? gap : NO_REGION;
    observation_set(observation, OBSERVED_REGIONS, (double)sum.regions);
    observation_set(observation, OBSERVED_PARALLEL,
                    tracer_files_time(&files, offsetof(OpenmpFile, parallel)));
    if (sum.threads_unseen || !sum.most_busy_ns)
        return "its load balance is unknown, since some threads could not be followed, such as "
               "those of nested teams";
    observation_set(observation, OBSERVED_LOAD_BALANCE,
                    (double)sum.mean_busy_ns / (double)sum.most_busy_ns);
    observation_set(observation, OBSERVED_IN_TEAMS, (double)sum.team_ns / 1e9);
    observation_set(observation, OBSERVED_BUSY, (double)sum.busy_ns / 1e9);
    observation_set(observation, OBSERVED_IMBALANCE, (double)sum.imbalance_ns / 1e9);
    observation_set(observation, OBSERVED_SINGLE, (double)sum.single_ns / 1e9);
    observation_set(observation, OBSERVED_LOCKED_OUT, (double)sum.lock_ns / 1e9);
    return NULL;
}

const ObserverHooks openmp_hooks = {.before = tracer_preload, .after = collect};
