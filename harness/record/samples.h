/* Reads the samples of an open record from its files. */
#pragma once

#include "record/record.h"

/* Reads the samples of every key that the sweep's cases have had, and of those versions whose
 * `sweep_case` the caller has set. The sweep's variants may have other stored cases; those are read
 * too, each under an unlisted case in the sweep's arena. */
bool record_load_samples(Record *record, Sweep *sweep, Error *error);

/* Appends what a stored sample printed, for a person to read. Output is not kept in memory, so this
 * reads the sample's line again. */
void stored_output_describe(Text *text, const Sample *sample);
