/* Finds and fingerprints the files that a case runs or reads. Each is read once. */
#pragma once

#include "cases/inputs.h"
#include "model/sweep.h"

typedef enum {
    WORD_PROGRAM,  /* beside the config, or on the PATH if it has no slash */
    WORD_ARGUMENT, /* a file only if it names a script or program, since others may be outputs */
    WORD_BUILD_ARGUMENT, /* any file that exists */
    WORD_INPUT,          /* a file that must exist */
    WORD_COPY,           /* a file or a folder that must exist */
    WORD_SOURCES,        /* a glob that must match */
} WordRole;

typedef struct {
    const char *path;
    Hash content;
} Fingerprint;

typedef struct {
    const char *word;    /* with its placeholders filled */
    const char *path;    /* absolute; NULL if the word is not a file */
    const char *problem; /* why a file that is needed cannot be had, or NULL */
    bool is_bare_name;   /* a program that is named without a folder */
    bool on_path; /* found on the PATH: a tool of the machine's, not part of the user's work */
    Hash content;
    LIST(Fingerprint) files;
    HashIndex paths; /* of those */
} WordFiles;

/* Remembers what has been found. A zeroed one is ready for use. */
typedef struct {
    Arena arena;
    HashIndex by_word;
    PresentFiles files;
} Programs;

/* Finds the files behind a word whose placeholders have been filled. `folders` is the PATH, or
 * NULL for the inherited one. */
WordFiles *programs_find(Programs *programs, const Variant *variant, const char *word,
                         WordRole role, const char *folders) NEVER_NULL;
/* The path of a file whose bytes, in the present moment, are not those that were hashed; or NULL.
 */
const char *word_files_changed(Programs *programs, const WordFiles *found);
/* Has every word looked up again, so that products that are added next count as such. */
void programs_forget_words(Programs *programs);
void programs_release(Programs *programs);

/* The files and folders under a folder, as paths from it, with each folder before its contents.
 * Links to folders, and folders named results or reports, are listed but not entered. */
Strings folder_contents(Arena *arena, const char *folder);
/* Likewise, with what links to folders lead to, unless they loop or stay links in the copy. */
Strings folder_contents_to_copy(Arena *arena, const char *folder);
/* If `name` is a link to something else that is copied with `top`, the relative path that it has as
 * a link in the copy; else NULL. A second copy would miss what is later written to the first. */
const char *link_within_copy(Arena *arena, const char *top, const char *name);
