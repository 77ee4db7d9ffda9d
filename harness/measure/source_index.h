/* The index of a working tree's copy, and the files that only the index has. */
#pragma once

#include "base/git.h"
#include "base/hash.h"

typedef struct {
    const char *mode, *object, *path;
} IndexEntry;
typedef LIST(IndexEntry) IndexEntries;

/* A build may ask git which files there are, so the copy has what the user has staged. */
bool index_copy(Arena *arena, const char *top, const char *head, const char *folder, Error *error);
/* Many builds run `git submodule update`, which moves a submodule to the commit in the index. */
bool index_stage_submodule(Arena *arena, const char *folder, const char *name, Error *error);

/* Lists what a sparse checkout leaves out. A commit's copy is whole, so the working tree's must be
 * too: those files are not deleted. */
bool sparse_list(Arena *arena, const char *top, IndexEntries *entries, Error *error);
/* Adds them to the digest, and checks them out if there is a `folder`. */
bool sparse_take_files(Arena *arena, const IndexEntries *entries, const char *folder, Hash *digest,
                       Error *error);
bool sparse_take_submodules(Arena *arena, const Repository *repository, const IndexEntries *entries,
                            const char *folder, Error *error);
