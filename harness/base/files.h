/* Files and paths. */
#pragma once

#include "base/text.h"

/* Appends the file to `text`. One of more than `limit` bytes is a usage error. */
bool file_read(const char *path, size_t limit, Text *text, Error *error);
/* Appends as much of that part of an open file as can be read. */
void fd_read_part(int fd, uint64_t offset, uint64_t length, Text *text);
/* Reads as much as fits before a NUL, in one call and with no allocation. Returns the number of
 * bytes, which is 0 if it cannot be read. */
size_t file_read_start(const char *path, char *start, size_t room);
/* Whether it is a regular file whose start, up to 255 bytes or a NUL, matches `choices`, as in
 * string_matches. */
bool file_begins_like(const char *path, const char *choices);
/* All of a file such as those under /proc and /sys, or its first line. NULL if it cannot be read.
 */
char *file_text(Arena *arena, const char *path);
char *file_first_line(Arena *arena, const char *path);
/* Writes beside `path` and renames, so that a reader sees the old file or the new, never part. */
bool file_replace(const char *path, const Text *content, Error *error);
/* Both go on after short transfers and signals. On failure errno is set, to EPIPE at the end. */
bool fd_write_all(int fd, const void *bytes, size_t length);
bool fd_read_all(int fd, void *bytes, size_t length);

/* Makes the folder and its parents. */
bool folder_make(const char *path, Error *error);
/* Likewise, and proves that a byte can be written there. */
bool folder_make_writable(const char *path, Error *error);
/* Removes the half-written files that a killed file_replace has left in a folder. */
void folder_remove_leftovers(const char *path);
/* Removes a folder and all in it, following no links. */
void folder_remove(const char *path);
/* The sorted names in a folder. It sets errno, to 0 if the folder could be read. */
Strings folder_names(Arena *arena, const char *path);
/* Those that end in `suffix`, hidden ones aside. A folder that does not exist has none. */
bool folder_list(Arena *arena, const char *path, const char *suffix, Strings *names, Error *error);
/* The paths of the files that a glob matches, sorted. A relative one starts from `folder`. */
Strings folder_glob(Arena *arena, const char *folder, const char *pattern);
Strings folder_glob_folders(Arena *arena, const char *folder, const char *pattern);

/* Puts a file, or a folder's list of names, on the disk where that can be done. */
void path_flush(const char *path);
bool path_is_folder(const char *path);
bool path_is_file(const char *path);
bool path_is_link(const char *path);
bool path_is_executable(const char *path);
/* It goes by the name alone. */
bool path_is_script(const char *path);
/* An absolute `name` stands alone, and a leading "./" is dropped from either part. */
const char *path_join(Arena *arena, const char *folder, const char *name) NEVER_NULL;
const char *path_parent(Arena *arena, const char *path) NEVER_NULL;
const char *path_last(const char *path) NEVER_NULL;
/* What follows the folder in the path, which is "" for the folder itself; or NULL. */
const char *path_within(const char *folder, const char *path);
/* From the root, with links resolved if the path exists. */
const char *path_absolute(Arena *arena, const char *path) NEVER_NULL;
/* Looks for a program in a list such as $PATH (NULL means $PATH). Returns NULL if there is none. */
const char *path_search(Arena *arena, const char *program, const char *folders);
/* The folder of the running executable, which also holds the launcher and kernels/. */
const char *path_of_installation(Arena *arena) NEVER_NULL;
