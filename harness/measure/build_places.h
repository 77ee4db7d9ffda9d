/* Which builds may run side by side. Two that write to one place would mix their programs, so a
 * build must be known to keep to itself: it is a compiler's own command, or the traces of its
 * variant's first builds show it. Every later trace is checked too. */
#pragma once

#include "measure/watch.h"

/* It begins zeroed. */
typedef struct {
    HashIndex habits;  /* by variant */
    HashIndex writers; /* from a path outside the builds' folders to the build that used it */
    HashIndex moments; /* when this run last made a build's folder, or wrote a file outside one */
    size_t now;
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
/* Notes what a build that has ended wrote. If it had company, each file counts as written after it,
 * since another build may have been the last to write it. */
void build_places_note_writes(BuildPlaces *places, const Tracing *tracing, bool had_company);
/* Whether this run has seen the file written since the build in `folder` was made. */
bool build_places_written_since(const BuildPlaces *places, const char *folder, const char *path);
/* From now on the variant's builds run alone. */
void build_places_keep_alone(BuildPlaces *places, const Variant *variant);
void build_places_release(BuildPlaces *places);
