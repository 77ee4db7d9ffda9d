/* Joins a sweep's cases with the record, choosing which stored version of each a report shows. */
#ifndef RESULTS_JOIN_H
#define RESULTS_JOIN_H

#include "results/current.h"
#include "results/dataset.h"

typedef struct {
    /* There is one, or one for each machine when they are side by side. Only one knows a case. */
    LIST(const Record *) records;
    const PresentPrograms *present; /* may be NULL */
    bool current_only;              /* a case is pending rather than shown in an old version */
} JoinInput;

/* The dataset borrows from the sweep and the records, and changes neither. */
void dataset_join(Dataset *dataset, const Sweep *sweep, const JoinInput *input);

#endif
