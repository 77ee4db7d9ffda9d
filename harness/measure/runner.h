/* All that is needed to start a sweep's processes on this machine. */
#ifndef MEASURE_RUNNER_H
#define MEASURE_RUNNER_H

#include "measure/launch.h"
#include "measure/load.h"

typedef struct {
    Host host;
    Launcher launcher;
    CaseContext context;
    LoadMeter load;
    HashIndex failed_builds;
    Arena arena;
} Rig;

/* Probes the machine, and starts no process. Release the rig whether or not this succeeds. */
bool rig_open(Rig *rig, Error *error);
bool rig_start_launcher(Rig *rig, Error *error);
/* Asks the variants of an expanded sweep for their versions. Builds are kept in `builds_dir`; with
 * NULL they go when the rig does. */
bool rig_take_sweep(Rig *rig, const Sweep *sweep, const char *builds_dir, Error *error);
/* Adds the versions of the sweep's compilers, and the commit of the config's folder, to the
 * machine's facts. */
bool rig_add_provenance(Rig *rig, Error *error);
void rig_release(Rig *rig);

typedef struct {
    bool ok;
    const char *out;    /* its stdout */
    const char *reason; /* if not ok */
} Probe;

/* Runs a short command, such as a variant's `version` or `check`, in the variant's setting. */
bool rig_probe(Rig *rig, const Variant *variant, const Strings *command, Probe *probe,
               Error *error);

#endif
