/* Reads the values of an axis: one value, a range, an object with linked values, or a list of
 * those. */
#ifndef CONFIG_VALUES_H
#define CONFIG_VALUES_H

#include "config/json/settings.h"

/* Appends them to `values`. */
bool values_read(Reader *reader, cJSON *item, const Axis *axis, GivenValues *values);

#endif
