/* Applies --set KEY=VALUE to a config before it is read. KEY is a top-level key or an axis. VALUE
 * is one value, several with commas between them, or JSON that begins with [ or {.
 * --measure=NAME sets the top-level key even if the user has an axis called "measure". */
#ifndef CONFIG_OVERRIDES_H
#define CONFIG_OVERRIDES_H

#include "config/json/settings.h"

/* Some keys decide which axes are declared, and the others may name one of those axes. */
typedef enum { BEFORE_DECLARATIONS, AFTER_DECLARATIONS } OverrideStage;

/* Applies the assignments that belong to this stage, in order. */
bool overrides_apply(Reader *reader, cJSON *config, const Strings *assignments,
                     OverrideStage stage);

#endif
