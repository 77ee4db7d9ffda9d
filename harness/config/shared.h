/* Gives the user's own variants the keys that they share: those of the variant that `use` names,
 * and then those of the top-level "shared". */
#ifndef CONFIG_SHARED_H
#define CONFIG_SHARED_H

#include "config/catalogue.h"

/* Writes each of the user's variants out in full, and removes "shared" and their "use". */
bool shared_resolve(Reader *reader, cJSON *config, const Catalogues *catalogues);

#endif
