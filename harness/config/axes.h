/* The axes of a config: the user's own beside the declared ones, and their values. */
#ifndef CONFIG_AXES_H
#define CONFIG_AXES_H

#include "config/json/settings.h"
#include "config/names.h"

/* Adds the user's own axes to the declared ones, and reads the values that the config gives.
 * Built-in variants must have been resolved. */
bool axes_read(Reader *reader, cJSON *config);
/* Appends the axis, which `item` stands for in errors, if the sweep has room for it. */
bool axes_append(Reader *reader, const cJSON *item, const Axis *axis);
/* Likewise for an axis of the user's, which is named by the item's key. A declared axis that has
 * the name gives way if nothing claims it. */
bool axes_add_own(Reader *reader, const cJSON *config, const cJSON *item, Axis axis);
/* Drops the axes that no variant uses, and warns of those for which the config gives values. */
void axes_drop_unused(Reader *reader, const cJSON *config);

/* Reads {"threads": [1, 2], "n": 300} into lists by axis position. `other_keys`, which end with
 * NULL, are passed over. */
bool axes_read_by_key(Reader *reader, cJSON *object, const char *const *other_keys,
                      GivenValues *lists);
/* Finds the axis that a string item names, by its name or its key. */
bool read_axis_name(Reader *reader, const cJSON *item, int *axis);
/* Whether `name` is the axis's name, its key or the name of one of its sides. */
bool axis_has_name(const Axis *axis, const char *name);

#endif
