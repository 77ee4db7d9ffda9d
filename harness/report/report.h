/* From a dataset to a report. The same dataset always gives the same files.
 *
 * The dataset is analysed once. The topics (topics/) turn the analysis into findings and sections,
 * whose tables and charts are plain values, and the writers (table/, chart/, page/ and export/)
 * turn those into files. gnuplot draws the charts before the page is written, since the page holds
 * them. */
#pragma once

#include "analysis/summary.h"

typedef struct {
    const char *results_folder; /* samples.csv goes there, or with NULL into the report */
    const char *reports_folder;
    bool pdf;
} ReportRequest;

/* Writes every file. Trouble that did not stop the report (no gnuplot, a read-only results folder)
 * is added to `notices`, whose strings belong to `arena`. */
bool report_write(const Analysis *analysis, const ReportRequest *request, Arena *arena,
                  Strings *notices, Error *error);

/* Checks what the config's figures name, so that a mistake is heard of before a run. */
bool figures_check(const Sweep *sweep, Error *error);
