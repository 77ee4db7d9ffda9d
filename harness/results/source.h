/* Opens what the reading commands call a SOURCE, which is a config or a results folder. */
#pragma once

#include "results/current.h"
#include "results/dataset.h"
#include "results/location.h"

/* Fills `present`, from the sweep's arena, by asking this machine what `run` would ask it. */
typedef bool FindPrograms(Sweep *sweep, Record *record, PresentPrograms *present, Error *error);

/* A site is one record together with the cases that a report asks of it. A plain report has one.
 * With machines side by side, each class of machine in each results folder is a site. */
typedef struct {
    Sweep sweep;
    Record record;
    bool has_config;         /* the sweep is from a config, and not from the record's newest run */
    PresentPrograms present; /* only if it has */
    const char *untried;     /* a notice of the cases that are not listed, or NULL */
} Site;

typedef struct {
    /* Its path may also name a results folder, which is shown by the config of its newest run. */
    Location location;
    /* These are shown side by side if there are any, in place of the location's path. Each is a
     * path, or NULL for the default config. It may have a name for its machine. */
    NamedTexts side_by_side;
    bool stored_too;             /* the cases that the config no longer asks for are shown too */
    bool current_only;           /* stale cases are left out rather than flagged */
    FindPrograms *find_programs; /* needed if any path is a config */
} SourceRequest;

typedef struct {
    Dataset dataset;
    const char *results_folder; /* where samples.csv goes; NULL if there are several folders */
    const char *reports_folder; /* DIR/reports/NAME, which may not exist yet */
    Strings notices; /* the config's warnings, and what the records have that is not shown */
    LIST(Site *) sites;
    Arena arena;
} Source;

/* Having no results at all is a usage error. Whether or not this succeeds, the notices are worth
 * printing and the source must be released. */
bool source_open(Source *source, const SourceRequest *request, Error *error);
void source_release(Source *source);
