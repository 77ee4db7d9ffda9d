/* The whole of `sweepbench try` but its printing. It runs each variant's smallest case, the
 * baseline first, and stores nothing. */
#pragma once

#include "job/job.h"
#include "measure/sampler.h"
#include "output/verify.h"

typedef struct {
    Text trace; /* the commands, and the lines that matched */
    Attempt timed;
    Attempt observed; /* it has a case only if some observer needed a process of its own */
    Verified verified;
    Text why_wrong;
} TriedVariant;

/* `tried` lasts only for the call. */
typedef void ShowTried(void *context, const Sweep *sweep, const TriedVariant *tried);

/* A variant that fails is shown like any other, and is no error. */
bool try_sweep(JobRequest request, ShowTried *show, void *context, Error *error);
