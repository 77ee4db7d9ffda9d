#include "cases/sources.h"

#include "base/files.h"

#include <string.h>
#include <sys/stat.h>

/* Links may loop, and what sweepbench writes must not make its own cases stale. */
static bool is_worth_entering(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
           !string_matches(path_last(path), "results|reports");
}

static void add_at_any_depth(Arena *arena, const char *folder, const char *pattern,
                             Strings *paths) {
    Strings here = sources_matching(arena, folder, pattern);
    LIST_EACH (path, here)
        list_push(arena, paths, *path);
    Strings below = folder_glob_folders(arena, folder, "*");
    LIST_EACH (path, below)
        if (is_worth_entering(*path))
            add_at_any_depth(arena, *path, pattern, paths);
}

Strings sources_matching(Arena *arena, const char *home, const char *pattern) {
    const char *top, *rest = "*", *stars = strstr(pattern, "**");
    if (stars && (stars == pattern || stars[-1] == '/')) {
        top = arena_printf(arena, "%.*s.", (int)(stars - pattern), pattern);
        rest = stars[2] == '/' ? stars + 3 : stars + 1;
    } else if (path_is_folder(path_join(arena, home, pattern)) && !strpbrk(pattern, "*?[")) {
        top = pattern;
    } else {
        return folder_glob(arena, home, pattern);
    }
    Strings paths = {0}, tops = folder_glob_folders(arena, home, top);
    LIST_EACH (folder, tops)
        add_at_any_depth(arena, *folder, rest, &paths);
    return paths;
}

static void add_contents(Arena *arena, const char *top, const char *prefix, Strings *names) {
    Strings entries = folder_names(arena, path_join(arena, top, prefix));
    LIST_EACH (entry, entries) {
        const char *name = arena_printf(arena, "%s%s", prefix, *entry),
                   *path = path_join(arena, top, name);
        if (path_is_file(path) || path_is_folder(path))
            list_push(arena, names, name);
        if (is_worth_entering(path))
            add_contents(arena, top, arena_printf(arena, "%s/", name), names);
    }
}

Strings folder_contents(Arena *arena, const char *folder) {
    Strings names = {0};
    add_contents(arena, folder, "", &names);
    return names;
}
