/* Reads the keys that say how results are judged: how problems grow with the workers, and
 * `measure`, `suite` and `baseline_match`. */
#ifndef CONFIG_STUDY_H
#define CONFIG_STUDY_H

#include "config/json/settings.h"

/* The variants must have been read, and unused axes dropped. */
bool scaling_read(Reader *reader, cJSON *config);

/* The variants and their metrics must have been read, and unused axes dropped. */
bool study_read(Reader *reader, cJSON *config);

#endif
