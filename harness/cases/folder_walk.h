/* Lists the files under a folder of the user's, for a key or a copy. */
#pragma once

#include "base/text.h"

/* The pattern is a glob from `home`, in which a part that is two stars stands for folders to any
 * depth. A folder stands for all the files under it. The order is always the same. */
Strings sources_matching(Arena *arena, const char *home, const char *pattern);
/* The files and folders under a folder, as paths from it, with each folder before its contents.
 * Links to folders, and folders named results or reports, are listed but not entered. */
Strings folder_contents(Arena *arena, const char *folder);
/* Likewise, with what links to folders lead to, unless they loop or stay links in the copy. */
Strings folder_contents_to_copy(Arena *arena, const char *folder);
/* If `name` is a link to something else that is copied with `top`, the relative path that it has as
 * a link in the copy; else NULL. A second copy would miss what is later written to the first. */
const char *link_within_copy(Arena *arena, const char *top, const char *name);
