/* A site is one record together with the cases that a report asks of it. A plain report has one.
 * With machines side by side, each class of machine in each results folder is a site. */
#ifndef RESULTS_SITE_H
#define RESULTS_SITE_H

#include "results/current.h"
#include "results/location.h"

/* Fills `present`, from the sweep's arena, by asking this machine what `run` would ask it. */
typedef bool FindPrograms(Sweep *sweep, const Record *record, PresentPrograms *present,
                          Error *error);

typedef struct {
    Sweep sweep;
    Record record;
    bool has_config;         /* the sweep is from a config, and not from the record's newest run */
    PresentPrograms present; /* only if it has */
    const char *untried;     /* a notice of the cases that are not listed, or NULL */
} Site;

/* Reads the config and the record's runs. With a `machine` it takes only the runs of that class,
 * and numbers them after `runs_before`. Release the site whether or not this succeeds. */
bool site_read(Site *site, const Location *location, const Machine *machine, int runs_before,
               Error *error);
/* Lists the sweep's cases, and with `stored_too` also those that only the record has. Then finds
 * which stored versions are theirs now. */
bool site_find_cases(Site *site, bool stored_too, FindPrograms *find_programs, Error *error);
void site_release(Site *site);

#endif
