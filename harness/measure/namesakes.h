/* A file of the user's may be used in place of one of the same name that was made for the case.
 * Every case would then time the same program or the same input. */
#pragma once

#include "measure/watch.h"

/* Leaves a note for namesake_mistake if the traced build did that with one of its "build_files".
 * Only a case can tell that the file was not meant for the run. */
bool namesakes_note_build(const Tracing *tracing, Error *error);
/* Advice if the traced case did that, or NULL. Call it when the command has just ended, while its
 * working folder still holds the files. */
const char *namesake_mistake(Arena *arena, const Tracing *tracing, const char *folder);
/* Likewise, a reason to flag the case if "prepare" put something else in place of one of its
 * "files", as by unpacking an archive. That may be meant, so it is no mistake. */
const char *namesake_doubt(Arena *arena, const Tracing *tracing, const char *folder);
