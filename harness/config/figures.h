/* Reads a config's "figures". The report checks the columns and conditions in them. */
#ifndef CONFIG_FIGURES_H
#define CONFIG_FIGURES_H

#include "config/json/settings.h"

bool figures_read(Reader *reader, cJSON *config);

#endif
