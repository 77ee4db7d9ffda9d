/* Finds out which CPUs a case's launcher really gives to its ranks, by having it start
 * `sweepbench doctor --cpus` in place of the program. That is done once for each distinct launcher
 * command, outside any timing, and only for launchers that set CPUs. It sees ranks that are on
 * other nodes or are children of Slurm's daemon, and programs that end too soon to be looked at. */
#pragma once

#include "measure/runner.h"

typedef struct {
    Strings lines;  /* one for each rank, in order of host and CPUs; none if nothing was learnt */
    bool confined;  /* some ranks have fewer cores than threads, or bind to the same ones */
    bool overlap;   /* some ranks have CPUs in common */
    bool elsewhere; /* some ranks are not descendants of the launcher, which cannot measure them */
} Survey;

typedef struct {
    const Sweep *sweep;
    const Case *sweep_case;
    Recipe *recipe;
    Arena *arena; /* the recipe's */
    double timeout_s;
} SurveyRequest;

/* If ranks overlap, it takes the binding of their threads out of the recipe. A launcher that fails
 * gives an empty survey. Only an interrupt or a lost launcher is an error. */
bool survey_case(Runner *runner, SurveyRequest request, Survey *survey, Error *error);
