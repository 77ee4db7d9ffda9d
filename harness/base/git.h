/* Asks git about a repository. Nothing here writes to one that the user has. */
#pragma once

#include "base/text.h"

/* Git sets these for its hooks. With them, a command in a private copy would act on the user's
 * repository and index. They are choices for string_matches. */
#define GIT_LOCATING_VARIABLES                                                                     \
    "GIT_DIR=*|GIT_WORK_TREE=*|GIT_INDEX_FILE=*|GIT_COMMON_DIR=*|GIT_OBJECT_DIRECTORY=*|GIT_"      \
    "PREFIX=*"

/* Runs git in the folder, and appends what it prints to `out`, which may be NULL. It takes no
 * launcher, since a config needs git before there is one. The error is git's own complaint. */
bool git_run(const char *folder, Strings words, Text *out, Error *error);
/* What it prints, less the last newline, in the arena; or NULL if it fails. */
char *git_answer(Arena *arena, const char *folder, Strings words);
/* The same for output that has a NUL after each item. */
bool git_items(Arena *arena, const char *folder, Strings words, Strings *items, Error *error);

typedef struct {
    const char *top;    /* the working tree, or the repository itself if it is bare */
    const char *prefix; /* the way from there to the folder that was asked about: "" or "src/" */
    const char *common; /* the folder with the objects, which is usually .git */
    bool is_bare, is_shallow;
} Repository;

/* Finds the repository that the folder is in. The strings are in the arena. */
bool repository_find(Arena *arena, const char *folder, Repository *repository, Error *error);
