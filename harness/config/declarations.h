/* Declared axes: those with a type, a role and a key at the top level of the config.
 *
 * Declarations come from three places, and a later one replaces an earlier one of the same name:
 * the standard ones, the "declared_axes" of the workload's catalogues, and those of the config.
 * The config is left with all of them, so that its stored form needs no catalogue. */
#ifndef CONFIG_DECLARATIONS_H
#define CONFIG_DECLARATIONS_H

#include "config/catalogue.h"

/* Appends the declared axes to the sweep, without values. */
bool declarations_read(Reader *reader, cJSON *config, const Catalogues *catalogues);

#endif
