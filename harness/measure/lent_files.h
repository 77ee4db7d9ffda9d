/* A case's "files" in a folder of the user's, where they stay only for one sample. A list of them
 * stands beside them, so that those of a run that was killed can be told from the user's own. */
#pragma once

#include "model/variant.h"

typedef struct {
    Strings paths;
    const char *list_path; /* NULL until the list is open and locked */
    int list;
    Arena arena;
} LentFiles;

/* Nothing of the user's may be in their way. Take them back even if this fails. */
bool files_lend(LentFiles *lent, const char *folder, const InputFiles *files, Error *error);
void files_take_back(LentFiles *lent);
