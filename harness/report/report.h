/* Writes a whole report. The same dataset always gives the same files. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "analysis/analysis.h"

typedef struct {
    const char *results_folder, *reports_folder;
    bool pdf;
} ReportRequest;

/* What did not stop the report (no gnuplot, a read-only results folder) is added to `notices`,
 * whose strings belong to `arena`. */
bool report_write(const Analysis *analysis, const ReportRequest *request, Arena *arena,
                  Strings *notices, Error *error);

#endif
