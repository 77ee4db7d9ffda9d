/* Turns a process's output into its sample's numbers and verdict. The same code reads a live
 * process and stored output, so a mended regex gives what measuring again would. */
#ifndef OUTPUT_READING_H
#define OUTPUT_READING_H

#include "model/sample.h"
#include "output/output.h"

/* For a process that succeeded, given its wall time. Sets the status, the reason and all that the
 * program reports. `trace`, if not NULL, gains a line for each line of output that was used. */
void reading_apply(const Sweep *sweep, const Case *sweep_case, const Output *output, Arena *arena,
                   Sample *sample, Text *trace);
/* Whether a stored sample's checksum is the hash of a stream's text and not of its bytes, as in the
 * first release. There all bytes that are not UTF-8 look alike, and a long stream lacks its middle.
 */
bool reading_hashed_only_text(const Variant *variant, const Output *output, const Sample *sample);

#endif
