/* The columns that a config's figure names, looked up and checked. */
#ifndef REPORT_TOPICS_FIGURES_COLUMNS_H
#define REPORT_TOPICS_FIGURES_COLUMNS_H

#include "report/columns/columns.h"

typedef struct {
    SummaryColumns all; /* those of summary.csv, and the sides of pairs, such as block_x */
    const SummaryColumn *x;
    const SummaryColumn *row; /* of a heat map; NULL for the other kinds */
    ColumnRefs values;        /* what is plotted; they share a unit */
    ColumnRefs series;
} FigureColumns;

bool figure_columns_find(Arena *arena, const Sweep *sweep, const FigureRequest *request,
                         FigureColumns *columns, Error *error);
/* Tries that, and the conditions, for each of the sweep's figures, so that a mistake is heard of
 * before a run. */
bool figures_check(const Sweep *sweep, Error *error);

#endif
