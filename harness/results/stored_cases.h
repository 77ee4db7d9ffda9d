/* Lists a sweep's cases from the record's `case` lines, so that its space need not be walked. */
#ifndef RESULTS_STORED_CASES_H
#define RESULTS_STORED_CASES_H

#include "cases/space.h"
#include "record/record.h"

/* Adds the record's cases to the space's sweep, or with `only_asked` just those that its config
 * asks for. A case whose variant or axes the config no longer has cannot be added. The caller puts
 * the cases in order afterwards. */
void space_add_stored_cases(Space *space, const Record *record, bool only_asked);

/* Once the samples are loaded, adds notices of the cases that have some and that the sweep lacks,
 * and of how to see them. With `stored_too` they are those that could not be added, as when a
 * derived axis needs what was linked to a value that the config has dropped. */
void note_hidden_cases(const Sweep *sweep, const Record *record, bool stored_too, Arena *arena,
                       Strings *notices);

#endif
