#include "measure/source_dates.h"

#include "base/elf_file.h"
#include "base/files.h"
#include "base/git.h"
#include "base/hash.h"
#include "cases/build_tools.h"
#include "cases/folder_walk.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *path;
    /* The file's own date in seconds, or minus the number of commits back to its last change. */
    double changed;
} DatedFile;

static bool set_date(const char *path, struct timespec date, Error *error) {
    return utimensat(AT_FDCWD, path, (struct timespec[]){date, date}, AT_SYMLINK_NOFOLLOW) == 0 ||
           error_errno(error, "cannot set the date of %s", path);
}

bool source_backdate(const char *path, Error *error) {
    static const time_t twenty_years_s = 20L * 365 * 24 * 3600;
    struct stat status;
    if (lstat(path, &status) != 0)
        return error_errno(error, "cannot read the date of %s", path);
    status.st_mtim.tv_sec = MAX(status.st_mtim.tv_sec - twenty_years_s, 1);
    return set_date(path, status.st_mtim, error);
}

bool source_date_copy(const char *copy, const char *original, const Strings *names, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    struct stat status;
    LIST_EACH (name, *names)
        if (stat(path_join(&arena, original, *name), &status) == 0 && S_ISREG(status.st_mode) &&
            !set_date(path_join(&arena, copy, *name), status.st_mtim, error))
            return false;
    return true;
}

bool source_backdate_compiled(const char *copy, const char *original, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    Strings names = folder_contents_to_copy(&arena, original);
    LIST_EACH (name, names) {
        const char *path = path_join(&arena, copy, *name);
        if (file_is_compiled(path) && !source_backdate(path, error))
            return false;
    }
    return true;
}

/* A link's own date, or NAN if there is no such file. */
static double date_s(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0
               ? (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9
               : NAN;
}

/* The date of the oldest uncommitted edit, or INFINITY. */
static bool find_first_edit(Arena *arena, const char *top, double *first_s, Error *error) {
    Strings lines;
    if (!git_items(arena, top,
                   STRINGS("status", "--porcelain", "-z", "--no-renames", "--untracked-files=no",
                           "--ignore-submodules"),
                   &lines, error))
        return false;
    LIST_EACH (line, lines)
        *first_s = fmin(*first_s, date_s(path_join(arena, top, *line + strlen("XY "))));
    return true;
}

/* Autotools renews its files together, but a commit shows only those that came out different. With
 * the others left older, make would ask for the very version of automake that wrote them. */
static void date_autotools_together(const Strings *tracked, const HashIndex *by_name,
                                    double latest) {
    if (!hash_index_get(by_name, hash_string(0, AUTOTOOLS_MARK)))
        return;
    LIST_EACH (name, *tracked) {
        DatedFile *file = hash_index_get(by_name, hash_string(0, *name));
        if (file && input_is_from_autotools(*name))
            file->changed = fmax(file->changed, latest);
    }
}

/* Gives each file that has no date of its own the last commit that changed it. */
static bool date_by_commits(Arena *arena, const char *folder, const Strings *tracked,
                            const HashIndex *by_name, Error *error) {
    Strings lines;
    /* The limit keeps this to seconds. Where there is no history to read, all files are as old. */
    if (!git_items(arena, folder,
                   STRINGS("log", "--max-count=10000", "--first-parent", "-m", "--root", "-z",
                           "--name-only", "--no-renames", "--no-show-signature",
                           "--format=tformat:/"),
                   &lines, error))
        return error->kind == ERROR_USAGE;
    double commits = 0, last_autotools_run = -INFINITY;
    LIST_EACH (line, lines) {
        commits += string_equal(*line, "/");
        const char *name = *line + (**line == '\n');
        DatedFile *file = hash_index_get(by_name, hash_string(0, name));
        if (!file)
            continue;
        file->changed = fmax(file->changed, -commits);
        if (input_is_from_autotools(name))
            last_autotools_run = fmax(last_autotools_run, -commits);
    }
    date_autotools_together(tracked, by_name, last_autotools_run);
    return true;
}

static int compare_changes(const void *first, const void *second) {
    double a = ((const DatedFile *)first)->changed, b = ((const DatedFile *)second)->changed;
    return (a > b) - (a < b);
}

/* The steps are so small that the clock has passed the last date before a build can begin. */
static bool date_in_order(DatedFile *files, size_t count, struct timespec date, Error *error) {
    enum { STEP_NS = 1000, SECOND_NS = 1000000000 };
    qsort(files, count, sizeof *files, compare_changes);
    for (size_t i = 0; i < count; i++) {
        date.tv_nsec += i && files[i].changed > files[i - 1].changed ? STEP_NS : 0;
        date.tv_sec += date.tv_nsec / SECOND_NS;
        date.tv_nsec %= SECOND_NS;
        if (!set_date(files[i].path, date, error))
            return false;
    }
    return true;
}

bool source_date_tracked(const char *folder, const Strings *tracked, const char *original,
                         Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    HashIndex by_name SCOPED(hash_index_release) = {0};
    /* A file server has a clock of its own. */
    struct stat now;
    if (utimensat(AT_FDCWD, folder, NULL, 0) != 0 || stat(folder, &now) != 0)
        return error_errno(error, "cannot set the date of %s", folder);
    double first_edit_s = INFINITY;
    if (original && !find_first_edit(&arena, original, &first_edit_s, error))
        return false;
    DatedFile *files = arena_array(&arena, tracked->count, sizeof *files);
    size_t count = 0;
    LIST_EACH (name, *tracked) {
        const char *path = path_join(&arena, folder, *name);
        if (isnan(date_s(path)))
            continue;
        if (file_is_compiled(path)) {
            if (!source_backdate(path, error))
                return false;
            continue;
        }
        /* An edit that was undone counts too, as a file may have been generated from it. */
        double own_s = original ? date_s(path_join(&arena, original, *name)) : NAN;
        files[count] = (DatedFile){path, own_s >= first_edit_s ? own_s : -INFINITY};
        hash_index_set(&by_name, hash_string(0, *name), &files[count++]);
    }
    return !count || (date_by_commits(&arena, folder, tracked, &by_name, error) &&
                      date_in_order(files, count, now.st_mtim, error));
}
