/* The matrix of variants by problems that leads a terminal's summary, speedup.md and the page. */
#ifndef REPORT_TOPICS_SPEEDUP_MATRIX_H
#define REPORT_TOPICS_SPEEDUP_MATRIX_H

#include "analysis/summary.h"
#include "report/table/table.h"

typedef struct {
    bool (*fits)(const Table *matrix, const void *context); /* NULL if the bounds are enough */
    const void *context;
    size_t most_rows, most_columns; /* of figures */
    bool detailed; /* no fuller table follows, so it shows tunings where they fit */
} MatrixRoom;

/* The fullest that fits, or else the smallest. A note says what it leaves out. */
Table speedup_matrix(Arena *arena, const Analysis *analysis, const MatrixRoom *room);
/* One that is narrow enough for a phone. */
Table speedup_matrix_for_page(Arena *arena, const Analysis *analysis);

#endif
