#include "base/file_copy.h"

#include "base/files.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

const char *link_target(Arena *arena, const char *path) {
    char target[PATH_MAX];
    return arena_copy(arena, target, (size_t)MAX(readlink(path, target, sizeof target), 0));
}

/* The dates are kept, since they tell `make` which generated files are up to date. */
static bool copy_file(const char *from, const char *to, const struct stat *status, Error *error) {
    int source = open(from, O_RDONLY | O_CLOEXEC);
    int copy = source < 0 ? -1
                          : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                 (status->st_mode & 0777) | S_IRUSR | S_IWUSR);
    ssize_t sent = copy < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(copy, source, NULL, INT_MAX);
    bool ok =
        (sent == 0 && futimens(copy, (struct timespec[]){status->st_atim, status->st_mtim}) == 0) ||
        error_errno(error, "cannot copy %s to %s", from, to);
    if (source >= 0)
        close(source);
    return (copy < 0 || close(copy) == 0 || error_errno(error, "cannot write %s", to)) && ok;
}

bool path_copy(const char *from, const char *to, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    struct stat status;
    if (lstat(from, &status) != 0)
        return error_errno(error, "cannot copy %s", from);
    if (S_ISLNK(status.st_mode))
        return symlink(link_target(&arena, from), to) == 0 ||
               error_errno(error, "cannot make the link %s", to);
    if (!S_ISDIR(status.st_mode))
        return copy_file(from, to, &status, error);
    Strings names = folder_names(&arena, from);
    bool ok = folder_make(to, error);
    LIST_EACH (name, names)
        ok = ok && path_copy(path_join(&arena, from, *name), path_join(&arena, to, *name), error);
    return ok;
}
