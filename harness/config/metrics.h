/* Reads a variant's `metrics`: where its numbers are printed, and what the user's own ones mean. */
#ifndef CONFIG_METRICS_H
#define CONFIG_METRICS_H

#include "config/json/settings.h"

ReadSetting read_metrics; /* takes the whole Variant */

/* Sets the digests by which stored samples show whether they were read under the variant's rules.
 */
void variant_digest_rules(Variant *variant);

#endif
