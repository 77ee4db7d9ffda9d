/* A trace shows that a folder was listed, but not what was looked for. That is guessed from which
 * of its files were then read. */
#include "measure/footprint_sorting.h"

#include "base/files.h"
#include "cases/build_tools.h"
#include "cases/input_rules.h"
#include "cases/name_globs.h"

#include <string.h>

/* A listed folder of the user's. */
typedef struct {
    const TouchedFile *folder;
    Strings names;                 /* without the sweep's own outputs */
    bool has_modules, is_searched; /* Python may have listed it to find modules */
    struct Walk *walk;
} Listing;

/* A folder and those below it that were listed after it, as by `find`. Mostly it is just one. */
typedef struct Walk {
    LIST(Listing *) listings;
    Strings read, passed_over; /* the names of the files in all of them */
    bool has_sources;
    const char *outputs; /* the words that leave those out */
    const char *kinds;   /* the endings and globs of which every file was read */
} Walk;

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

/* make lists every folder that it looks into, so only what such a build compiles counts. Any other
 * build goes through folders of data as a case does. */
static bool takes_only_sources(const Sorting *sorting, const Walk *walk) {
    return sorting->setting->of_build &&
           (sorting->has_makefile || (sorting->has_compiled && walk->has_sources));
}

/* A program that read a whole folder would read anything new there, and one that read all its CSV
 * files a new one of those. Having read the only one says too little where Python may have listed
 * the folder to find modules. */
