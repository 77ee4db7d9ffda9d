/* How `tune` fared with one variant on one problem, as the samples tell it. */
#pragma once

#include "analysis/summary.h"
#include "analysis/surrogate/search_space.h"

typedef struct {
    const Summary *summary;
    uint32_t order; /* of its first sample */
    double value;   /* of the measure, as the search saw it; NAN if the tuning is out */
} TriedTuning;

typedef struct {
    const VariantSummary *tunings;
    LIST(TriedTuning) tried; /* in their order, without the stale ones if the best is current */
    size_t good, failed, wrong, cut_short, skipped;
} SearchStory;

typedef struct {
    size_t axis;
    double share;
} Influence;

typedef LIST(Influence) Influences;

/* Whether any of the variant's cases has its figures from `tune`, and not from a later `run`. */
bool variant_was_searched(const VariantSummary *tunings);
SearchStory search_story(Arena *arena, const VariantSummary *tunings);
/* Of the axes that were varied, the greatest first. There are none if the tries are too few. It
 * takes a tenth of a second. */
Influences search_influences(Arena *arena, const SearchStory *story);

/* Writes each axis's share of the influence. The shares add up to 1, or are all 0 if the trials
 * show no differences. Failures are left out. */
void influence_of_axes(const SearchSpace *space, const Trial *trials, size_t count, double *shares);
