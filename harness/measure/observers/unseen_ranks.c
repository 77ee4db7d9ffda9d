/* For ranks that are on other nodes, or that Slurm's daemon starts. What the launcher counts is
 * then the use that srun or mpirun itself makes of the machine, which would pass for the program's.
 */
#include "measure/observers/observer.h"

#include <math.h>

static bool has_unseen_ranks(const Observation *observation) {
    return observation->survey->elsewhere;
}

static void forget_usage(const Observation *observation, void *state) {
    (void)state;
    const Metrics *metrics = &observation->sweep->metrics;
    for (MetricId id = 0; id < metrics->count; id++)
        if (metrics->items[id].source == SOURCE_LAUNCHER && id != METRIC_WALL && id != METRIC_E2E)
            observation->entry->sample.values[id] = NAN;
    /* Otherwise the next sample would take these ranks for other people's work. */
    load_begin(observation->load, observation->host, observation->load->launcher);
}

const Observer unseen_ranks_observer = {.applies = has_unseen_ranks, .after = forget_usage};
