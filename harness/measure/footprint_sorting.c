#include "measure/footprint_sorting.h"

#include "base/files.h"
#include "cases/build_tools.h"
#include "cases/input_rules.h"

#include <string.h>

/* A folder that was renamed brings all its files along. */
bool sorting_is_written(const Sorting *sorting, const char *path) {
    for (; sorting->written.count && path[1]; path = path_parent(sorting->arena, path))
        if (hash_index_get(&sorting->written, hash_string(0, path)))
            return true;
    return false;
}

bool sorting_is_own(const Sorting *sorting, const char *path) {
    LIST_EACH (own, sorting->setting->own)
        if (path_within(*own, path))
            return true;
    return false;
}

/* Such a path leads elsewhere after another build, so the file counts under its own name. */
bool sorting_passes_built_link(const Sorting *sorting, const char *path) {
    LIST_EACH (link, sorting->built_links)
        if (path_within(*link, path))
            return true;
    return false;
}

bool sorting_is_incidental(const Sorting *sorting, const char *path) {
    return input_is_incidental(sorting->setting->files->home, path);
}

void sorting_add_input(Sorting *sorting, Input input) {
    input.of_build = sorting->setting->of_build;
    list_push(sorting->arena, &sorting->result.list.inputs, input);
}

bool sorting_was_listed(const Sorting *sorting, const char *path) {
    const TouchedFile *folder = footprint_file(sorting->footprint, path);
    return folder && folder->found == FOUND_FOLDER && set_has(folder->kinds, TOUCH_READ);
}

/* Such as config.mk or build.rs. A command such as `cargo run` builds too. Tools are installed in
 * hidden folders, such as ~/.rustup, and gain parts there that no build needs. */
static bool is_optional_part_of_build(const Sorting *sorting, const char *path) {
    bool is_users = path_within(sorting->setting->files->home, path) ||
                    (!input_is_of_system(path) && !strstr(path_parent(sorting->arena, path), "/."));
    return input_is_sought_above(path) ||
           (sorting->setting->of_build && is_users && input_may_steer_build(path));
}

/* A test for a file that is nowhere is no search. */
bool sorting_is_input(const Sorting *sorting, const TouchedFile *file) {
    if (file->kinds & READING_TOUCHES)
        return true;
    if (!set_has(file->kinds, TOUCH_LOOK))
        return false;
    if (file->found == FOUND_NOTHING)
        return hash_index_get(&sorting->found_names, hash_string(0, path_last(file->path))) ||
               is_optional_part_of_build(sorting, file->path);
    /* A script may compare dates as make does, and tar does not open an empty file. */
    return sorting->setting->of_build || input_may_have_cache(file->path) ||
           path_within(sorting->setting->files->home, file->path) ||
           (!file->stamp.size &&
            sorting_was_listed(sorting, path_parent(sorting->arena, file->path)));
}
