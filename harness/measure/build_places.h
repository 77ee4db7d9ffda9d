/* Which builds may run side by side. Two that write to one place would mix their programs, so a
 * build must be known to keep to itself: it is a compiler's own command, or the traces of its
 * variant's first builds show it. Every later trace is checked too. */
#pragma once

#include "measure/watch.h"

/* It begins zeroed. */
typedef struct {
    HashIndex habits;  /* by variant */
    HashIndex writers; /* from a path outside the builds' folders to the build that used it */
    Arena arena;
} BuildPlaces;

typedef enum {
    BUILD_SHARES,  /* it may write where another does */
    BUILD_UNTRIED, /* it must run alone until its traces tell */
    BUILD_PRIVATE,
} BuildHabit;

/* Without `is_traced`, nothing will be learnt of the build. */
BuildHabit build_habit(BuildPlaces *places, const Variant *variant, const Recipe *recipe,
                       bool is_traced);
/* Learns from a build that has ended. Returns false if it used a place that others may use. */
bool build_places_learn(BuildPlaces *places, Tracing *tracing, bool succeeded);
void build_places_release(BuildPlaces *places);
