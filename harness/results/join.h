/* Joins a sweep's cases with the record, choosing which stored version of each a report shows. */
#ifndef RESULTS_JOIN_H
#define RESULTS_JOIN_H

#include "record/record.h"
#include "results/dataset.h"

/* The programs as they are now, by case position. Without them the record alone decides. */
typedef struct {
    const CaseKey *keys;
    const bool *runnable;
} PresentPrograms;

/* The dataset borrows from the sweep and the record, and changes neither. */
void dataset_join(Dataset *dataset, const Sweep *sweep, const Record *record,
                  const PresentPrograms *present);

#endif
