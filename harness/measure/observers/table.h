/* The table of observers, and the calls that the sampler makes around a process. */
#ifndef MEASURE_OBSERVERS_TABLE_H
#define MEASURE_OBSERVERS_TABLE_H

#include "measure/observers/observer.h"

typedef struct {
    const Observer *observer;
    void *state;
} ActiveObserver;

typedef LIST(ActiveObserver) ActiveObservers;

/* Runs the `before` hooks in the table's order, and returns the observers that take part. */
ActiveObservers observers_before(const Observation *observation);
void observers_during(const Observation *observation, const ActiveObservers *active);
/* Runs the `after` hooks in reverse, so that the table's last row is nearest to the process. */
void observers_after(const Observation *observation, const ActiveObservers *active);

#endif
