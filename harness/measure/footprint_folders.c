/* A trace shows that a folder was listed, but not what was looked for. That is guessed from which
 * of its files were then read. */
#include "measure/footprint_sorting.h"

#include "base/files.h"
#include "cases/input_rules.h"
#include "cases/name_globs.h"

#include <string.h>

static void add_word(Text *words, HashIndex *seen, const char *word, size_t length) {
    if (length && hash_index_add(seen, hash_bytes(0, word, length)))
        text_printf(words, "%.*s/", (int)length, word);
}

/* A glob with a star in a folder's place lists the parent, and only passes through the folders. */
static void note_entered(Sorting *sorting, const TouchedFile *file) {
    if (file->found != FOUND_FILE || !set_has(file->kinds, TOUCH_READ) ||
        input_is_module(file->path) || sorting_is_written(sorting, file->real))
        return;
    const char *folder = path_parent(sorting->arena, file->path);
    const char *above = path_parent(sorting->arena, folder);
    if (sorting_was_listed(sorting, above) &&
        footprint_file(sorting->footprint, above)->position < file->position)
        hash_index_add(&sorting->entered, hash_string(0, folder));
}

static bool was_entered(const Sorting *sorting, const char *folder, const char *name) {
    return hash_index_get(&sorting->entered,
                          hash_string(0, path_join(sorting->arena, folder, name)));
}

static bool was_read(const Sorting *sorting, const char *folder, const char *name) {
    const TouchedFile *file =
        footprint_file(sorting->footprint, path_join(sorting->arena, folder, name));
    if (!file || sorting_is_written(sorting, file->real))
        return false;
    return file->found == FOUND_FOLDER ? sorting_was_listed(sorting, file->path)
                                       : sorting_is_input(sorting, file);
}

/* Whether the listing may have led to the file, as a glob does. */
static bool follows_listing(const Sorting *sorting, const TouchedFile *folder, const char *name) {
    const TouchedFile *file =
        footprint_file(sorting->footprint, path_join(sorting->arena, folder->path, name));
    return file && file->position > folder->position && file->kinds & READING_TOUCHES;
}

/* An ending is too coarse for in_*.csv beside expected.csv, and for part-* or log.*. */
static void add_glob(const Sorting *sorting, const TouchedFile *listed, const Strings *names,
                     const char *ending, Text *wanted) {
    Strings read = {0}, passed_over = {0};
    LIST_EACH (name, *names) {
        if (**name == '.')
            continue;
        if (!was_read(sorting, listed->path, *name))
            list_push(sorting->arena, &passed_over, *name);
        else if (follows_listing(sorting, listed, *name) && !input_is_module(*name) &&
                 (!ending || string_equal(name_ending(*name), ending)))
            list_push(sorting->arena, &read, *name);
    }
    const char *glob = name_glob_infer(sorting->arena, &read, &passed_over);
    if (glob)
        text_printf(wanted, "%s/", glob);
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
    LIST_EACH (name, names)
        has_modules |= sorting->has_python && input_is_module(*name);
    bool is_searched = has_modules || (sorting->has_python &&
                                       string_equal(listed->real, sorting->setting->files->home));
    LIST_EACH (name, names)
        if (**name != '.' && !was_read(sorting, folder, *name) &&
            (is_searched || !was_entered(sorting, folder, *name)))
            hash_index_add(&unread, hash_string(0, name_ending(*name)));
    if (!of_build && !unread.count && !has_modules) {
        text_add(wanted, "*/");
        return;
    }
    LIST_EACH (name, names) {
        const char *ending = name_ending(*name);
        Hash digest = hash_string(0, ending);
        if (**name == '.' || string_matches(ending, ".py|.so|.pth"))
            continue;
        if (hash_index_get(&unread, digest)) {
            if (!of_build && follows_listing(sorting, listed, *name) &&
                hash_index_add(&added, digest))
                add_glob(sorting, listed, &names, ending, wanted);
        } else if (of_build ? ending_is_compiled(ending)
                            : !hash_index_add(&read_once, digest) ||
                                  (!is_searched && strchr(*name, '.') &&
                                   follows_listing(sorting, listed, *name))) {
            add_word(wanted, &added, ending, strlen(ending));
        }
    }
    if (!of_build)
        add_glob(sorting, listed, &names, NULL, wanted);
}

/* A package's folder is on no search path. */
static bool is_listed(const Sorting *sorting, const TouchedFile *folder) {
    return folder->found == FOUND_FOLDER && set_has(folder->kinds, TOUCH_READ) &&
           !sorting_is_own(sorting, folder->real) &&
           !sorting_is_incidental(sorting, folder->real) &&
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

void sort_folders(Sorting *sorting) {
    const char *modules = imported_modules(sorting);
    LIST_EACH (file, sorting->footprint->files)
        note_entered(sorting, *file);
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
        const char *path = sorting_is_own(sorting, folder->entry) ? folder->real : folder->path;
        if (*about)
            sorting_add_input(sorting,
                              (Input){INPUT_FOLDER, path,
                                      folder_names_digest(path, about, sorting->arena, NULL),
                                      .about = about});
    }
}
