#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

bool file_read(const char *path, size_t limit, Text *text, Error *error) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_errno(error, "cannot read %s", path);
    bool ok = true;
    char chunk[16384];
    for (size_t total = 0; ok;) {
        ssize_t got = read(fd, chunk, sizeof chunk);
        if (got == 0)
            break;
        if (got < 0)
            ok = errno == EINTR || error_errno(error, "cannot read %s", path);
        else if ((total += (size_t)got) > limit)
            ok = error_usage(error, "%s: larger than the limit of %zu KiB", path, limit / 1024);
        else
            text_add_bytes(text, chunk, (size_t)got);
    }
    close(fd);
    return ok;
}

/* The length may come from a damaged header, so it must not decide how much is allocated. */
void fd_read_part(int fd, uint64_t offset, uint64_t length, Text *text) {
    char chunk[65536];
    while (length) {
        ssize_t got = pread(fd, chunk, MIN(length, sizeof chunk), (off_t)offset);
        if (got <= 0)
            return;
        text_add_bytes(text, chunk, (size_t)got);
        offset += (uint64_t)got;
        length -= (uint64_t)got;
    }
}

size_t file_read_start(const char *path, char *start, size_t room) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t got = fd < 0 ? 0 : read(fd, start, room - 1);
    if (fd >= 0)
        close(fd);
    size_t length = got > 0 ? (size_t)got : 0;
    start[length] = 0;
    return length;
}

bool file_begins_like(const char *path, const char *choices) {
    char start[256];
    return path_is_file(path) && file_read_start(path, start, sizeof start) &&
           string_matches(start, choices);
}

char *file_text(Arena *arena, const char *path) {
    Text text = {0};
    Error ignored;
    bool ok = file_read(path, 1 << 30, &text, &ignored);
    char *string = text_finish(&text, arena);
    return ok ? string : NULL;
}

char *file_first_line(Arena *arena, const char *path) {
    char *text = file_text(arena, path);
    return strsep(&text, "\n");
}

bool fd_write_all(int fd, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t wrote = write(fd, (const char *)bytes + done, length - done);
        if (wrote < 0 && errno != EINTR)
            return false;
        done += wrote > 0 ? (size_t)wrote : 0;
    }
    return true;
}

bool fd_read_all(int fd, void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t got = read(fd, (char *)bytes + done, length - done);
        if (got == 0)
            errno = EPIPE;
        if (got <= 0 && errno != EINTR)
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

/* Leaves errno set and no file behind on failure. */
static bool write_new_file(const char *path, const char *bytes, size_t length) {
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0)
        return false;
    int cause = fd_write_all(fd, bytes, length) ? 0 : errno;
    if (close(fd) != 0 && !cause)
        cause = errno;
    if (cause)
        unlink(path);
    errno = cause;
    return !cause;
}

static const char TEMPORARY_PREFIX[] = ".writing-";

static const char *temporary_prefix_of_host(Arena *arena) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    return arena_printf(arena, "%s%s-", TEMPORARY_PREFIX, host);
}

/* Unique among the processes of all hosts that share the folder. */
static const char *temporary_in(Arena *arena, const char *folder) {
    return arena_printf(arena, "%s/%s%ld", folder, temporary_prefix_of_host(arena), (long)getpid());
}

/* Another host's processes cannot be seen, but none takes a day to write a file. */
static bool is_abandoned(const char *path, const char *own_prefix) {
    enum { DAY_S = 86400 };
    const char *name = path_last(path);
    char *end = NULL;
    long pid =
        string_starts_with(name, own_prefix) ? strtol(name + strlen(own_prefix), &end, 10) : 0;
    struct stat status;
    return (pid > 0 && pid <= INT_MAX && !*end && kill((pid_t)pid, 0) != 0 && errno == ESRCH) ||
           (lstat(path, &status) == 0 && time(NULL) - status.st_mtime > DAY_S);
}

void folder_remove_leftovers(const char *path) {
    Arena arena SCOPED(arena_release) = {0};
    Strings paths = folder_glob(&arena, path, arena_printf(&arena, "%s*", TEMPORARY_PREFIX));
    LIST_EACH (leftover, paths)
        if (is_abandoned(*leftover, temporary_prefix_of_host(&arena)))
            unlink(*leftover);
}

bool file_replace(const char *path, const Text *content, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    const char *temporary = temporary_in(&arena, path_parent(&arena, path));
    bool ok = write_new_file(temporary, text_string(content), content->length) &&
              rename(temporary, path) == 0;
    if (!ok) {
        error_format_errno(error, "cannot write %s", path);
        unlink(temporary);
    }
    return ok;
}

bool folder_make(const char *path, Error *error) {
    if (path_is_folder(path))
        return true;
    Arena arena SCOPED(arena_release) = {0};
    const char *parent = path_parent(&arena, path);
    bool ok = string_equal(parent, path) || folder_make(parent, error);
    if (ok && mkdir(path, 0777) != 0 && !(errno == EEXIST && path_is_folder(path)))
        return error_errno(error, "cannot make the folder %s", path);
    return ok;
}

