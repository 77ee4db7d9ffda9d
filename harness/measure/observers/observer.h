/* An observer watches a sample's process from outside. Each has a file in this folder and a row in
 * table.c. For every process that is a sample:
 *
 * 1. `applies` decides whether the observer takes part, from the case and the sample's role.
 * 2. `before` runs once the working folder is ready. It may add variables to the environment.
 * 3. The process runs to its end, with a call of `during` every 0.2 s, and its output is read into
 *    the sample.
 * 4. `after` runs while the working folder still stands. It may read files back, fill in metrics
 *    and raise flags.
 *
 * Only `during` runs while the process is timed, so it has to be quick. No hook can fail: what was
 * not seen stays NAN. */
#ifndef MEASURE_OBSERVERS_OBSERVER_H
#define MEASURE_OBSERVERS_OBSERVER_H

#include "measure/machine/load.h"
#include "measure/survey.h"
#include "record/format.h"

typedef struct {
    const Sweep *sweep;
    const Case *sweep_case;
    SampleRole role;
    Host *host;
    const Gpu *gpu; /* the card that the case uses */
    const Survey *survey;
    LoadMeter *load;
    const char *scratch; /* a private folder, apart from the process's working folder */
    Arena *arena;        /* lives as long as the entry */
    Step *step;          /* what is started; additions to it are not part of the case's key */
    SampleEntry *entry;  /* filled in by the time that `after` runs */
} Observation;

/* Every hook is optional. Without `applies`, the observer watches every sample. */
typedef struct {
    bool (*applies)(const Observation *observation);
    /* What this returns, in the observation's arena, is handed to `after`. */
    void *(*before)(const Observation *observation);
    void (*during)(const Observation *observation, void *state);
    void (*after)(const Observation *observation, void *state);
} Observer;

#endif
