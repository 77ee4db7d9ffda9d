#include "measure/lent_files.h"

#include "base/files.h"
#include "measure/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_later(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/* What has changed since the list was dated may hold the user's work, so it is only moved aside. */
static void clear_earlier(LentFiles *lent, const char *folder) {
    Text names SCOPED(text_release) = {0};
    struct stat list, left;
    if (fstat(lent->list, &list) == 0)
        fd_read_part(lent->list, 0, (uint64_t)list.st_size, &names);
    for (size_t at = 0; at < names.length; at += strlen(names.bytes + at) + 1) {
        const char *path = path_join(&lent->arena, folder, names.bytes + at);
        if (!names.bytes[at] || lstat(path, &left) != 0)
            continue;
        if (S_ISREG(left.st_mode) && !is_later(left.st_ctim, list.st_mtim))
            unlink(path);
        else
            rename(path, arena_printf(&lent->arena, "%s.interrupted-%ld", path,
                                      (long)list.st_mtim.tv_sec));
    }
}

static bool open_list(LentFiles *lent, const char *folder, Error *error) {
    const char *path = path_join(&lent->arena, folder, ".sweepbench-files");
    lent->list = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (lent->list < 0)
        return error_errno(error, "cannot write %s", path);
    if (flock(lent->list, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(lent->list);
        return error_usage(error, "another run has its \"files\" in %s", folder);
    }
    lent->list_path = path;
    return true;
}

bool files_lend(LentFiles *lent, const char *folder, const InputFiles *files, Error *error) {
    if (!files->count)
        return true;
    if (!open_list(lent, folder, error))
        return false;
    clear_earlier(lent, folder);
    Text names SCOPED(text_release) = {0};
    LIST_EACH (file, *files) {
        const char *path = path_join(&lent->arena, folder, file->name);
        if (lstat(path, &(struct stat){0}) == 0)
            return error_usage(error,
                               "%s exists, and \"files\" overwrites nothing in a \"cwd\"; take "
                               "it out of \"files\", or move it away",
                               path);
        text_add_bytes(&names, file->name, strlen(file->name) + 1);
    }
    if (ftruncate(lent->list, 0) != 0 || !fd_write_all(lent->list, names.bytes, names.length))
        return error_errno(error, "cannot write %s", lent->list_path);
    LIST_EACH (file, *files) {
        list_push(&lent->arena, &lent->paths, path_join(&lent->arena, folder, file->name));
        if (!workspace_write(folder, file, error))
            return false;
    }
    futimens(lent->list, NULL);
    return true;
}

void files_take_back(LentFiles *lent) {
    LIST_EACH (path, lent->paths)
        folder_remove(*path);
    if (lent->list_path) {
        unlink(lent->list_path);
        close(lent->list);
    }
    arena_release(&lent->arena);
}
