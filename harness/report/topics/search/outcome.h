/* How `tune` fared with one variant on one problem, worked out again from the record. */
#ifndef REPORT_TOPICS_SEARCH_OUTCOME_H
#define REPORT_TOPICS_SEARCH_OUTCOME_H

#include "analysis/summary.h"

typedef struct {
    const Summary *summary;
    double value; /* of the measure, as the search saw it; NAN if the tuning is out */
} TriedTuning;

typedef struct {
    size_t axis;
    double share;
} Influence;

typedef struct {
    const VariantSummary *tunings;
    LIST(TriedTuning) tried; /* in the order in which they were tried */
    size_t good, failed, wrong, cut_short, skipped;
    bool is_fresh;    /* the best tuning won its race, and its figures are from fresh samples */
    bool is_settled;  /* no tuning has been tried since that race */
    SummaryRefs ties; /* the tunings that cannot be told from it, the best first */
    LIST(Influence) influences; /* of the axes that were varied, the greatest first; may be empty */
} SearchOutcome;

/* Whether any of the variant's cases has its figures from `tune`, and not from a later `run`. */
bool variant_was_searched(const VariantSummary *tunings);
/* The influences take a tenth of a second, so they are worked out only if asked for. */
SearchOutcome search_outcome(Arena *arena, const VariantSummary *tunings, bool with_influences);

/* "40 tunings tried (2 failed, 1 cut short)" */
const char *outcome_counts(Arena *arena, const SearchOutcome *outcome);
/* Names the first `most` ties by how they differ from the best, and counts the rest. */
const char *outcome_ties(Arena *arena, const SearchOutcome *outcome, size_t most);

#endif
