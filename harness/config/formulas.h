/* Reads the keys that hold expressions: "derive" and "where". */
#ifndef CONFIG_FORMULAS_H
#define CONFIG_FORMULAS_H

#include "config/json/settings.h"

/* Appends an axis for each entry of "derive", after the entries that it depends on. */
bool derived_axes_read(Reader *reader, const cJSON *config);
/* The set with the axes behind its derived ones, and with every derived axis that those allow. */
uint32_t axes_with_derived(const Sweep *sweep, uint32_t axes);

/* Reads one condition or a list of them, for the variants that have been read. A condition that
 * none of them has the axes for is dropped with a warning. */
bool conditions_read(Reader *reader, cJSON *item, Formulas *conditions);

/* Checks one condition against the sweep's axes as they are now. The field is a const char *. */
ReadSetting read_condition;

#endif
