/* What `compare` prints. */
#pragma once

#include "analysis/comparison.h"
#include "report/table/table.h"

Table comparison_table(Arena *arena, const Comparison *comparison, const char *title);
/* `before` and `after` name the two sides. */
void comparison_write(Text *out, const Comparison *comparison, const char *before,
                      const char *after, Format format);
/* Reasons to doubt the verdicts: drift between runs, too few samples, different machines. */
Strings comparison_warnings(Arena *arena, const Comparison *comparison);
