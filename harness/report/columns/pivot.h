/* A table whose rows, columns and contents the user names. */
#ifndef REPORT_COLUMNS_PIVOT_H
#define REPORT_COLUMNS_PIVOT_H

#include "report/columns/grid.h"
#include "report/table/table.h"

typedef struct {
    const Analysis *analysis;
    SummaryColumns all;
    ColumnRefs rows, columns; /* the values of these make the rows and the columns */
    ColumnRefs shown;         /* what the cells hold */
} Pivot;

/* Each of the three is a list of names with commas between, or NULL. */
bool pivot_open(Arena *arena, Pivot *pivot, const Analysis *analysis, const char *rows,
                const char *columns, const char *shown, Error *error);
/* With `marked`, doubtful figures get marks and the table a legend. Release the table. */
Table pivot_table(Arena *arena, const Pivot *pivot, const SummaryRefs *cases, bool marked);
/* The same with exact numbers, and the names that summary.csv has. */
void pivot_write_csv(Text *out, const Pivot *pivot, const SummaryRefs *cases);

#endif
