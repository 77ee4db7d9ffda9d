/* Reads a variant's rules for finding numbers and verdicts in its output. */
#ifndef CONFIG_METRICS_H
#define CONFIG_METRICS_H

#include "config/settings.h"

ReadSetting read_metrics;  /* takes the whole Variant */
ReadSetting read_patterns; /* Patterns */

Hash metrics_digest(const Variant *variant);

#endif
