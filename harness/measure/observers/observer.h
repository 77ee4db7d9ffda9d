/* The hooks by which a sample's process is watched. Each observer of model/observed.h has a file in
 * this folder, and so have the two guards that flag disturbed samples. For every sample:
 *
 * 1. `before` runs once the working folder is ready. It may add variables to the environment.
 * 2. The process runs to its end, with a call of `during` every 0.2 s, and its output is read into
 *    the sample.
 * 3. `after` runs while the working folder still stands. It may read files back, set values, add
 *    rows and raise flags.
 *
 * Only `during` runs while the process is timed, so it has to be quick. No hook can fail: what was
 * not seen stays NAN. */
#pragma once

#include "measure/launch.h"
#include "measure/machine/load.h"
#include "measure/survey.h"
#include "model/observed.h"
#include "record/format.h"

typedef struct Observation Observation;

/* Every hook is optional. An observer's `before` gives the reason why it cannot watch, which spares
 * it the other hooks, and its `after` the reason why some values are missing; or they give NULL. */
typedef struct {
    const char *(*before)(Observation *observation);
    void (*during)(Observation *observation);
    const char *(*after)(Observation *observation);
} ObserverHooks;

struct Observation {
    const Sweep *sweep;
    const Case *sweep_case;
    SampleRole role;
    Host *host;
    const Gpu *gpu; /* the card that the case uses */
    const Survey *survey;
    LoadMeter *load;
    Launcher *launcher;  /* for helpers, once the process has ended */
    const char *scratch; /* a private folder, apart from the process's working folder */
    Arena *arena;        /* lives as long as the entry */
    Step *step;          /* what is started; additions to it are not part of the case's key */
    SampleEntry *entry;  /* filled in by the time that `after` runs */

    /* Each observer has its own copy of the observation, with these. */
    void *state;    /* what its hooks keep between them, in the arena */
    NamedRows rows; /* in any order; those with the same names are added up */
    const ObserverHooks *hooks;
    ObserverKind kind; /* OBSERVER_KINDS for a guard */
    const char *gap;
};

typedef LIST(Observation) Observations;

/* Runs the `before` hooks of the guards, and of the observers that the sample's role has. */
Observations observers_before(Observation shared);
void observers_during(Observations *observations);
/* Runs the `after` hooks in reverse, so that the last observer is nearest to the process. */
void observers_after(Observations *observations);

static inline void observation_set(const Observation *observation, ObservedId id, double value) {
    observation->entry->sample.values[observed_id(observation->sweep, id)] = value;
}
