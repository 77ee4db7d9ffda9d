/* Turns a process's output into its sample's numbers and verdict. The same code reads a live
 * process and stored output, so a mended regex gives what measuring again would. */
#pragma once

#include "model/sample.h"
#include "output/output.h"

/* For a process that succeeded, given its wall time. Sets the status, the reason and all that the
 * program reports. `trace`, if not NULL, gains a line for each line of output that was used.
 * Returns false if a pattern found nothing. */
bool reading_apply(const Sweep *sweep, const Case *sweep_case, const Output *output, Arena *arena,
                   Sample *sample, Text *trace);
/* Works out the user's own metrics that have a formula. It needs no output, so it serves a stored
 * sample, and one to which observers have added. */
void reading_apply_formulas(const Sweep *sweep, const Case *sweep_case, Arena *arena,
                            Sample *sample);
bool reading_has_result_line(const char *text);
/* Whether the variant's numbers rest on a derived or linked value. The record has neither, so
 * stored samples are read with those of today's config. */
bool reading_takes_unstored_values(const Sweep *sweep, const Variant *variant);
/* A digest that changes whenever the same output of the case could be read in another way. */
Hash reading_rules(const Sweep *sweep, const Case *sweep_case);
