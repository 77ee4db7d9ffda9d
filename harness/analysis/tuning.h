/* How much a variant's tuning matters on one problem. */
#ifndef ANALYSIS_TUNING_H
#define ANALYSIS_TUNING_H

#include "analysis/summary.h"

typedef struct {
    size_t tunings;       /* the number that are ok */
    const Summary *worst; /* NULL if none is */
    SummaryRefs ties;     /* those whose ratio to the best has an interval that includes 1 */
    size_t unjudged;      /* others that have too few samples for an interval */
} Tuning;

Tuning tuning_of(Arena *arena, const VariantSummary *tunings);
uint32_t axes_that_differ(const Sweep *sweep, const Case *a, const Case *b);

#endif
