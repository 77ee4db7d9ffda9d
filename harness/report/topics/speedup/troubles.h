/* What is missing from a summary, and why, in a few lines. */
#ifndef REPORT_TOPICS_SPEEDUP_TROUBLES_H
#define REPORT_TOPICS_SPEEDUP_TROUBLES_H

#include "analysis/summary.h"

typedef struct {
    const char *text;
    bool is_bad; /* it tells of cases that were wrong, failed or timed out */
} Trouble;

typedef LIST(Trouble) Troubles;

/* One for each status and reason, the gravest first, and then the dataset's notices. Past `most`
 * reasons the cases are only counted. A reason is shortened to about `width` columns. */
Troubles troubles_of(Arena *arena, const Analysis *analysis, size_t most, size_t width);

#endif
