/* How many samples a case wants for its observers. An observer that gives a measure needs as many
 * as are timed, for its interval; any other needs a few. */
#ifndef SCHEDULE_OBSERVER_QUOTA_H
#define SCHEDULE_OBSERVER_QUOTA_H

#include "model/observed.h"

enum { FEW_OBSERVED_SAMPLES = 3 };

/* A case's samples so far, by the observers that took part in them. */
typedef struct {
    int watched[OBSERVER_KINDS];
    unsigned seeing; /* the observers that have given some value */
} ObserverCounts;

void observer_counts_add(ObserverCounts *counts, const Sweep *sweep, const Sample *sample);
/* The further samples that a case wants in a role that serves observers, given the timed samples
 * that it has and wants. */
int observer_samples_lacking(const ObserverCounts *counts, const Sweep *sweep,
                             const Variant *variant, SampleRole role, int timed, int timed_wanted);

#endif
