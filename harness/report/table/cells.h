/* Columns and cells that the tables of several topics have in common. */
#ifndef REPORT_TABLE_CELLS_H
#define REPORT_TABLE_CELLS_H

#include "analysis/summary.h"
#include "report/table/table.h"

/* Begins a table with columns for the problem, the variant and the tuning, on the given axes. */
Table table_of_cases(Arena *arena, const char *title, const Sweep *sweep, uint32_t axes);
/* Begins a row of such a table. */
void table_add_case(Table *table, const Sweep *sweep, const Case *sweep_case, uint32_t axes,
                    bool starts_group);
/* Begins a table whose columns all hold text. The list of headings ends with NULL. */
Table table_of_text(Arena *arena, const char *title, const char *const *headings);
void table_add_percent(Table *table, double fraction);
void table_add_count(Table *table, size_t count);
/* Adds two cells: the number of points fitted, and the largest misfit. */
void table_add_fit_quality(Table *table, Fit fit);

#endif
