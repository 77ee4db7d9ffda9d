/* The names that users can give to axes and metrics. */
#pragma once

#include "config/json/settings.h"

/* Whether a folder's placeholder, a key of an exception or a CSV column has this name. */
bool name_is_reserved(const char *name);
bool name_is_identifier(const char *name);
bool check_identifier(Reader *reader, const cJSON *item, const char *name);
/* Refuses, at the item's key, a name that cannot be a placeholder and a CSV column. */
bool check_new_name(Reader *reader, const cJSON *item, const char *name);
/* The one rule for a name that two columns of a file want: the first to claim it keeps it, and the
 * other gets a prefix that says what it is, such as "axis_". Adds the result to `claimed`. */
const char *name_claim(Arena *arena, Strings *claimed, const char *name, const char *prefix);
