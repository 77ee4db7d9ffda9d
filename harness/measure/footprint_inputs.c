/* A file is an input if it was read or run and the same processes did not write it. Three other
 * things can change what a program does, and are inputs too:
 *
 * - A file that was looked for in vain, since it may appear earlier on a search path.
 * - A file of which only the date was asked, as by make, ccache, or Python with a .pyc.
 * - The names in a folder that was listed, as far as they decided what was read. */
#include "measure/footprint.h"

#include "base/files.h"
#include "cases/input_rules.h"

#include <string.h>

/* Of the files written into caches, a few are enough to tell that there were some. */
enum { MOST_CACHE_FILES = 8 };

/* The sorting of one footprint. */
typedef struct {
    Footprint *footprint;
    const FootprintSetting *setting;
    Arena *arena;
    HashIndex written;               /* paths without links */
    HashIndex found_names;           /* the last names of the files that were there */
    LIST(const TouchedFile *) links; /* see is_users_link */
    bool has_python, has_ccache, has_makefile, has_compiled;
    size_t cache_files;
    FootprintInputs result;
} Sorting;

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

/* A folder that was renamed brings all its files along. */
static bool is_written(const Sorting *sorting, const char *path) {
    for (; sorting->written.count && path[1]; path = path_parent(sorting->arena, path))
        if (hash_index_get(&sorting->written, hash_string(0, path)))
            return true;
    return false;
}

static bool is_own(const Sorting *sorting, const char *path) {
    LIST_EACH (own, sorting->setting->own)
        if (path_within(*own, path))
            return true;
    return false;
}

static bool is_incidental(const Sorting *sorting, const char *path) {
    return input_is_incidental(sorting->setting->files->home, path);
}

static bool is_cached_data(const Sorting *sorting, const TouchedFile *file) {
    return !sorting->setting->of_build && path_is_file(file->real) &&
           input_is_cached_data(file->path, file->real);
}

static void add_input(Sorting *sorting, Input input) {
    input.of_build = sorting->setting->of_build;
    list_push(sorting->arena, &sorting->result.list.inputs, input);
}

/* A file that a case packs and unpacks, or makes if it is missing, is an input for as long as the
 * case leaves the same bytes in it. */
static bool add_rewritten(Sorting *sorting, const TouchedFile *file, const char *about) {
    PresentFiles *files = sorting->setting->files;
    if (sorting->setting->of_build || !file->was_sought_first || !(file->kinds & READING_TOUCHES) ||
        is_incidental(sorting, file->real) || present_is_product(files, file->real))
        return false;
    Hash before = contents_last_seen(&files->contents, file->real);
    Hash now = contents_of(&files->contents, file->real);
    if (now <= CONTENT_UNKNOWN || (before > CONTENT_UNKNOWN && before != now))
        return false;
    add_input(sorting, (Input){INPUT_REWRITTEN, file->real, now, .about = about});
    return true;
}

static bool is_state(const Sorting *sorting, const TouchedFile *file) {
    const FootprintSetting *setting = sorting->setting;
    return !setting->of_build && file->was_read_first && !is_incidental(sorting, file->real) &&
           !input_is_ignored(setting->ignore, setting->files->home, file->real) &&
           present_may_be_state(setting->files, file->real);
}

