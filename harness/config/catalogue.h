/* The built-in variants: JSON files beside the kernels, in the config's own variant form. */
#ifndef CONFIG_CATALOGUE_H
#define CONFIG_CATALOGUE_H

#include "config/document.h"

/* Replaces each built-in that the config names by its whole object, and adds the variants that
 * "limits" asks for. Each then has a "use" member, which tells it from the user's own. */
bool catalogue_resolve(Reader *reader, cJSON *config, const char *kernels_dir);

/* For each workload, its name and the text of a config that has all its variants. */
bool catalogue_configs(Arena *arena, const char *kernels_dir, NamedTexts *configs, Error *error);

#endif
