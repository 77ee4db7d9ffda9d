/* Reads one variant of a config. */
#ifndef CONFIG_VARIANT_H
#define CONFIG_VARIANT_H

#include "config/json/settings.h"

/* What a variant takes from the top level of the config unless it says otherwise. */
typedef struct {
    Variant common;
    bool write_output;
} VariantDefaults;

/* Appends the variant to the sweep. `kernels_dir` is its home if it is built in, else NULL. */
bool variant_read(Reader *reader, cJSON *object, const VariantDefaults *defaults,
                  const char *kernels_dir);

bool variant_check_keys(Reader *reader, const cJSON *object);

ReadSetting read_placement; /* Placement */
ReadSetting read_observers; /* unsigned, a set, from a list or one name */

#endif
