/* What the `profile` observer's lines are called, and their file. */
#pragma once

#include "analysis/profile.h"

/* "120 ms more in solve (cg.c:41) and 20 ms more in libm.so.6", from at least one line. */
const char *extra_time_phrase(Arena *arena, const Culprits *lines);
void causes_write_csv(Text *out, Arena *arena, const Analysis *analysis);
