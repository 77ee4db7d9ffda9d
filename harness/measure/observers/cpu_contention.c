/* Flags a sample whose threads had to share CPUs, with one another or with other people's work. */
#include "cases/resources.h"
#include "measure/observers/observer.h"

#include <math.h>

static void flag_contention(const Observation *observation, void *state) {
    (void)state;
    Sample *sample = &observation->entry->sample;
    double wanted = fmax(case_resources(observation->sweep, observation->sweep_case).cpus,
                         sample->values[METRIC_THREADS]);
    if (wanted > observation->host->machine.cpus)
        sample->flags |= 1u << FLAG_OVERSUBSCRIBED;
    if (load_disturbs(observation->host, load_update(observation->load), wanted))
        sample->flags |= 1u << FLAG_OTHER_LOAD;
}

/* Ranks that the launcher cannot see would pass for other people's work, and may be on any node. */
static bool runs_here(const Observation *observation) {
    return !observation->survey->elsewhere;
}

const Observer cpu_contention_observer = {.applies = runs_here, .after = flag_contention};
