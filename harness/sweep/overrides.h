/* --set KEY=VALUE */
#ifndef SWEEP_OVERRIDES_H
#define SWEEP_OVERRIDES_H

#include "sweep/document.h"

/* Puts the value into the config before it is read. KEY is a top-level key or an axis; VALUE is
 * one value, several with commas between, or JSON that begins with [ or {. */
bool override_apply(Reader *reader, cJSON *config, const char *assignment);

#endif
