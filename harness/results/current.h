/* Says whether stored samples are of a case as it is now. Every command that reads a config asks
 * here, and compares the same parts of the key that `run` does, as far as this machine has them. */
#pragma once

#include "record/record.h"

/* The programs as they are now, by case position. */
typedef struct {
    CaseKey *keys;
    bool *runnable; /* the case's files are here, so its key means something */
} PresentPrograms;

/* Without `present`, or for a case that cannot run here, any version may be the current one, and
 * the record's newest is taken to be, unless sightings.h knows better. */
bool version_is_current(const PresentPrograms *present, const Case *sweep_case,
                        const CaseVersion *version);
/* Gives a case the stored version that runs its present recipe under another name, as the next run
 * would, but in memory only. Call it before `record_load_samples`. */
void record_follow_renames(Record *record, const Sweep *sweep, const PresentPrograms *present);
