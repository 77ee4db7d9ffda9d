/* Reads the values of an axis: one value, a range, or a list of either. */
#ifndef CONFIG_VALUES_H
#define CONFIG_VALUES_H

#include "config/settings.h"

/* Appends them to `values`. */
bool values_read(Reader *reader, cJSON *item, const Axis *axis, GivenValues *values);

#endif
