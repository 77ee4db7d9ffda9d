/* A file is an input if it was read or run and the same processes did not write it. Three other
 * things can change what a program does, and are inputs too:
 *
 * - A file that was looked for in vain, since it may appear earlier on a search path.
 * - A file of which only the date was asked, as by make, ccache, or Python with a .pyc.
 * - The names in a folder that was listed, as far as they decided what was read. */
#include "measure/footprint_sorting.h"

#include "base/files.h"
#include "cases/build_tools.h"
#include "cases/input_rules.h"

#include <string.h>

/* Of the files written into caches, a few are enough to tell that there were some. */
enum { MOST_CACHE_FILES = 8 };

static bool differs_now(const TouchedFile *file) {
    struct stat status;
    if (stat(file->path, &status) != 0)
        return file->found != FOUND_NOTHING;
    FileStamp now = file_stamp(&status);
    if (S_ISDIR(status.st_mode))
        return now.inode != file->stamp.inode;
    return memcmp(&now, &file->stamp, sizeof now) != 0;
}

static void note_writes(Sorting *sorting, const TouchedFile *file) {
    bool may_write = file->kinds & (1u << TOUCH_UPDATE | 1u << TOUCH_PATCH);
    if (set_has(file->kinds, TOUCH_WRITE) || file->kinds == 1u << TOUCH_PATCH ||
        (may_write && differs_now(file)))
        hash_index_add(&sorting->written, hash_string(0, file->real));
    if (set_has(file->kinds, TOUCH_NAME) && (!file->found || differs_now(file)))
        hash_index_add(&sorting->written, hash_string(0, file->entry));
}

static bool is_cached_data(const Sorting *sorting, const TouchedFile *file) {
    return !sorting->setting->of_build && path_is_file(file->real) &&
           input_is_cached_data(file->path, file->real);
}

static bool is_state(const Sorting *sorting, const TouchedFile *file) {
    const FootprintSetting *setting = sorting->setting;
    return !setting->of_build && file->was_read_first &&
           !sorting_is_incidental(sorting, file->real) &&
           !input_is_ignored(setting->ignore, setting->files->home, file->real) &&
           present_may_be_state(setting->files, file->real);
}

static bool is_older_than_cmake_lists(const Sorting *sorting, const TouchedFile *file) {
    LIST_EACH (each, sorting->footprint->files) {
        const TouchedFile *lists = *each;
        if (lists->found == FOUND_FILE && lists->stamp.modified_ns > file->stamp.modified_ns &&
            input_is_cmake_script(lists->path))
            return file->found == FOUND_FILE;
    }
    return false;
}

/* Packing and unpacking a file gives it another inode, but mostly keeps its size and date. */
static bool may_have_other_bytes(const TouchedFile *file) {
    struct stat status;
    if (stat(file->real, &status) != 0)
        return false;
    FileStamp now = file_stamp(&status);
    return now.size != file->stamp.size || now.modified_ns != file->stamp.modified_ns;
}

/* A sort in place changes its input only once, and no hash is there to show that if the trace is
 * the first to name the file. Every later sample, of any case, then finds the work done. */
static void doubt_rewritten(Sorting *sorting, const TouchedFile *file, bool may_be_first_change) {
    HashIndex *states = &sorting->setting->files->states;
    Hash id = hash_string(0, file->real);
    if (may_be_first_change && may_have_other_bytes(file))
        hash_index_add(states, id);
    if (hash_index_get(states, id) && !sorting->result.list.unknown)
        sorting->result.list.unknown = arena_printf(
            sorting->arena,
            "it reads and rewrites %s, so samples may find their work done; give it a copy of the "
            "original with \"files\" or \"prepare\", or \"ignore\" it",
            path_last(file->real));
}

/* What a build made is no input of its own, but it is made only once for all the samples. */
static void check_built_file(Sorting *sorting, const TouchedFile *file) {
    const FootprintSetting *setting = sorting->setting;
    if (setting->build_dir && path_within(setting->build_dir, file->real) &&
        sorting_is_written(sorting, file->real) && is_state(sorting, file))
        doubt_rewritten(sorting, file, (double)file->stamp.modified_ns / 1e9 <= setting->built_s);
}

/* A file that a case packs and unpacks, or makes if it is missing, is an input for as long as the
 * case leaves the same bytes in it. So is CMake's cache for a build, since a later `cmake -D` must
 * count, and bringing it up to date is no change. */
static bool add_rewritten(Sorting *sorting, const TouchedFile *file, const char *about) {
    PresentFiles *files = sorting->setting->files;
    bool of_build = sorting->setting->of_build;
    bool may_be_input = of_build ? input_is_cmake_cache(file->real)
                                 : file->was_sought_first && file->kinds & READING_TOUCHES &&
                                       !sorting_is_incidental(sorting, file->real);
    if (!may_be_input || present_is_product(files, file->real))
        return false;
    Hash before = contents_last_seen(&files->contents, file->real);
    Hash now = contents_of(&files->contents, file->real);
    bool has_changed = before > CONTENT_UNKNOWN && before != now;
    if (of_build ? has_changed && !is_older_than_cmake_lists(sorting, file)
                 : has_changed || now <= CONTENT_UNKNOWN)
        return false;
    if (about)
        doubt_rewritten(sorting, file, before <= CONTENT_UNKNOWN);
    sorting_add_input(sorting, (Input){INPUT_REWRITTEN, file->real, now, .about = about});
    return true;
}

