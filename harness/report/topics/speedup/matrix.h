/* The matrix that leads a terminal's summary, speedup.md and the page. It has a line for each
 * variant and a place for each problem. In weak scaling, where the problem grows with the workers,
 * a line is a scaling curve and a place is a number of workers. */
#pragma once

#include "report/columns/grid.h"
#include "report/table/table.h"
#include "report/words/marks.h"

/* A line or a place. */
typedef struct {
    const char *label;
    const Variant *variant; /* of a line */
    /* A line is a row of the grid. A place is a column, or for a mean one for each benchmark. */
    GridLines of_grid;
    const Curve *curve;       /* instead, of a line in weak scaling */
    const AxisValue *workers; /* instead, of a place in weak scaling */
    const Grid *by_workers;   /* that of a line which keeps to one number of workers, or NULL */
    bool is_baseline;         /* the line has what the baseline measured, rather than speedups */
    bool is_mean;
    double score; /* the lowest are left out first */
    size_t rank;  /* by falling score, from 0 */
} Heading;

typedef LIST(Heading) Headings;

/* All that the matrix can show, before any of it is left out for lack of room. */
typedef struct {
    Arena *arena;
    const Analysis *analysis;
    bool weak;
    const Summary *baseline; /* one of them, or NULL */
    Marks marks;             /* those of all cases, at any tuning */
    Headings lines, places;
    size_t lines_of_workers; /* how many of the lines have `by_workers` */
} Matrix;

Matrix matrix_of(Arena *arena, const Analysis *analysis);
/* The case at a place that is no mean. It may be NULL, or not ok. */
const Summary *matrix_case(const Matrix *matrix, const Heading *line, const Heading *place);
SuiteMean matrix_mean(const Matrix *matrix, const Heading *line, const Heading *place);

/* A case has two figures, which never share a cell: its speedups by the measure and end to end or,
 * in weak scaling, the measure and the efficiency. */
typedef enum { FIRST_FIGURE, SECOND_FIGURE, BOTH_FIGURES } Figures;

typedef struct {
    bool (*fits)(const Table *matrix, const void *context); /* NULL if the bounds are enough */
    const void *context;
    size_t most_rows, most_columns; /* of figures */
    Figures figures;
    bool detailed; /* no fuller table follows, so it shows tunings where they fit */
} MatrixRoom;

/* The fullest that fits, or else the smallest. A note says what it leaves out. */
Table speedup_matrix(Arena *arena, const Analysis *analysis, const MatrixRoom *room);
/* One that is narrow enough for a phone, of the first or the second figure. It may have no rows. */
Table speedup_matrix_for_page(Arena *arena, const Analysis *analysis, size_t figure);
