/* The CSV files, in RFC 4180 form. docs/reports.md lists their columns. */
#pragma once

#include "analysis/analysis.h"
#include "report/columns/columns.h"

/* A row per sample, those of the limits included, in the order taken. */
void csv_write_samples(Text *out, const Dataset *dataset);
/* A row per case. */
void csv_write_cases(Text *out, const Sweep *sweep, const SummaryRefs *cases);

/* Each appends a cell and a comma. NULL and NAN are empty cells. Text that a spreadsheet would
 * run as a formula gets an apostrophe in front. */
void csv_add_text(Text *out, const char *text);
void csv_add_number(Text *out, double number);
void csv_add_column(Text *out, Arena *arena, const SummaryColumn *column, const Summary *summary);
void csv_add_estimate(Text *out, Estimate estimate); /* three cells: value, lo, hi */
/* Turns the last comma into the end of the line. */
void csv_end_row(Text *out);