static void add_written(Sorting *sorting, const TouchedFile *file) {
    const char *about = is_state(sorting, file) ? ABOUT_STATE : NULL;
    if (!path_is_file(file->real) || add_rewritten(sorting, file, about) ||
        (is_incidental(sorting, file->real) && !is_cached_data(sorting, file) &&
         (sorting->setting->of_build || sorting->cache_files++ >= MOST_CACHE_FILES)))
        return;
    Input input = {INPUT_WRITTEN, file->real, .about = about,
                   .of_build = sorting->setting->of_build};
    add_input(sorting, input);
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

static bool was_listed(const Sorting *sorting, const char *path) {
    const TouchedFile *folder = footprint_file(sorting->footprint, path);
    return folder && folder->found == FOUND_FOLDER && set_has(folder->kinds, TOUCH_READ);
}

/* A test for a file that is nowhere is no search. */
static bool is_input(const Sorting *sorting, const TouchedFile *file) {
    if (file->kinds & READING_TOUCHES)
        return true;
    if (!set_has(file->kinds, TOUCH_LOOK))
        return false;
    if (file->found == FOUND_NOTHING)
        return hash_index_get(&sorting->found_names, hash_string(0, path_last(file->path)));
    /* A script may compare dates as make does, and tar does not open an empty file. */
    return sorting->setting->of_build || input_may_have_cache(file->path) ||
           path_within(sorting->setting->files->home, file->path) ||
           (!file->stamp.size && was_listed(sorting, path_parent(sorting->arena, file->path)));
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
            add_input(sorting, input);
        return;
    }
    input.kind = kind_of(sorting, file, path);
    if (input_is_shared_library(path) && !string_equal(path_last(path), path_last(file->real)))
        input.about = path_last(file->real);
    else if (input.kind == INPUT_FILE && was_made_by_hand(sorting, file))
        input.about = ABOUT_BY_HAND;
    add_input(sorting, input);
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
    bool is_passed =
        link->found == FOUND_FOLDER || (link->found == FOUND_FILE && !is_input(sorting, link) &&
                                        !string_equal(link->entry, link->real));
    return is_passed && !string_equal(link->path, link->real) &&
           (path_within(home, link->path) || !input_is_of_system(link->path)) &&
           !path_within(link->real, home) && !is_own(sorting, link->entry) &&
           !is_own(sorting, link->path) && !is_incidental(sorting, link->path) &&
           !is_written(sorting, link->entry);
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
        add_input(sorting, (Input){INPUT_FILE, linked, .content = content});
    }
}

static void sort_file(Sorting *sorting, const TouchedFile *file) {
    if (is_own(sorting, file->real))
        return;
    bool of_build = sorting->setting->of_build, was_written = is_written(sorting, file->real);
    if (was_written && of_build && file->was_read_first && input_is_source(file->real))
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
    bool is_our_link = is_own(sorting, file->entry) || is_written(sorting, file->entry);
    const char *path = is_our_link ? file->real : file->path;
    bool is_data = file->kinds & READING_TOUCHES && is_cached_data(sorting, file);
    if (!is_input(sorting, file) ||
        (!is_data && (is_incidental(sorting, path) || is_incidental(sorting, file->real))))
        return;
    add_read(sorting, file, path);
    const char *home = sorting->setting->files->home;
    if (sorting->links.count && !input_is_of_c_library(home, path) &&
        !input_is_ignored(sorting->setting->ignore, home, path))
        add_linked_paths(sorting, path);
}

static void add_word(Text *words, HashIndex *seen, const char *word, size_t length) {
    if (length && hash_index_add(seen, hash_bytes(0, word, length)))
        text_printf(words, "%.*s/", (int)length, word);
}

static bool was_read(const Sorting *sorting, const char *folder, const char *name) {
    const TouchedFile *file =
        footprint_file(sorting->footprint, path_join(sorting->arena, folder, name));
    if (!file || is_written(sorting, file->real))
        return false;
    return file->found == FOUND_FOLDER ? was_listed(sorting, file->path) : is_input(sorting, file);
}

/* Whether the listing may have led to the file, as a glob does. */
static bool follows_listing(const Sorting *sorting, const TouchedFile *folder, const char *name) {
    const TouchedFile *file =
        footprint_file(sorting->footprint, path_join(sorting->arena, folder->path, name));
    return file && file->position > folder->position && file->kinds & READING_TOUCHES &&
           strchr(name, '.');
}

/* A program that read a whole folder would read anything new there, and one that read all its CSV
 * files a new one of those. Having read the only one says too little where Python may have listed
 * the folder to find modules. make lists every folder that it looks into, so for a build only what
 * it compiles counts. */
