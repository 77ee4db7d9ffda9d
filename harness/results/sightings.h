/* What the record itself says of edits. A report that lacks the programs goes by the newest run of
 * each case, but a later run of other cases may have seen a change in something that they share: a
 * file, a folder, the exported flags or their variant's commands. */
#pragma once

#include "record/record.h"

/* Zeroed, it has seen nothing. */
typedef struct {
    HashIndex files;    /* the last that was seen of each, on each class of machine */
    HashIndex runs;     /* by number: its config, and the last one on its class of machine */
    HashIndex commands; /* a digest for each config and variant */
    HashIndex verdicts; /* versions mostly share their lists of inputs */
    Arena arena;
} Sightings;

void sightings_add_record(Sightings *sightings, const Record *record);
/* Whether a run after the version's last saw a change that the version is from before. */
bool sightings_outdate(Sightings *sightings, const CaseVersion *version, const Variant *variant);
void sightings_release(Sightings *sightings);
