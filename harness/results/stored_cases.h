/* Lists a sweep's cases from the record's `case` lines, so that its space need not be walked. */
#pragma once

#include "cases/space.h"
#include "record/record.h"

/* Adds the record's cases to the space's sweep, or with `only_asked` just those that its config
 * asks for. A case whose variant or axes the config no longer has cannot be added. The caller puts
 * the cases in order afterwards. */
void space_add_stored_cases(Space *space, const Record *record, bool only_asked);

/* Adds the cases that a call of `tune` has bound and all that were measured before, if the config
 * asks for them. A call on a part of the space must not hide a better tuning outside it. */
void space_add_tuned_cases(Space *space, const Record *record, const Run *run);
/* Adds the first tuning of each variant on each problem where it has no case yet, so that a report
 * shows what `tune` has still to search. */
bool space_add_untuned_cases(Space *space, Error *error);
/* Says how many of the config's cases the sweep does not list. Gives NULL if there are none. */
const char *untried_notice(Space *space, Arena *arena);

/* Once the samples are loaded, adds notices of the cases that have some and that the sweep lacks,
 * and of how to see them. With `stored_too` they are those that could not be added, as when a
 * derived axis needs what was linked to a value that the config has dropped. */
void note_hidden_cases(const Sweep *sweep, const Record *record, bool stored_too, Arena *arena,
                       Strings *notices);
