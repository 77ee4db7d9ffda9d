/* The speedup table, which `run` and `table` print and speedup.md holds. */
#pragma once

#include "analysis/analysis.h"
#include "report/table/table.h"

typedef enum { SHOW_EVERY_CASE, SHOW_BEST_TUNINGS } Selection;

/* A set of cases, as a table and its notes take it: by Case.position. */
bool *cases_chosen(Arena *arena, const Analysis *analysis, const SummaryRefs *cases);
/* The rows and the sentences above them. SHOW_EVERY_CASE keeps to the `chosen`, unless that is
 * NULL. Release it with table_release. */
Table speedup_table(Arena *arena, const Analysis *analysis, Selection selection,
                    const bool *chosen);
/* Those sentences alone: the baseline, and the axes that have one value. */
Strings speedup_table_lead(Arena *arena, const Analysis *analysis);
/* What `table` prints for people: every case with the notes and, if that is long, a second table of
 * each variant at its best tuning. In Markdown the matrix comes first. */
void speedup_tables_write(Text *out, Arena *arena, const Analysis *analysis, Format format);
