/* Puts files into a process's folder, and takes out what it left. */
#pragma once

#include "output/output.h"

#include <stdio.h>
#include <sys/types.h>
#include <time.h>

/* A file as it was before the process started. */
typedef struct {
    ino_t inode;
    struct timespec date;
    size_t size;
    Hash content;
    char *witness, witness_byte; /* a mapped byte that keeps this value until the file is emptied */
    FILE *added_part;            /* what was appended, once that has been read */
} InputMark;

typedef LIST(InputMark) InputMarks;

/* Leaves the folder empty or gone. */
void workspace_clear(const char *folder);
/* Makes the folder hold these files and nothing else. An ERROR_USAGE is the case's fault, such as
 * text to replace that is not there; an ERROR_MACHINE is not. */
bool workspace_prepare(const char *folder, const InputFiles *files, Error *error);
bool workspace_write(const char *folder, const InputFile *input, Error *error);
/* Notes the files that the variant's metrics name and that are there already. */
InputMarks workspace_mark_inputs(const char *folder, const Variant *variant, Arena *arena);
void workspace_release_marks(InputMarks *marks);
/* Adds the files that the variant's metrics name, less the bytes that they had when marked. */
void workspace_collect(const char *folder, const Variant *variant, const InputMarks *inputs,
                       Arena *arena, Output *output);
/* The variant's preview in base64 if it left a PNG of at most 64 KiB, or else NULL. */
const char *workspace_preview(const char *folder, const Variant *variant, Arena *arena);