static void add_endings(const Sorting *sorting, const Listing *listing, Text *wanted) {
    const TouchedFile *listed = listing->folder;
    const char *folder = listed->path;
    Strings names = listing->names;
    HashIndex unread SCOPED(hash_index_release) = {0};
    HashIndex read_once SCOPED(hash_index_release) = {0};
    HashIndex added SCOPED(hash_index_release) = {0};
    bool only_sources = takes_only_sources(sorting, listing->walk),
         is_searched = listing->is_searched;
    LIST_EACH (name, names)
        if (**name != '.' && !was_read(sorting, folder, *name) &&
            (is_searched || !was_entered(sorting, folder, *name)))
            hash_index_add(&unread, hash_string(0, name_ending(*name)));
    /* Beside its outputs, a program that read files of one kind must have chosen them. */
    bool may_take_any = !*listing->walk->outputs;
    LIST_EACH (name, names)
        may_take_any |= !string_equal(name_ending(*name), name_ending(names.items[0]));
    if (!only_sources && !unread.count && !listing->has_modules && may_take_any) {
        text_add(wanted, "*/");
        return;
    }
    LIST_EACH (name, names) {
        const char *ending = name_ending(*name);
        Hash digest = hash_string(0, ending);
        if (**name == '.' || string_matches(ending, ".py|.so|.pth"))
            continue;
        if (hash_index_get(&unread, digest)) {
            if (!only_sources && follows_listing(sorting, listed, *name) &&
                hash_index_add(&added, digest))
                add_glob(sorting, listed, &names, ending, wanted);
        } else if (only_sources ? ending_is_compiled(ending)
                                : !hash_index_add(&read_once, digest) ||
                                      (!is_searched && strchr(*name, '.') &&
                                       follows_listing(sorting, listed, *name))) {
            add_word(wanted, &added, ending, strlen(ending));
        }
    }
    if (!only_sources)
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

static bool is_output(const Sorting *sorting, const char *folder, const char *name) {
    const char *path = path_absolute(sorting->arena, path_join(sorting->arena, folder, name));
    return sorting_is_written(sorting, path) || present_is_product(sorting->setting->files, path);
}

static void drop_outputs(const Sorting *sorting, Walk *walk) {
    Strings outputs = {0}, read = {0};
    LIST_EACH (each, walk->listings) {
        Listing *listing = *each;
        size_t kept = 0;
        LIST_EACH (name, listing->names) {
            if (**name == '.')
                continue;
            if (was_read(sorting, listing->folder->path, *name)) {
                list_push(sorting->arena, &read, *name);
            } else if (is_output(sorting, listing->folder->path, *name)) {
                list_push(sorting->arena, &outputs, *name);
                continue;
            }
            listing->names.items[kept++] = *name;
        }
        listing->names.count = kept;
    }
    Text words = {0};
    name_globs_leave_out(&words, sorting->arena, &outputs, &read);
    walk->outputs = text_finish(&words, sorting->arena);
    LIST_EACH (listing, walk->listings) {
        Strings *names = &(*listing)->names;
        size_t kept = 0;
        LIST_EACH (name, *names)
            if (!name_is_left_out(walk->outputs, *name))
                names->items[kept++] = *name;
        names->count = kept;
    }
}

/* What was read in one folder of a walk would be read in the others. */
static void find_kinds(const Sorting *sorting, Walk *walk) {
    Arena *arena = sorting->arena;
    bool only_sources = takes_only_sources(sorting, walk);
    HashIndex unread SCOPED(hash_index_release) = {0}, added SCOPED(hash_index_release) = {0};
    LIST_EACH (listing, walk->listings) {
        const TouchedFile *folder = (*listing)->folder;
        LIST_EACH (name, (*listing)->names) {
            if (path_is_folder(path_join(arena, folder->path, *name)))
                continue;
            if (!was_read(sorting, folder->path, *name)) {
                list_push(arena, &walk->passed_over, *name);
                hash_index_add(&unread, hash_string(0, name_ending(*name)));
            } else if (only_sources ? ending_is_compiled(name_ending(*name))
                                    : follows_listing(sorting, folder, *name)) {
                list_push(arena, &walk->read, *name);
            }
        }
    }
    Text kinds = {0};
    LIST_EACH (name, walk->read)
        if (strchr(*name, '.') && !hash_index_get(&unread, hash_string(0, name_ending(*name))))
            add_word(&kinds, &added, name_ending(*name), strlen(name_ending(*name)));
    const char *glob =
        only_sources ? NULL : name_glob_infer(arena, &walk->read, &walk->passed_over);
    if (glob)
        text_printf(&kinds, "%s/", glob);
    walk->kinds = text_finish(&kinds, arena);
}

static bool holds_own_files(const Sorting *sorting, const Listing *listing) {
    LIST_EACH (own, sorting->setting->own)
        if (path_within(listing->folder->real, *own))
            return true;
    return false;
}

/* A program that had no subfolder to enter may enter a new one. Where the results and reports go,
 * new folders are not its doing. */
static void add_subfolders(const Sorting *sorting, const Listing *listing, Text *wanted) {
    Arena *arena = sorting->arena;
    if (holds_own_files(sorting, listing))
        return;
    Strings pruned = {0};
    LIST_EACH (name, listing->names) {
        const char *path = path_join(arena, listing->folder->path, *name);
        if (!sorting_was_listed(sorting, path) && path_is_folder(path))
            list_push(arena, &pruned, *name);
    }
    if (pruned.count && listing->walk->listings.count == 1)
        return;
    LIST_EACH (name, pruned)
        text_printf(wanted, "!%s/", *name);
    text_add(wanted, SUBFOLDERS_TOO "/");
}

static bool is_covered(const char *word, const Strings *words) {
    LIST_EACH (other, *words)
        if (**other == '.' && strchr(word, '*') && string_equal(strrchr(word, '.'), *other))
            return true;
    return false;
}

/* Two runs' lists tell of a new file only if they have the same words, so none is there in vain. */
static void add_needed_words(Arena *arena, const char *text, Text *wanted) {
    Strings words = {0};
    for (const char *end; (end = strchr(text, '/')); text = end + 1)
        strings_add_once(arena, &words, arena_copy(arena, text, (size_t)(end - text)));
    LIST_EACH (word, words)
        if (!is_covered(*word, &words))
            text_printf(wanted, "%s/", *word);
}

static void add_wanted(const Sorting *sorting, const Listing *listing, Text *wanted) {
    Walk *walk = listing->walk;
    if (!walk->outputs) {
        walk->outputs = walk->kinds = "";
        if (!takes_only_sources(sorting, walk))
            drop_outputs(sorting, walk);
        if (!listing->is_searched)
            find_kinds(sorting, walk);
    }
    Text words SCOPED(text_release) = {0};
    add_endings(sorting, listing, &words);
    bool has_kinds = *walk->kinds && !string_equal(text_string(&words), "*/");
    if (has_kinds)
        text_add(&words, walk->kinds);
    add_needed_words(sorting->arena, text_string(&words), wanted);
    if (has_kinds)
        add_subfolders(sorting, listing, wanted);
    if (has_kinds || (words.length && *walk->outputs))
        text_printf(wanted, "%s" NO_PRODUCTS "/", walk->outputs);
}

static void add_listing(const Sorting *sorting, HashIndex *listings, const TouchedFile *folder) {
    Arena *arena = sorting->arena;
    const char *home = sorting->setting->files->home;
    if (input_is_of_system(folder->real) && !path_within(home, folder->real))
        return;
    Listing *listing = arena_new(arena, Listing);
    *listing = (Listing){folder, .names = folder_names(arena, folder->path)};
    LIST_EACH (name, listing->names)
        listing->has_modules |= sorting->has_python && input_is_module(*name);
    listing->is_searched =
        listing->has_modules || (sorting->has_python && string_equal(folder->real, home));
    const Listing *above =
        hash_index_get(listings, hash_string(0, path_parent(arena, folder->path)));
    /* make lists the project's folder whatever its rules are. */
    bool goes_on = above && !above->is_searched && !listing->is_searched &&
                   !(sorting->setting->of_build && holds_own_files(sorting, above));
    listing->walk = goes_on ? above->walk : arena_new(arena, Walk);
    list_push(arena, &listing->walk->listings, listing);
    LIST_EACH (name, listing->names)
        listing->walk->has_sources |=
            input_is_source(*name) || ending_is_compiled(name_ending(*name));
    hash_index_set(listings, hash_string(0, folder->path), listing);
}

void sort_folders(Sorting *sorting) {
    const char *modules = imported_modules(sorting);
    HashIndex listings SCOPED(hash_index_release) = {0};
    LIST(const TouchedFile *) folders = {0};
    LIST_EACH (file, sorting->footprint->files) {
        note_entered(sorting, *file);
        /* One that is gone was for scratch files, like the one that a user's mpiruns share. */
        if (is_listed(sorting, *file) && path_is_folder((*file)->real)) {
            list_push(sorting->arena, &folders, *file);
            add_listing(sorting, &listings, *file);
        }
    }
    LIST_EACH (each, folders) {
        const TouchedFile *folder = *each;
        const Listing *listing = hash_index_get(&listings, hash_string(0, folder->path));
        Text wanted = {0};
        text_add(&wanted, modules);
        if (listing)
            add_wanted(sorting, listing, &wanted);
        const char *about = text_finish(&wanted, sorting->arena);
        bool is_our_link = sorting_is_own(sorting, folder->entry) ||
                           sorting_passes_built_link(sorting, folder->path);
        const char *path = is_our_link ? folder->real : folder->path;
        if (!*about)
            continue;
        Hash names =
            folder_names_digest(sorting->setting->files, path, about, sorting->arena, NULL);
        sorting_add_input(sorting, (Input){INPUT_FOLDER, path, names, .about = about});
    }
}
