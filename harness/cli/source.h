/* Opens what the reading commands call a SOURCE: a config, or a results folder. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "cli/command.h"
#include "results/dataset.h"

typedef struct {
    Dataset dataset;
    const char *results_folder; /* where samples.csv goes; it may be read-only */
    const char *reports_folder; /* DIR/reports/NAME, perhaps not made yet */
    struct SourceParts *parts;
} Source;

/* `path` NULL means sweep.json. Having no results at all is a usage error. Prints the config's
 * warnings and the record's notices. Release the source whether or not this succeeds. */
bool source_open(Source *source, const char *path, const Options *options, Error *error);
/* The results that a run has just added to, without the notices that it has printed already. */
bool source_open_results(Source *source, const char *folder, const Options *options, Error *error);
void source_release(Source *source);

/* Writes the whole report, prints the speedup table on stdout and says where the files are.
 * Returns 0 or an error's exit status; bad cases do not change it. Defined in report.c. */
int source_report(const Source *source, const Options *options);

#endif
