#include "cases/folder_walk.h"

#include "base/files.h"

#include <string.h>
#include <sys/stat.h>

/* What sweepbench writes must not make its own cases stale. */
static bool may_be_our_output(const char *path) {
    return string_matches(path_last(path), "results|reports");
}

/* Links may loop. */
static bool is_worth_entering(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && !may_be_our_output(path);
}

static void add_at_any_depth(Arena *arena, const char *folder, const char *pattern,
                             Strings *paths) {
    Strings here = sources_matching(arena, folder, pattern);
    LIST_EACH (path, here)
        list_push(arena, paths, *path);
    Strings below = folder_glob_folders(arena, folder, "*");
    LIST_EACH (path, below)
        if (is_worth_entering(*path) && !string_equal(path_last(*path), "__pycache__"))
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

/* What lies within `top` is listed under its own name, if at all. A link to a folder that the walk
 * has come through, or to one above that, would loop. */
static bool leads_to_new_folder(Arena *arena, const char *top, const char *name) {
    const char *path = path_join(arena, top, name), *target = path_absolute(arena, path);
    const char *real_top = path_absolute(arena, top);
    if (!path_is_folder(path) || may_be_our_output(path) || path_within(real_top, target) ||
        path_within(target, real_top))
        return false;
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++) {
        const char *above = arena_printf(arena, "%s/%.*s", top, (int)(slash - name), name);
        if (path_within(target, path_absolute(arena, above)))
            return false;
    }
    return true;
}

const char *link_within_copy(Arena *arena, const char *top, const char *name) {
    const char *path = path_join(arena, top, name);
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISLNK(status.st_mode))
        return NULL;
    const char *target = path_within(path_absolute(arena, top), path_absolute(arena, path));
    if (!target)
        return NULL;
    for (const char *slash = target; (slash = strchr(slash, '/')); slash++)
        if (may_be_our_output(arena_copy(arena, target, (size_t)(slash - target))))
            return NULL;
    target = *target ? target : ".";
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
        target = arena_printf(arena, "../%s", target);
    return target;
}

static void add_contents(Arena *arena, const char *top, const char *prefix, bool follows_links,
                         Strings *names) {
    Strings entries = folder_names(arena, path_join(arena, top, prefix));
    LIST_EACH (entry, entries) {
        const char *name = arena_printf(arena, "%s%s", prefix, *entry),
                   *path = path_join(arena, top, name);
        if (path_is_file(path) || path_is_folder(path))
            list_push(arena, names, name);
        if (is_worth_entering(path) || (follows_links && leads_to_new_folder(arena, top, name)))
            add_contents(arena, top, arena_printf(arena, "%s/", name), follows_links, names);
    }
}

Strings folder_contents(Arena *arena, const char *folder) {
    Strings names = {0};
    add_contents(arena, folder, "", false, &names);
    return names;
}

Strings folder_contents_to_copy(Arena *arena, const char *folder) {
    Strings names = {0};
    add_contents(arena, folder, "", true, &names);
    return names;
}
