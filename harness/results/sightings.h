/* What the record itself says of edits. A report that lacks the programs goes by the newest run of
 * each case, but a later run of other cases may have seen that a file which they share has changed.
 */
#pragma once

#include "record/record.h"

/* Zeroed, it has seen nothing. */
typedef struct {
    HashIndex files;    /* the last that was seen of each, on each class of machine */
    HashIndex verdicts; /* versions mostly share their lists of inputs */
    Arena arena;
} Sightings;

void sightings_add_record(Sightings *sightings, const Record *record);
/* Whether a run after the version's last found other bytes in a file that the version read. */
bool sightings_outdate(Sightings *sightings, const CaseVersion *version, const Variant *variant);
void sightings_release(Sightings *sightings);
