/* The line that a program reports on: "sweepbench: kernel_s=0.5 checksum=9f3c". */
#ifndef OUTPUT_RESULT_LINE_H
#define OUTPUT_RESULT_LINE_H

#include "model/sample.h"

enum { MAX_CHECKSUM_BYTES = 256 };

bool result_line_is(const char *line);
/* Where one begins after other text, such as progress dots or an MPI rank's tag; or NULL. */
const char *result_line_within(const char *line);
/* Stores the keys it knows and passes over others, so that programs can add their own. */
bool result_line_read(const char *line, Arena *arena, Sample *sample, Error *error);
/* Refuses all but a finite number, and a negative one unless the metric allows it. `name` is for
 * the message. */
bool metric_parse(const Metric *metric, const char *name, const char *text, double *number,
                  Error *error);

#endif
