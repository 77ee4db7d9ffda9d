/* Reads what a config says about scaling: which axis counts the workers, and how problems grow. */
#ifndef CONFIG_SCALING_H
#define CONFIG_SCALING_H

#include "config/json/settings.h"

/* The variants must have been read, and unused axes dropped. */
bool scaling_read(Reader *reader, cJSON *config);

#endif
