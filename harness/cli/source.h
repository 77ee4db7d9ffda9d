/* What the commands that read results have in common. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "analysis/summary.h"
#include "cli/command.h"
#include "results/source.h"

/* A chart has no more colours than this. */
enum { MOST_SOURCES = 16 };

/* These open a SOURCE and print its notices. Release the source whether or not they succeed. */

/* The command's operand at `position`. */
bool operand_open(Source *source, const Options *options, size_t position, Error *error);
/* All its operands, side by side if there are several. With `current_only` stale cases are pending.
 */
bool operands_open(Source *source, const Options *options, bool current_only, Error *error);

/* Prints the table that the options ask for. A summary leaves room on the terminal for the source's
 * notices and for those to come. Returns 0 or an error's exit status. */
int source_print_table(const Source *source, const Analysis *analysis, const Options *options,
                       const Strings *notices_to_come);

/* Writes the whole report, prints the speedup table on stdout and says where the files are.
 * Returns 0 or an error's exit status; bad cases do not change it. Defined in report.c. */
int source_report(const Source *source, const Options *options);
/* The same, but prints `instead` in place of the table unless that is NULL. */
int source_report_with(const Source *source, const Options *options, const Text *instead);

#endif
