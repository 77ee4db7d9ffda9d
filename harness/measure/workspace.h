/* Puts files into a process's folder, and takes out what it left. */
#ifndef MEASURE_WORKSPACE_H
#define MEASURE_WORKSPACE_H

#include "output/output.h"

#include <sys/types.h>
#include <time.h>

/* An input as it was before the process started. */
typedef struct {
    const InputFile *file;
    ino_t inode;
    struct timespec date;
} InputMark;

typedef LIST(InputMark) InputMarks;

/* Leaves the folder empty or gone. */
void workspace_clear(const char *folder);
/* Makes the folder hold these files and nothing else. An ERROR_USAGE is the case's fault, such as
 * text to replace that is not there; an ERROR_MACHINE is not. */
bool workspace_prepare(const char *folder, const InputFiles *files, Error *error);
InputMarks workspace_mark_inputs(const char *folder, const InputFiles *files, Arena *arena);
/* Adds the files that the variant's metrics name, less the inputs that it did not write to. */
void workspace_collect(const char *folder, const Variant *variant, const InputMarks *inputs,
                       Arena *arena, Output *output);
/* Returns the variant's preview in base64 if it left a PNG of at most 64 KiB, and NULL otherwise.
 */
const char *workspace_preview(const char *folder, const Variant *variant, Arena *arena);

#endif
