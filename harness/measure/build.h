/* One run of a variant's `build`. Its steps are apart, so that builders.c can have several under
 * way. What a build read is kept beside its result. */
#pragma once

#include "measure/runner.h"

typedef struct {
    const Variant *variant;
    const Recipe *recipe;
    Launcher *launcher;
    /* build_begin fills in the rest. The result is in the runner's arena. */
    Tracing tracing;
    Launch launch;
    HelperResult *result;
    bool is_running;
} Build;

/* A file in the recipe's key that is no longer what was hashed, or NULL. */
const char *recipe_changed_file(CaseContext *context, const Recipe *recipe);
/* Whether the folder has a finished build whose inputs are as they were. */
bool build_is_current(Runner *runner, const Variant *variant, const char *folder);
/* Removes the case's build if a file that it left outside its folder, and that the case reads, has
 * been replaced since, as by the build of another tuning. Returns whether it did. */
bool build_drop_if_overwritten(Runner *runner, const Case *sweep_case, const char *folder);

/* Fills the build's folder and starts its process. Release the build in any case. */
bool build_begin(Runner *runner, Build *build, double timeout_s, Error *error);
bool build_await(Runner *runner, Build *build, Error *error);
/* Marks a good build as finished, unless an input was edited meanwhile. The tracing names that. */
bool build_keep(Runner *runner, Build *build, Error *error);
void build_release(Build *build);
