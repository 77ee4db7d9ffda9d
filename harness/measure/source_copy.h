/* Private copies of revisions. Each is a small repository of its own that borrows the user's
 * objects, so a build can ask `git describe`, and nothing that it does reaches the original. */
#pragma once

#include "base/hash.h"

/* Copies a commit and its submodules into a new folder. With no folder, it only checks that the
 * submodules can be had. An ERROR_USAGE is the commit's own trouble. */
bool source_copy_commit(const char *repository, const char *commit, const char *folder,
                        Error *error);

typedef struct {
    const char *top;
    Strings outputs;    /* the absolute folders of results and reports, which are left out */
    const char *config; /* it is copied, but an edit to it changes no program */
} WorkingTree;

/* Gives a digest of the files that git tracks or would add, less untracked compiled ones, CMake's
 * build folders and virtual environments. With a `folder`, it copies them there first, and the
 * digest is that of the copy. */
bool working_tree_take(const WorkingTree *tree, const char *folder, Hash *digest, Error *error);
/* Copies a folder that working_tree_take has made, into a new one. */
bool source_copy_folder(const char *from, const char *to, Error *error);
