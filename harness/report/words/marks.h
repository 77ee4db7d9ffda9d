/* Warnings for tables that have no room for a column of notes. A figure gets words and at most one
 * footnote sign, and a variant's name gets a sign of its own. */
#pragma once

#include "analysis/suite.h"

typedef enum {
    WARN_FLAGGED,
    WARN_SKIPS_WORK,
    WARN_LESS_PRECISE,
    WARN_STALE,
    WARN_PART_OF_SUITE,
    WARN_NO_DIFFERENCE,
    WARN_FEW_SAMPLES,
    WARN_COUNT
} Warning;

typedef struct {
    unsigned warnings; /* bit i stands for Warning i */
    unsigned flags;    /* those behind WARN_FLAGGED */
} Marks;

/* A mean that lacks benchmarks, or several that lack the same ones. */
typedef struct {
    const char *left_out;
    Strings means; /* their names */
} Omission;

/* What a table has marked, for the notes under it. Zeroed but for `arena`, it is empty. */
typedef struct {
    Arena *arena;
    Marks used;
    LIST(Omission) omissions;
    const char *few_samples_of; /* the rows or columns that have too few, or NULL to name none */
} Legend;

/* What a cell says of a case that is not ok, or lacks the measure. NULL for any other case. */
const char *gap_word(const Summary *summary, MetricId measure);

/* Those of one figure of an ok case, which may rest on its baseline's samples too. */
Marks marks_of_figure(const Summary *summary, Estimate figure);
/* Those of a speedup, for a table that need not show the baseline's own. */
Marks marks_of_speedup(const Summary *summary, Estimate speedup);
/* Those of its efficiency, which rests on the case with the fewest workers instead. */
Marks marks_of_efficiency(const Summary *summary);
/* The flag `old-version` if what is said of the case's scaling rests on stale samples; else 0. */
unsigned staleness_of_scaling(const Summary *summary);
/* The caveats that a finding about its scaling ends with, each after a space; or nothing. */
const char *scaling_remarks(Arena *arena, const Summary *summary);
/* Those of all the mean's cases. The legend will say what the mean, called `name`, leaves out. */
Marks marks_of_mean(Legend *legend, const SuiteMean *mean, const char *name);
/* Those of a variant that is no rival to the baseline. */
Marks marks_of_variant(const Variant *variant);
Marks marks_joined(Marks a, Marks b);

/* What follows a figure with these marks, which may be nothing. The legend will explain them. */
const char *legend_mark(Legend *legend, Marks marks);
/* The name with the marks of its variant. */
const char *legend_name(Legend *legend, const char *name, const Variant *variant);
/* "* flagged other-load; † skips work", and a sentence for each omission and each warning without a
 * sign. */
void legend_add_notes(const Legend *legend, Strings *notes);
