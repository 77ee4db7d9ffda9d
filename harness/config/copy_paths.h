/* Leads the absolute paths in a line of `time --revisions` into each revision's copy.
 *
 * A program or script in the repository means each revision's own, and so does a tracked file that
 * a build names. Data stays where it is, as does a new script, which no commit has. */
#pragma once

#include "base/text.h"

typedef struct {
    Arena *arena;
    const char *top; /* of the working tree; NULL if the commands do not run in copies of it */
    Strings sources; /* the files and folders that all revisions are to share */
} CopyPaths;

/* The same place under {source_dir}, or NULL for a path that does not lead into the repository. */
const char *path_in_copy(const CopyPaths *paths, const char *path);
const char *word_for_copy(const CopyPaths *paths, const char *word, bool is_first, bool of_build);
const char *line_for_copy(const CopyPaths *paths, const char *line, bool of_build);

/* Whether it is in a virtual environment, or the like, that is kept in the working tree at `top`.
 * No copy has that. */
bool path_is_of_environment(Arena *arena, const char *top, const char *path);
