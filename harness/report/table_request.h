/* What `run`, `report` and `table` print. */
#pragma once

#include "analysis/summary.h"
#include "report/table/table.h"

typedef struct {
    size_t width, height; /* the columns and lines that the summary may take */
} Screen;

/* Zeroed, it asks for every case as text. The members follow the options of `table`. */
typedef struct {
    Format format;
    const char *rows, *columns, *show;
    Strings where;
    bool best, bare;
    Screen screen; /* if it has a width, text with none of those options is a summary for it */
} TableRequest;

/* What the table has no place to say, such as that a figure is stale. */
Strings table_request_hidden_notes(Arena *arena, const Analysis *analysis,
                                   const TableRequest *request);
/* It fails only over a name or a condition that the request has. */
bool table_request_write(Text *out, const Analysis *analysis, const TableRequest *request,
                         Error *error);
/* The summary with which a command ends on a terminal. On a screen too small for one variant on one
 * problem and what went wrong, it takes more. */
void screen_write(Text *out, const Analysis *analysis, Screen screen, bool colour);
