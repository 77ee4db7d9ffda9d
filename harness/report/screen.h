/* The summary with which a command ends on a terminal. */
#ifndef REPORT_SCREEN_H
#define REPORT_SCREEN_H

#include "analysis/summary.h"
#include "report/table/table.h"

typedef struct {
    size_t width, height; /* the columns and lines that the summary may take */
} Screen;

/* On a screen too small for one variant on one problem and what went wrong, it takes more. */
void screen_write(Text *out, const Analysis *analysis, Screen screen, bool colour);

#endif
