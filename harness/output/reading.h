/* A process's output -> its sample's numbers and verdict. The same code reads a live process and
 * stored output, so a mended regex gives what measuring again would. */
#ifndef OUTPUT_READING_H
#define OUTPUT_READING_H

#include "model/sample.h"

/* The files in the working folder that one glob matched, joined in order of name. */
typedef struct {
    const char *glob;
    const char *text; /* NULL if they were only hashed */
    const char *hash; /* NULL if nothing matched */
} OutputFile;

/* All text is valid UTF-8. */
typedef struct {
    const char *out, *err;
    LIST(OutputFile) files;
    bool cut; /* the middle of some text is missing */
} Output;

bool rule_reads_files(const MetricRule *rule);
/* Whether the output holds all that the variant's rules look at. */
bool output_suffices(const Output *output, const Variant *variant);
/* Everything in it under headings, for a person to read. */
void output_describe(Text *text, const Output *output);

/* For a process that exited 0, given its `wall_s`. Sets the status, the reason and all that the
 * program reports. `trace`, if not NULL, gains a line for each line of output that was used. */
void reading_apply(const Sweep *sweep, const Case *sweep_case, const Output *output, Arena *arena,
                   Sample *sample, Text *trace);

#endif
