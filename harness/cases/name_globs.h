/* The glob by which a program seems to have chosen its files from a folder that it listed. */
#pragma once

#include "base/text.h"

/* What the names that were read begin and end with, as in "in_*.csv". NULL if they are fewer than
 * two, or if that fits one of those that were passed over. */
const char *name_glob_infer(Arena *arena, const Strings *read, const Strings *passed_over);
/* The glob is `length` bytes long. One without a star fits nothing. */
bool name_glob_fits(const char *glob, size_t length, const char *name);
/* Adds words that leave out these outputs, and the like ones of other cases and samples, but none
 * of the names that were read. Each is a name or a glob, between "!" and a slash. */
void name_globs_leave_out(Text *words, Arena *arena, const Strings *outputs, const Strings *read);
bool name_is_left_out(const char *words, const char *name);
