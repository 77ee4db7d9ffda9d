/* Private copies of revisions. Each is a small repository of its own that borrows the user's
 * objects, so a build can ask `git describe`, and nothing that it does reaches the original. */
#pragma once

#include "base/git.h"

#define SUBMODULE_MODE "160000"

/* Copies a commit and its submodules into a new folder. With no folder, it only checks that the
 * submodules can be had. An ERROR_USAGE is the commit's own trouble. */
bool source_copy_commit(const char *repository, const char *commit, const char *folder,
                        Error *error);

/* The same for the `commit` that `outer_commit` has at `path`. `folder` is the outer one's copy. */
bool source_copy_submodule(Arena *arena, const Repository *outer, const char *outer_commit,
                           const char *path, const char *commit, const char *folder, Error *error);
/* Makes the copy's repository, without files or an index. `commit` is its HEAD, and may be NULL. */
bool source_borrow_objects(Arena *arena, const Repository *repository, const char *commit,
                           const char *folder, Error *error);

/* Where git keeps a submodule's objects, even after the working tree has dropped it; or NULL. */
const char *submodule_store(Arena *arena, const Repository *outer, const char *commit,
                            const char *path);
bool fail_for_submodule(const char *top, const char *path, const char *lack, Error *error);
