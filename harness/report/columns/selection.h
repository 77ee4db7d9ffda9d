/* Picks cases and columns by what a user wrote, for the config's figures and for `table`. */
#ifndef REPORT_COLUMNS_SELECTION_H
#define REPORT_COLUMNS_SELECTION_H

#include "report/columns/columns.h"

typedef LIST(const SummaryColumn *) ColumnRefs;

/* Those of summary.csv, and the sides of pairs, such as block_x. */
SummaryColumns selectable_columns(Arena *arena, const Sweep *sweep);
/* Whether the column holds a result, rather than something that tells cases apart. */
bool column_is_measured(const SummaryColumn *column);
/* Like summary_column_find, for a column that must tell cases apart. */
bool grouping_column_find(const SummaryColumns *columns, PlacedText name,
                          const SummaryColumn **column, Error *error);
/* The case's value as text, or NULL if it has none. */
const char *column_text(Arena *arena, const SummaryColumn *column, const Summary *summary);
/* A digest of the case's values in these columns. */
Hash columns_key(Arena *arena, Hash so_far, const ColumnRefs *columns, const Summary *summary);

bool cases_keep_where(SummaryRefs *cases, const Sweep *sweep, PlacedText condition, Error *error);
/* Keeps one case of each variant on each problem, or several if they differ in the columns of
 * `apart`. Where none is ok, one stays to show why. */
void cases_keep_best(SummaryRefs *cases, const ColumnRefs *apart);

#endif
