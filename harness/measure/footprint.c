/* A file is an input if it was read or run and the same processes did not write it. Three other
 * things can change what a program does, and are inputs too:
 *
 * - A file that was looked for in vain, since it may appear earlier on a search path.
 * - A file of which only the date was asked, as by make, ccache, or Python with a .pyc.
 * - The names in a folder that was listed, as far as they decided what was read. */
#include "measure/footprint.h"

#include "base/files.h"
#include "cases/input_rules.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* More would take longer to check than most samples take. */
enum { MOST_FILES = 100000 };
/* Of the files written into caches, a few are enough to tell that there were some. */
enum { MOST_CACHE_FILES = 8 };

typedef struct TouchedFile {
    const char *path;  /* as it was asked for */
    const char *entry; /* with the links among its folders resolved */
    const char *real;  /* with all links resolved */
    unsigned kinds;    /* a set of TouchKind */
    Found found;       /* at the first touch that could have read it, as is the stamp */
    FileStamp stamp;
    bool was_read_first; /* before it was written */
} TouchedFile;

static const unsigned READING = 1u << TOUCH_READ | 1u << TOUCH_RUN | 1u << TOUCH_UPDATE;

static const char *real_folder(Footprint *footprint, const char *folder) {
    char *real = hash_index_get(&footprint->real_folders, hash_string(0, folder));
    if (!real) {
        real = (char *)path_absolute(&footprint->arena, folder);
        hash_index_set(&footprint->real_folders, hash_string(0, folder), real);
    }
    return real;
}

/* Links are kept, since one may come to point elsewhere. Only before ".." they must be resolved. */
static const char *tidy_path(Footprint *footprint, const char *path) {
    Text tidy = {0};
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        if (length == 2 && string_starts_with(path, "..")) {
            const char *above = path_parent(&footprint->arena,
                                            real_folder(footprint, tidy.length ? tidy.bytes : "/"));
            text_truncate(&tidy, 0);
            text_add(&tidy, above[1] ? above : "");
        } else if (length != 1 || *path != '.') {
            text_add_char(&tidy, '/');
            text_add_bytes(&tidy, path, length);
        }
    }
    text_add(&tidy, tidy.length ? "" : "/");
    return text_finish(&tidy, &footprint->arena);
}

static TouchedFile *touched_file(const Footprint *footprint, const char *path) {
    return hash_index_get(&footprint->by_path, hash_string(0, path));
}

static TouchedFile *new_file(Footprint *footprint, const char *path) {
    Arena *arena = &footprint->arena;
    TouchedFile *file = arena_new(arena, TouchedFile);
    struct stat status;
    file->path = path;
    file->entry =
        path_join(arena, real_folder(footprint, path_parent(arena, path)), path_last(path));
    bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    file->real = is_link ? path_absolute(arena, path) : file->entry;
    hash_index_set(&footprint->by_path, hash_string(0, path), file);
    list_push(arena, &footprint->files, file);
    return file;
}

