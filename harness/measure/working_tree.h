/* The revision ".": a digest of its files, and a private copy of them like that of a commit. */
#pragma once

#include "base/hash.h"

typedef struct {
    const char *top;
    Strings outputs;    /* the absolute folders of results and reports, which are left out */
    const char *config; /* it is copied, but an edit to it changes no program */
} WorkingTree;

/* Gives a digest of the files that git tracks or would add, less untracked compiled ones, CMake's
 * build folders and virtual environments. With a `folder`, it copies them there first, and the
 * digest is that of the copy. */
bool working_tree_take(const WorkingTree *tree, const char *folder, Hash *digest, Error *error);
