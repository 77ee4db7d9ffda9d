/* index.html: the whole report as one file. */
#ifndef REPORT_PAGE_PAGE_H
#define REPORT_PAGE_PAGE_H

#include "analysis/analysis.h"
#include "report/chart/chart.h"

/* The pictures of the charts that were drawn are read from `folder` and put into the page. */
void page_write(Text *out, const Analysis *analysis, const Charts *charts, const char *folder);

#endif
