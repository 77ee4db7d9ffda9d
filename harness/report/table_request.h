/* What `run`, `report` and `table` print. */
#ifndef REPORT_TABLE_REQUEST_H
#define REPORT_TABLE_REQUEST_H

#include "report/screen.h"

/* Zeroed, it asks for every case as text. The members follow the options of `table`. */
typedef struct {
    Format format;
    const char *rows, *columns, *show;
    Strings where;
    bool best, bare;
    Screen screen; /* if it has a width, text with none of those options is a summary for it */
} TableRequest;

/* It fails only over a name or a condition that the request has. */
bool table_request_write(Text *out, const Analysis *analysis, const TableRequest *request,
                         Error *error);

#endif
