/* One-character warnings for tables that have no room for a column of notes. */
#ifndef REPORT_WORDS_MARKS_H
#define REPORT_WORDS_MARKS_H

#include "analysis/suite.h"

typedef enum {
    WARN_NO_DIFFERENCE,
    WARN_FEW_SAMPLES,
    WARN_STALE,
    WARN_FLAGGED,
    WARN_PART_OF_SUITE,
    WARN_SKIPS_WORK,
    WARN_LESS_PRECISE,
    WARN_COUNT
} Warning;

typedef struct {
    unsigned warnings; /* bit i stands for Warning i */
    unsigned flags;    /* those behind WARN_FLAGGED */
} Marks;

/* Those of an ok case's figures, which rest on its baseline's samples too. */
Marks marks_of_case(const Summary *summary);
/* Those of all its cases, and whether it leaves out a benchmark. */
Marks marks_of_mean(const SuiteMean *mean);
/* Those of a variant that is no rival to the baseline. */
Marks marks_of_variant(const Variant *variant);
void marks_merge(Marks *into, Marks marks);
/* The symbols, which may be none. They are added to `used`, for the legend. */
const char *marks_use(Arena *arena, Marks *used, Marks marks);
/* "* flagged other-load; † skips work"; NULL if there are none. */
const char *marks_legend(Arena *arena, Marks used);

#endif
