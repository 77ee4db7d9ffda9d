/* Cases in rows and columns, for every table and figure that sets them side by side.
 *
 * A cell is one case, and never an average of unlike ones. The caller names the keys of the rows
 * and the columns. Where those would put several variants in a row or several problems in a cell,
 * the grid adds what tells them apart to the keys of the rows. The cases that still share a cell
 * are tunings of one variant on one problem, and the best of them stands for the rest. */
#pragma once

#include "report/columns/columns.h"

typedef struct {
    ColumnRefs rows, columns; /* the keys; with none there is one row, or one column */
    bool every_tuning;        /* tunings get rows too, so that no case is left out */
    /* A row is a series of a figure. Its variant is its first key, and in weak scaling it follows a
     * problem as that grows. */
    bool rows_are_series;
} GridRequest;

typedef struct {
    const struct GridLine *row, *column;
    const Summary *summary; /* if none of the cell's cases is ok, one that shows why */
    SummaryRefs tunings;    /* all its cases, until grid_of has chosen among them */
} GridCell;

typedef LIST(GridCell *) GridCells;

/* A row or a column: the cases that agree on its keys. */
typedef struct GridLine {
    const Summary *example; /* the first of them */
    size_t index;           /* among the rows, or among the columns */
    GridCells cells;        /* of a row, by their columns; it has none where it has no case */
} GridLine;

typedef LIST(GridLine *) GridLines;

/* The arena owns all of it. Lines are in the order of their first cases until they are sorted. */
typedef struct {
    Arena *arena;
    GridRequest keys; /* the request, with the keys that the grid has added */
    GridLines rows, columns;
    GridCells cells;    /* in the order of their first cases */
    bool chose_tunings; /* some cell is the best of several cases */
} Grid;

SummaryRefs cases_of(Arena *arena, const Analysis *analysis);
/* Those for which all the conditions hold. One that leaves none is an error. */
bool cases_where(Arena *arena, const Analysis *analysis, const PlacedTexts *where,
                 SummaryRefs *cases, Error *error);

bool grid_has_key(const GridRequest *keys, const SummaryColumn *column);
Grid grid_of(Arena *arena, const SummaryRefs *cases, GridRequest request);
/* Numbers rise, and anything else is in the config's order. A case without the axis is first. */
void grid_sort_rows(Grid *grid);
void grid_sort_columns(Grid *grid);

/* NULL if there is no such case. */
const Summary *grid_case(const GridLine *row, const GridLine *column);
SummaryRefs grid_cases_of_row(const Grid *grid, const GridLine *row);
SummaryRefs grid_cases_of_column(const Grid *grid, const GridLine *column);
/* The case of every cell, in the order of the cells. */
SummaryRefs grid_cases(const Grid *grid);
/* What a case has for a key of the rows, or NULL. */
const char *grid_row_text(const Grid *grid, const SummaryColumn *key, const Summary *summary);
