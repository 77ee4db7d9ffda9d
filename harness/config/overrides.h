/* --set KEY=VALUE */
#ifndef CONFIG_OVERRIDES_H
#define CONFIG_OVERRIDES_H

#include "config/document.h"

/* Puts the value into the config before it is read. KEY is a top-level key or an axis; VALUE is
 * one value, several with commas between, or JSON that begins with [ or {. */
bool override_apply(Reader *reader, cJSON *config, const char *assignment);

#endif
