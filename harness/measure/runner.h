/* The runner holds all that is needed to start a sweep's processes on this machine. */
#pragma once

#include "measure/builders.h"
#include "measure/likeness.h"
#include "measure/machine/load.h"
#include "measure/watch.h"
#include "measure/working_tree.h"

typedef struct Runner {
    Host host;
    Launcher launcher;
    CaseContext context;
    LoadMeter load;
    Likeness likeness;
    InputWatch watch;
    Builders builders;
    HashIndex surveys;
    HashIndex muted;       /* the variants whose stdout is discarded by now */
    WorkingTree tree;      /* of the sweep's repository */
    const char *tree_copy; /* what it held when the run began, or NULL */
    /* It is a Slurm task that asked for no GPU, so any card here is someone else's. */
    bool has_no_gpu;
    Arena arena;
} Runner;

/* Inspects the machine, and starts no process. Release the runner whether or not this succeeds. */
bool runner_open(Runner *runner, Error *error);
bool runner_start_launcher(Runner *runner, Error *error);
/* Asks the variants of an expanded sweep for their versions. Builds are kept in `builds_dir`; with
 * NULL they go when the runner does. */
bool runner_take_sweep(Runner *runner, const Sweep *sweep, const char *builds_dir, Error *error);
/* Gives the revision "." its part of the key, if the sweep has it. `results_folder` and the reports
 * beside it are no part of the tree. With `keeps_copy`, later edits do not reach the run's builds.
 */
bool runner_take_working_tree(Runner *runner, const char *results_folder, bool keeps_copy,
                              Error *error);
/* Fails if the first or the last revision lacks a submodule. */
bool runner_check_revisions(Runner *runner, Error *error);
/* Adds the commit of the config's folder, and the sweep's GPUs, to the machine's facts. */
bool runner_add_provenance(Runner *runner, Error *error);
void runner_release(Runner *runner);

/* Finds what keeps the whole variant from running on this machine: its program is missing, or its
 * `check` fails. `*obstacle` is NULL if nothing does. */
bool runner_find_obstacle(Runner *runner, const Variant *variant, const char **obstacle,
                          Error *error);
/* Whether other people's work, as last seen, would disturb a sample of the case. */
bool runner_is_busy(Runner *runner, const Case *sweep_case);
