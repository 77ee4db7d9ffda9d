/* The sentences under a speedup table. `chosen` says, by Case.position, which cases the table has;
 * NULL means all. */
#pragma once

#include "analysis/analysis.h"

/* What no table may go without: the dataset's notices, and the notes on efficiencies. */
void notes_add_notices(Arena *arena, Strings *notes, const Analysis *analysis);
/* Those, why figures are missing, and what each flag in use means. */
void notes_add_legend(Arena *arena, Strings *notes, const Analysis *analysis, const bool *chosen);
/* Why cases are not ok, a sentence for each variant and reason, with the path of the output. */
void notes_add_failures(Arena *arena, Strings *notes, const Analysis *analysis, const bool *chosen);

typedef struct {
    const char *text;
    bool is_bad; /* it tells of cases that were wrong, failed or timed out */
} Trouble;

typedef LIST(Trouble) Troubles;

/* What a summary must not hide: a line for each status and reason, the gravest first,
 * then the dataset's notices and the answers that were not checked. Past `most` reasons the cases
 * are only counted. A reason is shortened to about `width` columns. */
Troubles troubles_of(Arena *arena, const Analysis *analysis, size_t most, size_t width);

/* Troubles spell out the flags that put a speedup itself in doubt, and not only its precision. It
 * is NULL for the others. */
const char *grave_flag_heading(Flag flag);
/* A sentence for each of those in use. Output that has no place for flags must not go without. */
void notes_add_grave_flags(Arena *arena, Strings *notes, const Analysis *analysis);
/* What such output says in place of `other-run`. Times are never corrected for a shift between
 * runs, and speedups only where control samples link them. */
void notes_add_drift(Arena *arena, Strings *notes, const Analysis *analysis);
/* What output that shows only the best tunings says of the rivals that it hides. */
void notes_add_drifted_winners(Arena *arena, Strings *notes, const Analysis *analysis);
