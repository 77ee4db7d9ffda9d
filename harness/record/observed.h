/* The "observed" member of a sample's line, which has an object for each observer that took part.
 */
#ifndef RECORD_OBSERVED_H
#define RECORD_OBSERVED_H

#include "base/json.h"
#include "model/observed.h"

void format_observed(cJSON *line, const Sweep *sweep, const Sample *sample);
/* The result points into `line` and `scratch`. A sweep that observes nothing reads nothing. */
void parse_observed(const cJSON *line, const Sweep *sweep, Arena *scratch, Sample *sample);
/* A copy that shares what it can with `previous`. Either may be NULL. */
const Observed *observed_copy(Arena *arena, const Observed *observed, const Observed *previous);

#endif
