/* Reads a variant's `metrics`: where its numbers are printed, and what the user's own ones mean. */
#ifndef CONFIG_METRICS_H
#define CONFIG_METRICS_H

#include "config/json/settings.h"

ReadSetting read_metrics; /* takes the whole Variant */

/* Once all variants are read, makes their hashes comparable, and sets the digests by which stored
 * samples show whether they were read under a variant's rules. */
void metrics_finish_rules(Sweep *sweep);

#endif