bool folder_make_writable(const char *path, Error *error) {
    if (!folder_make(path, error))
        return false;
    folder_remove_leftovers(path);
    Arena arena SCOPED(arena_release) = {0};
    const char *probe = temporary_in(&arena, path);
    bool ok = write_new_file(probe, "\n", 1) || error_errno(error, "cannot write in %s", path);
    unlink(probe);
    return ok;
}

static int is_child(const struct dirent *entry) {
    return !string_matches(entry->d_name, ".|..");
}

/* A program may leave read-only folders, which their owner must open up before emptying them. */
static void remove_at(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0 || errno != EISDIR ||
        unlinkat(parent, name, AT_REMOVEDIR) == 0 || errno == EBUSY)
        return;
    if (fchmodat(parent, name, 0700, 0) != 0 && errno == ENOENT)
        return;
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder)
        return;
    for (struct dirent *entry; (entry = readdir(folder));)
        if (is_child(entry))
            remove_at(fd, entry->d_name);
    closedir(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void folder_remove(const char *path) {
    remove_at(AT_FDCWD, path);
}

Strings folder_names(Arena *arena, const char *path) {
    Strings names = {0};
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_child, alphasort), cause = count < 0 ? errno : 0;
    for (int i = 0; i < count; i++) {
        list_push(arena, &names, arena_string(arena, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    errno = cause;
    return names;
}

bool folder_list(Arena *arena, const char *path, const char *suffix, Strings *names, Error *error) {
    *names = (Strings){0};
    Strings all = folder_names(arena, path);
    if (errno && errno != ENOENT && errno != ENOTDIR)
        return error_errno(error, "cannot read %s", path);
    LIST_EACH (name, all)
        if (**name != '.' && string_ends_with(*name, suffix))
            list_push(arena, names, *name);
    return true;
}

static Strings glob_for(Arena *arena, const char *folder, const char *pattern,
                        bool (*is_wanted)(const char *)) {
    Text whole SCOPED(text_release) = {0};
    for (const char *at = folder; *pattern != '/' && *at; at++)
        text_printf(&whole, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    text_printf(&whole, "%s%s", *pattern == '/' ? "" : "/", pattern);
    Strings paths = {0};
    glob_t matches;
    if (glob(whole.bytes, 0, NULL, &matches) == 0)
        for (size_t i = 0; i < matches.gl_pathc; i++)
            if (is_wanted(matches.gl_pathv[i]))
                list_push(arena, &paths, arena_string(arena, matches.gl_pathv[i]));
    globfree(&matches);
    return paths;
}

Strings folder_glob(Arena *arena, const char *folder, const char *pattern) {
    return glob_for(arena, folder, pattern, path_is_file);
}

Strings folder_glob_folders(Arena *arena, const char *folder, const char *pattern) {
    return glob_for(arena, folder, pattern, path_is_folder);
}

void path_flush(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

bool path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool path_is_script(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && string_matches(dot + 1, "py|sh|bash|pl|rb|js|mjs|jl|R|lua|jar|tcl|awk");
}

bool path_is_executable(const char *path) {
    return path_is_file(path) && access(path, X_OK) == 0;
}

const char *path_join(Arena *arena, const char *folder, const char *name) {
    while (string_starts_with(name, "./") && name[2] != '/')
        name += 2;
    if (name[0] == '/' || string_equal(folder, "."))
        return arena_copy(arena, name, strlen(name));
    return arena_printf(arena, "%s%s%s", folder, string_ends_with(folder, "/") ? "" : "/", name);
}

const char *path_parent(Arena *arena, const char *path) {
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    const char *slash = memrchr(path, '/', length);
    return !slash ? "." : arena_copy(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

const char *path_last(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_within(const char *folder, const char *path) {
    size_t length = string_equal(folder, "/") ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

const char *path_absolute(Arena *arena, const char *path) {
    char buffer[PATH_MAX];
    if (realpath(path, buffer))
        return arena_copy(arena, buffer, strlen(buffer));
    return path_join(arena, getcwd(buffer, sizeof buffer) ? buffer : ".", path);
}

const char *path_search(Arena *arena, const char *program, const char *folders) {
    if (!folders)
        folders = getenv("PATH");
    if (!folders)
        folders = "/usr/local/bin:/usr/bin:/bin";
    for (;; folders++) {
        size_t length = strcspn(folders, ":");
        const char *folder = length ? arena_copy(arena, folders, length) : ".";
        /* The program's own link stays unresolved: that is how Python finds its environment. */
        const char *path = path_join(arena, path_absolute(arena, folder), program);
        if (path_is_executable(path))
            return path;
        folders += length;
        if (!*folders)
            return NULL;
    }
}

const char *path_of_installation(Arena *arena) {
    return path_parent(arena, path_absolute(arena, "/proc/self/exe"));
}
