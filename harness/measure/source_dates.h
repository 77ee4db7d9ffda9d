/* The dates of the files in a copy of sources, which tell `make` what to build. Those that a
 * checkout leaves depend on the files' names and on chance, so two copies of the same code could
 * give two programs. */
#pragma once

#include "base/text.h"

/* For what an earlier build may have left, which `make` must not find up to date. All such files go
 * back by the same years, so they keep their order. */
bool source_backdate(const char *path, Error *error);
/* Backdates the compiled files among the `tracked`, and dates the others to the present, in the
 * order of their last change. So a committed file is generated again just if its source has changed
 * since. `original` is the working tree that was copied with its dates, or NULL for a commit. */
bool source_date_tracked(const char *folder, const Strings *tracked, const char *original,
                         Error *error);
/* Gives the named files in a folder's copy the dates of their originals. */
bool source_date_copy(const char *copy, const char *original, const Strings *names, Error *error);
/* Backdates the compiled files in a folder's copy, which may have been made with other flags. */
bool source_backdate_compiled(const char *copy, const char *original, Error *error);
