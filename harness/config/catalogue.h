/* Writes out in full the variants that take keys from elsewhere: from a catalogue, from another
 * variant by `use`, or from "shared".
 *
 * Catalogues are JSON files beside the kernels. Each declares the axes of a workload, and lists its
 * built-in variants in the form that users write. Several files may add to one workload. */
#ifndef CONFIG_CATALOGUE_H
#define CONFIG_CATALOGUE_H

#include "config/json/settings.h"

bool catalogues_load(Reader *reader, const cJSON *config, const char *kernels_dir);

/* Writes every variant out in full, and adds those that "limits" asks for. Each built-in one then
 * has a "use" member, which tells it from the user's own. */
bool catalogues_resolve(Reader *reader, cJSON *config);

/* Lists, for each workload, its name and the text of a config that has all its variants. */
bool catalogue_configs(Arena *arena, const char *kernels_dir, NamedTexts *configs, Error *error);

#endif