static void add_endings(const Sorting *sorting, const TouchedFile *listed, Text *wanted) {
    const char *folder = listed->path;
    Strings names = folder_names(sorting->arena, folder);
    HashIndex unread SCOPED(hash_index_release) = {0};
    HashIndex read_once SCOPED(hash_index_release) = {0};
    HashIndex added SCOPED(hash_index_release) = {0};
    bool of_build = sorting->setting->of_build, has_modules = false;
    LIST_EACH (name, names) {
        has_modules |= sorting->has_python && input_is_module(*name);
        if (**name != '.' && !was_read(sorting, folder, *name))
            hash_index_add(&unread, hash_string(0, name_ending(*name)));
    }
    if (!of_build && !unread.count && !has_modules) {
        text_add(wanted, "*/");
        return;
    }
    bool is_searched = has_modules || (sorting->has_python &&
                                       string_equal(listed->real, sorting->setting->files->home));
    LIST_EACH (name, names) {
        const char *ending = name_ending(*name);
        Hash digest = hash_string(0, ending);
        if (**name == '.' || hash_index_get(&unread, digest) ||
            string_matches(ending, ".py|.so|.pth"))
            continue;
        if (of_build ? ending_is_compiled(ending)
                     : !hash_index_add(&read_once, digest) ||
                           (!is_searched && follows_listing(sorting, listed, *name)))
            add_word(wanted, &added, ending, strlen(ending));
    }
}

/* A package's folder is on no search path. */
static bool is_listed(const Sorting *sorting, const TouchedFile *folder) {
    return folder->found == FOUND_FOLDER && set_has(folder->kinds, TOUCH_READ) &&
           !is_own(sorting, folder->real) && !is_incidental(sorting, folder->real) &&
           !(sorting->has_python &&
             path_is_file(path_join(sorting->arena, folder->path, "__init__.py")));
}

/* Python lists the folders of its search path, and so never asks for a module that is not there.
 * A new one matters if it has the name of one that was imported. */
static const char *imported_modules(const Sorting *sorting) {
    Text modules = {0};
    HashIndex seen SCOPED(hash_index_release) = {0};
    LIST_EACH (file, sorting->footprint->files) {
        const char *path = (*file)->path;
        if (!sorting->has_python || (*file)->found != FOUND_FILE || !input_is_module(path))
            continue;
        if (string_ends_with(path, "/__init__.py"))
            path = path_parent(sorting->arena, path);
        const TouchedFile *folder =
            footprint_file(sorting->footprint, path_parent(sorting->arena, path));
        if (folder && is_listed(sorting, folder))
            add_word(&modules, &seen, path_last(path), strcspn(path_last(path), "."));
    }
    return text_finish(&modules, sorting->arena);
}

static void sort_folders(Sorting *sorting) {
    const char *modules = imported_modules(sorting);
    LIST_EACH (each, sorting->footprint->files) {
        const TouchedFile *folder = *each;
        /* One that is gone was for scratch files, like the one that a user's mpiruns share. */
        if (!is_listed(sorting, folder) || !path_is_folder(folder->real))
            continue;
        Text wanted = {0};
        text_add(&wanted, modules);
        if (!input_is_of_system(folder->real) ||
            path_within(sorting->setting->files->home, folder->real))
            add_endings(sorting, folder, &wanted);
        const char *about = text_finish(&wanted, sorting->arena);
        const char *path = is_own(sorting, folder->entry) ? folder->real : folder->path;
        if (*about)
            add_input(sorting, (Input){INPUT_FOLDER, path,
                                       folder_names_digest(path, about, sorting->arena, NULL),
                                       .about = about});
    }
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
    LIST_EACH (each, footprint->files) {
        const TouchedFile *file = *each;
        note_writes(&sorting, file);
        if (file->found != FOUND_FILE)
            continue;
        hash_index_add(&sorting.found_names, hash_string(0, path_last(file->path)));
        sorting.has_python |= string_ends_with(file->path, ".py");
        sorting.has_makefile |= input_is_makefile(file->path);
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
    hash_index_release(&sorting.found_names);
    return sorting.result;
}
