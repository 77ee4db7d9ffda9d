/* What the commands that read results have in common. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "cli/command.h"
#include "results/source.h"

/* Opens the SOURCE that is the command's operand at `position`, and prints its notices. Release
 * the source whether or not this succeeds. */
bool operand_open(Source *source, const Options *options, size_t position, Error *error);

/* Writes the whole report, prints the speedup table on stdout and says where the files are.
 * Returns 0 or an error's exit status; bad cases do not change it. Defined in report.c. */
int source_report(const Source *source, const Options *options);

#endif
