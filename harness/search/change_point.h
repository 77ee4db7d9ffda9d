/* Chooses which two of a row of revisions to compare next, in the search for one that made things
 * worse. Halving would be lost after one unlucky comparison. This keeps a probability for every
 * place instead, so later comparisons can undo a wrong turn. It has no state of its own. */
#pragma once

#include "base/memory.h"

/* One comparison: how much worse `to` was than the earlier `from`, in logarithms. */
typedef struct {
    size_t from, to;
    double loss;
} Contrast;

typedef LIST(Contrast) Contrasts;

typedef struct {
    double chance; /* that some step is a loss of the threshold or more */
    double noise;  /* how far a comparison usually misses */
    size_t from, to;
} Proposal;

/* There are `count` revisions, which is 2 or more. The threshold is a fraction. */
Proposal change_point_propose(size_t count, const Contrasts *contrasts, double threshold);
