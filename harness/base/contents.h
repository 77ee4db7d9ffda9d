/* The hashes of files' bytes. A file is read again only if its stat data have changed, and what is
 * known can be kept on the disk for the next command. */
#pragma once

#include "base/hash.h"

#include <sys/stat.h>

/* No file has these hashes. Anything but a regular file counts as absent. */
enum { CONTENT_ABSENT, CONTENT_UNKNOWN };

/* The stat data that change when a file's bytes do, unless someone sets its date back. */
typedef struct {
    uint64_t inode, size;
    int64_t modified_ns;
} FileStamp;

static inline FileStamp file_stamp(const struct stat *status) {
    return (FileStamp){status->st_ino, (uint64_t)status->st_size,
                       (int64_t)status->st_mtim.tv_sec * 1000000000 + status->st_mtim.tv_nsec};
}

/* Whether its date is after that many seconds since 1970. */
bool file_is_newer(const char *path, double time_s);
/* It is -INFINITY if there is no such file. */
double file_modified_s(const char *path);
/* The same for its status, which unlike its date is new after `mv` or `cp -p`. */
double file_changed_s(const char *path);

/* Zeroed, it is ready for use. */
typedef struct {
    Arena arena;
    HashIndex by_path;
    LIST(struct KnownFile *) files;
    unsigned moment;
    bool has_news; /* for contents_save */
} Contents;

/* Gives CONTENT_UNKNOWN for a file that cannot be read. Within one moment, each file is looked at
 * only once. */
Hash contents_of(Contents *contents, const char *path);
/* What the file had when this process last looked, or CONTENT_UNKNOWN if it has not. */
Hash contents_last_seen(const Contents *contents, const char *path);
void contents_next_moment(Contents *contents);

/* The saved file only spares work, so neither can fail. */
void contents_load(Contents *contents, const char *path);
void contents_save(Contents *contents, const char *path);
void contents_release(Contents *contents);