/* The kernel opens a script's interpreter itself. */
static void add_interpreter(Footprint *footprint, const char *program) {
    char start[256] = "";
    int fd = open(program, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return;
    if (read(fd, start, sizeof start - 1) > 2 && string_starts_with(start, "#!")) {
        char *path = start + 2 + strspn(start + 2, " \t");
        path[strcspn(path, " \t\r\n")] = 0;
        if (*path == '/')
            footprint_add_file(footprint, path, TOUCH_READ);
    }
    close(fd);
}

static void add_touch(Footprint *footprint, const char *path, const Touch *touch) {
    path = tidy_path(footprint, path);
    TouchedFile *file = touched_file(footprint, path);
    if (!file && footprint->files.count == MOST_FILES) {
        footprint_add_gap(footprint, "it uses too many files");
        return;
    }
    file = file ? file : new_file(footprint, path);
    /* `touch` opens a file to write, and the bytes that are read afterwards are still an input. */
    if (!(file->kinds & ~(1u << TOUCH_PATCH))) {
        file->found = touch->found;
        file->stamp = touch->stamp;
    }
    if (touch->kind == TOUCH_READ && touch->found == FOUND_FILE &&
        !(file->kinds & (1u << TOUCH_WRITE | 1u << TOUCH_NAME)))
        file->was_read_first = true;
    file->kinds |= 1u << touch->kind;
    if (touch->kind != TOUCH_RUN || touch->found != FOUND_FILE)
        return;
    add_interpreter(footprint, path);
    if (string_matches(path_last(path), "srun|ssh|rsh|aprun|jsrun|docker|podman|sccache|distcc"))
        footprint_add_gap(
            footprint,
            arena_printf(&footprint->arena, "%s has its work done out of sight", path_last(path)));
}

void footprint_add_log(Footprint *footprint, const Text *log) {
    Touch touch;
    for (size_t at = 0; at + sizeof touch < log->length; at += sizeof touch + touch.path_bytes) {
        memcpy(&touch, log->bytes + at, sizeof touch);
        add_touch(footprint, log->bytes + at + sizeof touch, &touch);
    }
    /* The next process may have other links. */
    hash_index_release(&footprint->real_folders);
}

void footprint_add_file(Footprint *footprint, const char *path, TouchKind kind) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        add_touch(footprint, path,
                  &(Touch){.kind = kind, .found = FOUND_FILE, .stamp = file_stamp(&status)});
}

void footprint_add_gap(Footprint *footprint, const char *why) {
    if (!footprint->unknown)
        footprint->unknown = arena_string(&footprint->arena, why);
}

Strings footprint_working_files(Footprint *footprint) {
    static const unsigned WRITING = 1u << TOUCH_UPDATE | 1u << TOUCH_PATCH | 1u << TOUCH_WRITE;
    static const unsigned NAMING = 1u << TOUCH_NAME;
    Strings paths = {0};
    LIST_EACH (each, footprint->files) {
        const TouchedFile *file = *each;
        if (file->kinds & WRITING ? file->kinds & (READING | NAMING)
                                  : file->kinds & NAMING && file->kinds & READING)
            list_push(&footprint->arena, &paths, file->kinds & WRITING ? file->real : file->entry);
    }
    return paths;
}

void footprint_release(Footprint *footprint) {
    hash_index_release(&footprint->by_path);
    hash_index_release(&footprint->real_folders);
    arena_release(&footprint->arena);
}

