/* Opens what the reading commands call a SOURCE, which is a config or a results folder. */
#ifndef RESULTS_SOURCE_H
#define RESULTS_SOURCE_H

#include "record/record.h"
#include "results/dataset.h"
#include "results/location.h"

typedef struct {
    /* Its path may also name a results folder, which is shown by the config of its newest run. */
    Location location;
} SourceRequest;

/* The dataset points into the other members, so an open source must not be moved. */
typedef struct {
    Dataset dataset;
    const char *results_folder; /* where samples.csv goes; it may be read-only */
    const char *reports_folder; /* DIR/reports/NAME, which may not exist yet */
    Strings notices;            /* the config's warnings, and the lines that could not be read */
    Sweep sweep;
    Record record;
} Source;

/* Having no results at all is a usage error. Whether or not this succeeds, the notices
 * are worth printing and the source must be released. */
bool source_open(Source *source, const SourceRequest *request, Error *error);
void source_release(Source *source);

#endif
