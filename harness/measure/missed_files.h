/* A command that works in the user's shell may need a file that is beside the config or in the
 * working tree, and not in the empty folder or the revision's copy where it runs. */
#pragma once

#include "measure/watch.h"

/* Adds advice to the reason for a failure, if the command names such a file. */
const char *missed_file_advice(Arena *arena, const char *reason, const Variant *variant,
                               const Step *step, const char *folder);
/* Why the traced case is not what the user would run, or NULL. A program that misses its input may
 * take defaults or do nothing, and still exit with 0. */
const char *missed_file_mistake(Arena *arena, const InputWatch *watch, const Tracing *tracing);
/* Likewise if stderr shows that a library was not preloaded, which the loader only warns of. */
const char *missed_preload_mistake(Arena *arena, const Tracing *tracing, const char *errors);
