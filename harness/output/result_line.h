/* The line that a program reports on: "sweepbench: kernel_s=0.5 checksum=9f3c". */
#ifndef OUTPUT_RESULT_LINE_H
#define OUTPUT_RESULT_LINE_H

#include "model/sample.h"

enum { MAX_CHECKSUM_BYTES = 256 };

bool result_line_is(const char *line);
/* Where one begins after other text, such as progress dots or an MPI rank's tag; or NULL. */
const char *result_line_within(const char *line);
/* Stores the keys it knows and passes over others, so that programs can add their own. */
bool result_line_read(const char *line, const Sweep *sweep, Arena *arena, Sample *sample,
                      Error *error);

#endif
