/* What the record itself says of edits. A report that lacks the programs goes by the newest run of
 * each case, but a later run of other cases may have seen a change in something that they share: a
 * file, a folder, a tool, the exported flags or the config. */
#pragma once

#include "record/record.h"
#include "results/past_configs.h"

/* Zeroed, it has seen nothing. */
typedef struct {
    HashIndex files; /* the last that was seen of each, on each class of machine */
    HashIndex runs;  /* by number: the run, and all those on its class of machine */
    HashIndex keys;  /* by version: the last one that a case with the same files and tools had */
    PastConfigs configs;
    HashIndex verdicts; /* versions mostly share their lists of inputs */
    Arena arena;
} Sightings;

void sightings_add_record(Sightings *sightings, const Record *record);
/* Whether the config has changed what the case runs since the run with this number. */
bool sightings_saw_config_edit(Sightings *sightings, const Sweep *sweep, const Case *sweep_case,
                               int run);
/* Whether a run after the version's last saw a change to one of its inputs, or to a file or tool
 * in its key. */
bool sightings_outdate(Sightings *sightings, const CaseVersion *version, const Variant *variant);
void sightings_release(Sightings *sightings);
