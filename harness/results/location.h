/* Where a sweep's config, results and reports are. */
#pragma once

#include "record/record.h"

#define DEFAULT_CONFIG "sweep.json"

typedef struct {
    const char *path;       /* the config; NULL means DEFAULT_CONFIG */
    const char *dir;        /* the parent of results/ and reports/; NULL means the working folder */
    Strings overrides;      /* the KEY=VALUE of each --set */
    const char *text;       /* if not NULL, the config itself, which `path` then only names */
    bool fills_revisions;   /* as in ConfigOrigin */
    bool is_one_of_several; /* sources, which are compared or shown side by side */
} Location;

/* Release the sweep whether or not this succeeds. */
bool location_load_config(const Location *location, Sweep *sweep, Error *error);
/* The results folder that the path stands for in place of a config, or NULL. */
const char *location_results(Arena *arena, const Location *location);
/* Loads the config that the record was last run with, under the location's overrides. */
bool location_load_stored_config(const Location *location, Record *record, Sweep *sweep,
                                 Error *error);
/* Gives DIR/KIND/NAME in the sweep's arena, where KIND is "results" or "reports". */
const char *location_folder(const Location *location, Sweep *sweep, const char *kind);
/* Fails if the results are beside the config and none are here, so that someone in the wrong folder
 * does not measure everything again. If both places have some, it warns. Among several sources it
 * fails then too, since two configs of one name would hold the same results against themselves. */
bool location_check_folder(const Location *location, Sweep *sweep, Error *error);
/* The folder of the built-in kernels and their catalogues. */
const char *kernels_folder(Arena *arena);
