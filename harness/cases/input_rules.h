/* What a file's path says about it as an input. All paths are absolute. */
#pragma once

#include "base/text.h"

/* Whether it is a cache or a credential, or tells of the machine's state, and so changes without
 * any edit. `home` is the config's folder, whose own name and place say nothing about its files. */
bool input_is_incidental(const char *home, const char *path);
/* Whether an incidental file is, by its name or its size, a data set or a model that is kept under
 * .cache/. `real` is the path without links. */
bool input_is_cached_data(const char *path, const char *real);
bool input_is_of_c_library(const char *home, const char *path);
/* Whether every machine has its own copy. */
bool input_is_of_system(const char *path);
bool input_is_shared_library(const char *path);
bool program_is_interpreter(const char *path);
/* Such as ".csv", or "." if the name has none. */
const char *name_ending(const char *name) NEVER_NULL;
/* Whether Python could import it. */
bool input_is_module(const char *path);
/* Whether it is a source for which a run may only ask the date, and then read a cache instead. */
bool input_may_have_cache(const char *path);

/* Whether a glob of "ignore" matches it, or a folder that it is in. */
bool input_is_ignored(const Strings *globs, const char *home, const char *path);
bool inputs_are_all_ignored(const Strings *globs);
