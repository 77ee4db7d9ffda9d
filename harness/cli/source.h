/* What the commands that read results have in common. */
#pragma once

#include "analysis/summary.h"
#include "cli/command.h"
#include "results/source.h"

/* A chart has no more colours than this. */
enum { MOST_SOURCES = 16 };

/* Opens the operand at `position` and prints its notices. Release the source even if this fails. */
bool operand_open(Source *source, const Options *options, size_t position, Error *error);

/* What a command makes of analysed results. It returns the exit status, as the two below do. */
typedef int ShowSource(const Source *source, const Analysis *analysis, const Options *options);
int source_show(const Source *source, const Options *options, ShowSource *show);
/* Opens all the operands, side by side if there are several, and shows them. With `current_only`,
 * stale cases are pending. */
int sources_show(const Options *options, bool current_only, ShowSource *show);

/* Prints the table that the options ask for. A summary leaves room on the terminal for the source's
 * notices and for those to come. Returns 0 or an error's exit status. */
int source_print_table(const Source *source, const Analysis *analysis, const Options *options,
                       const Strings *notices_to_come);

/* Writes the whole report, prints `instead` or else the speedup table, and says where the files
 * are. Returns 0 or an error's exit status; bad cases do not change it. Defined in report.c. */
int source_report(const Source *source, const Analysis *analysis, const Options *options,
                  const Text *instead);
