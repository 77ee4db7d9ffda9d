/* Finds the samples of cases that have changed name since the last run. */
#ifndef RESULTS_RENAMED_H
#define RESULTS_RENAMED_H

#include "results/current.h"

/* Gives a case the stored version that runs its present recipe under another name, as the next run
 * would, but in memory only. Call it before `record_load_samples`. */
void record_follow_renames(Record *record, const Sweep *sweep, const PresentPrograms *present);

#endif
