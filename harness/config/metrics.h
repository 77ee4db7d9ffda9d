/* Reads how a variant's output is to be read: its `metrics`, `expect` and `reject`. */
#ifndef CONFIG_METRICS_H
#define CONFIG_METRICS_H

#include "config/json/settings.h"

ReadSetting read_regexes; /* Regexes */

/* The placeholders in a regular expression, one after the other, as a template. */
const char *regex_placeholders(Arena *arena, const char *text);

ReadSetting read_metrics; /* takes the whole Variant */

/* Once all variants are read, settles their units, and sets the digests by which stored
 * samples show whether they were read under a variant's rules. */
void metrics_finish_rules(Sweep *sweep);

#endif
