/* What the observers that a config turns on have in common. */
#ifndef MEASURE_OBSERVERS_WATCH_H
#define MEASURE_OBSERVERS_WATCH_H

#include "measure/observers/observer.h"
#include "model/observed.h"

bool watch_is_due(const Observation *observation, ObserverKind kind);
/* Notes in the sample that the observer took part, and returns where its remarks go. */
Observed *watch_note(const Observation *observation, ObserverKind kind) NEVER_NULL;
void watch_set(const Observation *observation, ObservedId id, double value);

#endif