static void add_written(Sorting *sorting, const TouchedFile *file) {
    const char *about = is_state(sorting, file) ? ABOUT_STATE : NULL;
    if (!path_is_file(file->real) || add_rewritten(sorting, file, about) ||
        (sorting_is_incidental(sorting, file->real) && !is_cached_data(sorting, file) &&
         (sorting->setting->of_build || sorting->cache_files++ >= MOST_CACHE_FILES)))
        return;
    Input input = {INPUT_WRITTEN, file->real, .about = about,
                   .of_build = sorting->setting->of_build};
    sorting_add_input(sorting, input);
    present_add_written(sorting->setting->files, &input, &sorting->result.list, sorting->arena);
}

/* A search path that the variant declares is in its key. */
static InputKind kind_of(const Sorting *sorting, const TouchedFile *file, const char *path) {
    const Strings *env = sorting->setting->env;
    if (input_is_of_c_library(sorting->setting->files->home, path))
        return INPUT_C_LIBRARY;
    bool is_library = input_is_shared_library(path);
    const char *variable = is_library ? "LD_LIBRARY_PATH" : "PATH";
    if (variable_in(env, variable) ||
        (!is_library && !(file->kinds & (1u << TOUCH_RUN | 1u << TOUCH_LOOK))))
        return INPUT_FILE;
    const char *first = inherited_search(variable, path_last(path), sorting->arena);
    if (!first)
        return is_library ? INPUT_LIBRARY : INPUT_FILE;
    if (!string_equal(path_absolute(sorting->arena, first), file->real))
        return INPUT_FILE;
    /* /bin/sh is run by that name, whatever the PATH has. */
    return is_library                      ? INPUT_PATH_LIBRARY
           : string_equal(path, "/bin/sh") ? INPUT_FILE
                                           : INPUT_PROGRAM;
}

static bool was_made_by_hand(const Sorting *sorting, const TouchedFile *file) {
    return sorting->setting->of_build && sorting->has_makefile && file->found == FOUND_FILE &&
           !set_has(file->kinds, TOUCH_RUN) && input_is_remade(file->path) &&
           (path_within(sorting->setting->files->home, file->real) ||
            !input_is_of_system(file->real)) &&
           (strchr(path_last(file->path), '.') || path_is_executable(file->real));
}

static void add_read(Sorting *sorting, const TouchedFile *file, const char *path) {
    const FootprintSetting *setting = sorting->setting;
    PresentFiles *files = setting->files;
    Input input = {INPUT_FILE, path, .content = contents_of(&files->contents, path)};
    if (file->found == FOUND_NOTHING && input.content == CONTENT_ABSENT) {
        if (!path_is_folder(path))
            sorting_add_input(sorting, input);
        return;
    }
    input.kind = kind_of(sorting, file, path);
    if (input_is_shared_library(path) && !string_equal(path_last(path), path_last(file->real)))
        input.about = path_last(file->real);
    else if (input.kind == INPUT_FILE && was_made_by_hand(sorting, file))
        input.about = ABOUT_BY_HAND;
    sorting_add_input(sorting, input);
    if (set_has(file->kinds, TOUCH_RUN) || (sorting->has_ccache && input.kind == INPUT_PROGRAM))
        list_push(sorting->arena, &sorting->result.programs, path);
    /* It is hashed by now, so the hash is of what was read unless this finds a change. */
    if (path == file->path && differs_now(file) && input.kind != INPUT_C_LIBRARY &&
        !present_is_product(files, path) && !input_is_ignored(setting->ignore, files->home, path))
        sorting->result.edited = path;
}

/* A link to the project itself stays behind when that is moved. */
static bool is_users_link(const Sorting *sorting, const TouchedFile *link) {
    const char *home = sorting->setting->files->home;
    bool is_passed = link->found == FOUND_FOLDER ||
                     (link->found == FOUND_FILE && !sorting_is_input(sorting, link) &&
                      !string_equal(link->entry, link->real));
    return is_passed && !string_equal(link->path, link->real) &&
           (path_within(home, link->path) || !input_is_of_system(link->path)) &&
           !path_within(link->real, home) && !sorting_is_own(sorting, link->entry) &&
           !sorting_is_own(sorting, link->path) && !sorting_is_incidental(sorting, link->path) &&
           !sorting_is_written(sorting, link->entry) &&
           !sorting_passes_built_link(sorting, link->path);
}

