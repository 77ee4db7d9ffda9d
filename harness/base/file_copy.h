/* Copies files with their dates, and follows no links. */
#pragma once

#include "base/text.h"

/* Copies a file, a link or a whole folder to a new path. */
bool path_copy(const char *from, const char *to, Error *error);
/* It is empty if the path is no link. */
const char *link_target(Arena *arena, const char *path);
