/* What `tune` means for the results: which of its samples give a case its figures, and how much of
 * the space it has left alone. */
#ifndef RESULTS_TUNED_H
#define RESULTS_TUNED_H

#include "cases/space.h"
#include "record/record.h"
#include "results/dataset.h"

/* The reason of a trial that was ended for being slow begins with this. */
#define CUT_SHORT "cut short"

/* The latest batch of samples that `tune` took afresh, of a winner or a baseline. */
typedef struct {
    size_t count;               /* without those that were discarded */
    const Sample *first, *last; /* among the version's extras, or NULL */
} FreshBatch;

FreshBatch version_fresh_batch(const CaseVersion *version);

/* Divides the version's samples between the result's two lists. A fresh batch counts alone, unless
 * `run` has measured the case since. A case with neither has its figures from the search, and a
 * flag that says so. */
void result_choose_samples(CaseResult *result, const CaseVersion *version, Arena *arena);

/* Adds the cases that a call of `tune` has bound and all that were measured before, if the config
 * asks for them. A call on a part of the space must not hide a better tuning outside it. */
void space_add_tuned_cases(Space *space, const Record *record, const Run *run);
/* Says how many of the config's cases the sweep does not list. Gives NULL if there are none. */
const char *untried_notice(Space *space, Arena *arena);

#endif
