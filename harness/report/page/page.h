/* index.html: the whole report as one file. */
#ifndef REPORT_PAGE_PAGE_H
#define REPORT_PAGE_PAGE_H

#include "report/section.h"

/* The pictures of the charts that were drawn are read from `folder` and put into the page. */
void page_write(Text *out, const Analysis *analysis, const Strings *findings,
                const Sections *sections, const char *folder);

#endif
