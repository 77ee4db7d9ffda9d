/* The files that an entry of "sources", or a folder to copy, stands for. */
#ifndef CASES_SOURCES_H
#define CASES_SOURCES_H

#include "base/text.h"

/* The pattern is a glob from `home`, in which a part that is two stars stands for folders to any
 * depth. A folder stands for all the files under it. The order is always the same. */
Strings sources_matching(Arena *arena, const char *home, const char *pattern);

/* The files and folders under a folder, as paths from it, with each folder before its contents.
 * Links to folders, and folders named results or reports, are listed but not entered. */
Strings folder_contents(Arena *arena, const char *folder);

#endif
