/* Puts files into a process's folder, and takes out what it left. */
#pragma once

#include "output/output.h"

#include <sys/types.h>
#include <time.h>

/* A file as it was before the process started. */
typedef struct {
    ino_t inode;
    struct timespec date;
    Hash content;
} InputMark;

typedef LIST(InputMark) InputMarks;

/* Leaves the folder empty or gone. */
void workspace_clear(const char *folder);
/* Makes the folder hold these files and nothing else. An ERROR_USAGE is the case's fault, such as
 * text to replace that is not there; an ERROR_MACHINE is not. */
bool workspace_prepare(const char *folder, const InputFiles *files, Error *error);
/* Adds the files to a folder of the user's, where nothing may be in their way. `added` gets the
 * paths to remove afterwards, even if this fails. */
bool workspace_add(const char *folder, const InputFiles *files, Arena *arena, Strings *added,
                   Error *error);
/* Notes the files that the variant's metrics name and that are there already. */
InputMarks workspace_mark_inputs(const char *folder, const Variant *variant, Arena *arena);
/* Adds the files that the variant's metrics name, less the marked ones that it did not write to. */
void workspace_collect(const char *folder, const Variant *variant, const InputMarks *inputs,
                       Arena *arena, Output *output);
/* The variant's preview in base64 if it left a PNG of at most 64 KiB, or else NULL. */
const char *workspace_preview(const char *folder, const Variant *variant, Arena *arena);
