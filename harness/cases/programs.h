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
