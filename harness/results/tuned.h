/* What `tune` leaves among a case's samples. case_result.c reads them. */
#pragma once

#include "record/record.h"

/* The reason of a trial that was ended for being slow begins with this. */
#define CUT_SHORT "cut short"

/* The latest batch of samples that `tune` took afresh, of a winner or a baseline. */
typedef struct {
    size_t count;               /* without those that were discarded */
    const Sample *first, *last; /* among the version's extras, or NULL */
} FreshBatch;

FreshBatch version_fresh_batch(const CaseVersion *version);
