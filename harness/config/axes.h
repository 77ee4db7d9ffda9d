/* The built-in axes, and reading the values of any axis. */
#ifndef CONFIG_AXES_H
#define CONFIG_AXES_H

#include "config/settings.h"

/* Declares every built-in axis and the user's, and reads the values that the config gives. */
bool axes_read(Reader *reader, cJSON *config);
/* Reads {"threads": [1, 2], "n": 300} into lists by axis position. `other_keys`, which end with
 * NULL, are passed over. */
bool axes_read_by_key(Reader *reader, cJSON *object, const char *const *other_keys,
                      GivenValues *lists);
/* Drops the axes that no variant uses, warning of those that the config gives. */
void axes_drop_unused(Reader *reader, const cJSON *config);
/* The item of the config that holds the axis's values, or NULL. */
cJSON *axis_item(const cJSON *config, const Axis *axis);
/* Finds the axis that a string item names, by either of its names. */
bool read_axis_name(Reader *reader, const cJSON *item, int *axis);
/* "resolutions" for "resolution" and for "resolutions"; NULL if no built-in axis has that name. */
const char *axis_builtin_key(const char *name);
/* Whether the name is taken by a built-in placeholder or CSV column. */
bool name_is_reserved(const char *name);
bool name_is_identifier(const char *name);

#endif