/* The sorting of one footprint. */
typedef struct {
    Footprint *footprint;
    const FootprintSetting *setting;
    Arena *arena;
    HashIndex written;     /* paths without links */
    HashIndex found_names; /* the last names of the files that were there */
    bool has_python, has_ccache;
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

static void add_input(Sorting *sorting, Input input) {
    input.of_build = sorting->setting->of_build;
    list_push(sorting->arena, &sorting->result.list.inputs, input);
}

static void add_written(Sorting *sorting, const TouchedFile *file) {
    if (!path_is_file(file->real) ||
        (is_incidental(sorting, file->real) &&
         (sorting->setting->of_build || sorting->cache_files++ >= MOST_CACHE_FILES)))
        return;
    present_add_product(sorting->setting->files, file->real);
    add_input(sorting, (Input){INPUT_WRITTEN, .path = file->real});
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

/* A test for a file that is nowhere is no search. */
static bool is_input(const Sorting *sorting, const TouchedFile *file) {
    if (file->kinds & READING)
        return true;
    if (!set_has(file->kinds, TOUCH_LOOK))
        return false;
    if (file->found == FOUND_NOTHING)
        return hash_index_get(&sorting->found_names, hash_string(0, path_last(file->path)));
    return sorting->setting->of_build || input_may_have_cache(file->path);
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
    add_input(sorting, input);
    if (set_has(file->kinds, TOUCH_RUN) || (sorting->has_ccache && input.kind == INPUT_PROGRAM))
        list_push(sorting->arena, &sorting->result.programs, path);
    /* It is hashed by now, so the hash is of what was read unless this finds a change. */
    if (path == file->path && differs_now(file) && input.kind != INPUT_C_LIBRARY &&
        !present_is_product(files, path) && !input_is_ignored(setting->ignore, files->home, path))
        sorting->result.edited = path;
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
    if (is_input(sorting, file) && !is_incidental(sorting, path) &&
        !is_incidental(sorting, file->real))
        add_read(sorting, file, path);
}

static void add_word(Text *words, HashIndex *seen, const char *word, size_t length) {
    if (length && hash_index_add(seen, hash_bytes(0, word, length)))
        text_printf(words, "%.*s/", (int)length, word);
}

static bool was_read(const Sorting *sorting, const char *folder, const char *name) {
    const TouchedFile *file =
        touched_file(sorting->footprint, path_join(sorting->arena, folder, name));
    return file && file->kinds & READING && !is_written(sorting, file->real);
}

/* A program that read all of a folder's CSV files would read a new one. Having read its only one
 * says less, unless the folder has nothing else. */
static void add_endings(const Sorting *sorting, const char *folder, Text *wanted) {
    Strings names = folder_names(sorting->arena, folder);
    HashIndex unread SCOPED(hash_index_release) = {0};
    HashIndex read_once SCOPED(hash_index_release) = {0};
    HashIndex added SCOPED(hash_index_release) = {0};
    LIST_EACH (name, names)
        if (**name != '.' && !was_read(sorting, folder, *name))
            hash_index_add(&unread, hash_string(0, strrchr(*name, '.')));
    LIST_EACH (name, names) {
        const char *ending = strrchr(*name, '.');
        Hash digest = hash_string(0, ending);
        if (**name != '.' && !input_is_module(*name) && !string_ends_with(*name, ".pth") &&
            !hash_index_get(&unread, digest) &&
            (!hash_index_add(&read_once, digest) || !unread.count))
            add_word(wanted, &added, ending ? ending : ".", ending ? strlen(ending) : 1);
    }
}

/* A package's folder is on no search path. */
static bool is_listed(const Sorting *sorting, const TouchedFile *folder) {
    return folder->found == FOUND_FOLDER && set_has(folder->kinds, TOUCH_READ) &&
           !is_own(sorting, folder->real) && !is_incidental(sorting, folder->real) &&
           !path_is_file(path_join(sorting->arena, folder->path, "__init__.py"));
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
            touched_file(sorting->footprint, path_parent(sorting->arena, path));
        if (folder && is_listed(sorting, folder))
            add_word(&modules, &seen, path_last(path), strcspn(path_last(path), "."));
    }
    return text_finish(&modules, sorting->arena);
}

static void sort_folders(Sorting *sorting) {
    const char *modules = imported_modules(sorting);
    LIST_EACH (each, sorting->footprint->files) {
        const TouchedFile *folder = *each;
        if (!is_listed(sorting, folder))
            continue;
        Text wanted = {0};
        text_add(&wanted, modules);
        /* make lists every folder that it looks into. */
        if (!sorting->setting->of_build && !input_is_of_system(folder->real))
            add_endings(sorting, folder->path, &wanted);
        const char *about = text_finish(&wanted, sorting->arena);
        const char *path = is_own(sorting, folder->entry) ? folder->real : folder->path;
        if (*about)
            add_input(sorting, (Input){INPUT_FOLDER, path,
                                       folder_names_digest(path, about, sorting->arena, NULL),
                                       .about = about});
    }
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
        sorting.has_ccache |= string_equal(path_last(file->real), "ccache");
    }
    contents_next_moment(&setting->files->contents);
    LIST_EACH (file, footprint->files)
        if ((*file)->found != FOUND_FOLDER)
            sort_file(&sorting, *file);
    sort_folders(&sorting);
    hash_index_release(&sorting.written);
    hash_index_release(&sorting.found_names);
    return sorting.result;
}