/* A process that has entered or resolved a link names files without it. They count by way of the
 * link too, since it may come to point elsewhere. */
static void add_linked_paths(Sorting *sorting, const char *path) {
    LIST_EACH (link, sorting->links) {
        const char *rest = path_within((*link)->real, path);
        if (!rest || !path_is_file(path))
            continue;
        Hash content = contents_of(&sorting->setting->files->contents, path);
        const char *linked = *rest ? path_join(sorting->arena, (*link)->path, rest) : (*link)->path;
        sorting_add_input(sorting, (Input){INPUT_FILE, linked, .content = content});
    }
}

/* A link that a build makes is a product too, since another build may point it elsewhere. */
static void add_built_link(Sorting *sorting, const TouchedFile *file) {
    if (!sorting->setting->of_build || !set_has(file->kinds, TOUCH_NAME) ||
        string_equal(file->entry, file->real) || sorting_is_own(sorting, file->entry) ||
        sorting_is_incidental(sorting, file->entry))
        return;
    if (path_is_folder(file->real))
        list_push(sorting->arena, &sorting->built_links, file->entry);
    else if (!path_is_file(file->real))
        return;
    sorting_add_input(sorting, (Input){INPUT_WRITTEN, file->entry, .of_build = true});
}

static void sort_file(Sorting *sorting, const TouchedFile *file) {
    if (sorting_is_own(sorting, file->real)) {
        check_built_file(sorting, file);
        return;
    }
    bool of_build = sorting->setting->of_build,
         was_written = sorting_is_written(sorting, file->real);
    if (was_written && of_build && file->was_read_first && input_is_source(file->real) &&
        !input_is_from_cmake(file->real))
        sorting->result.list.unknown = arena_printf(
            sorting->arena,
            "its build edits %s in place, which hides other edits; use \"build_files\"",
            path_last(file->real));
    /* What make finds up to date is still what an earlier build wrote. */
    if (was_written || (of_build && file->found == FOUND_FILE &&
                        present_is_product(sorting->setting->files, file->real))) {
        sorting->result.reuses_products |= !was_written;
        add_written(sorting, file);
        return;
    }
    bool is_our_link = sorting_is_own(sorting, file->entry) ||
                       sorting_is_written(sorting, file->entry) ||
                       sorting_passes_built_link(sorting, file->path);
    const char *path = is_our_link ? file->real : file->path;
    bool is_data = file->kinds & READING_TOUCHES && is_cached_data(sorting, file);
    if (!sorting_is_input(sorting, file) ||
        (!is_data &&
         (sorting_is_incidental(sorting, path) || sorting_is_incidental(sorting, file->real))))
        return;
    add_read(sorting, file, path);
    const char *home = sorting->setting->files->home;
    if (sorting->links.count && !input_is_of_c_library(home, path) &&
        !input_is_ignored(sorting->setting->ignore, home, path))
        add_linked_paths(sorting, path);
}

/* A build that compiles only into its own folder takes such a file as a library. */
static bool reuses_what_was_made_by_hand(const Sorting *sorting) {
    bool has_some = false, writes_in_place = false;
    LIST_EACH (input, sorting->result.list.inputs) {
        has_some |= string_equal(input->about, ABOUT_BY_HAND);
        writes_in_place |= input->kind == INPUT_WRITTEN;
    }
    return has_some && (writes_in_place || !sorting->has_compiled);
}

FootprintInputs footprint_inputs(Footprint *footprint, const FootprintSetting *setting) {
    Sorting sorting = {
        footprint, setting, &footprint->arena,
        .result.list = {.home = setting->files->home, .unknown = footprint->unknown}};
    LIST_EACH (link, setting->built_links)
        list_push(sorting.arena, &sorting.built_links, *link);
    LIST_EACH (each, footprint->files) {
        const TouchedFile *file = *each;
        note_writes(&sorting, file);
        add_built_link(&sorting, file);
        if (file->found != FOUND_FILE)
            continue;
        hash_index_add(&sorting.found_names, hash_string(0, path_last(file->path)));
        sorting.has_python |= string_ends_with(file->path, ".py");
        sorting.has_makefile |= input_has_build_rules(file->path);
        sorting.has_compiled |= set_has(file->kinds, TOUCH_RUN) && program_is_compiler(file->path);
        sorting.has_ccache |= string_equal(path_last(file->real), "ccache");
    }
    LIST_EACH (file, footprint->files)
        if (is_users_link(&sorting, *file))
            list_push(sorting.arena, &sorting.links, *file);
    contents_next_moment(&setting->files->contents);
    LIST_EACH (file, footprint->files)
        if ((*file)->found != FOUND_FOLDER)
            sort_file(&sorting, *file);
    sort_folders(&sorting);
    sorting.result.reuses_products |= reuses_what_was_made_by_hand(&sorting);
    hash_index_release(&sorting.written);
    hash_index_release(&sorting.entered);
    hash_index_release(&sorting.found_names);
    return sorting.result;
}
