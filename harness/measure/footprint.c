#include "measure/footprint.h"

#include "base/files.h"
#include "cases/input_rules.h"

#include <string.h>
#include <unistd.h>

/* More would take longer to check than most samples take. */
enum { MOST_FILES = 100000 };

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

TouchedFile *footprint_file(const Footprint *footprint, const char *path) {
    return hash_index_get(&footprint->by_path, hash_string(0, path));
}

/* Python only looks at a module whose compiled form it has. */
bool touched_file_was_used(const TouchedFile *file) {
    return (file->kinds & READING_TOUCHES ||
            (set_has(file->kinds, TOUCH_LOOK) && input_may_have_cache(file->real))) &&
           path_is_file(file->real);
}

static TouchedFile *new_file(Footprint *footprint, const char *path) {
    Arena *arena = &footprint->arena;
    TouchedFile *file = arena_new(arena, TouchedFile);
    file->path = path;
    file->position = footprint->files.count;
    file->first_log = footprint->logs;
    file->entry =
        path_join(arena, real_folder(footprint, path_parent(arena, path)), path_last(path));
    file->real = path_is_link(path) ? path_absolute(arena, path) : file->entry;
    hash_index_set(&footprint->by_path, hash_string(0, path), file);
    list_push(arena, &footprint->files, file);
    return file;
}

/* The kernel opens a script's interpreter itself. */
static void add_interpreter(Footprint *footprint, const char *program) {
    char start[256];
    if (file_read_start(program, start, sizeof start) > 2 && string_starts_with(start, "#!")) {
        char *path = start + 2 + strspn(start + 2, " \t");
        path[strcspn(path, " \t\r\n")] = 0;
        if (*path == '/')
            footprint_add_file(footprint, path, TOUCH_READ);
    }
}

static void add_touch(Footprint *footprint, const char *path, const Touch *touch) {
    path = tidy_path(footprint, path);
    TouchedFile *file = footprint_file(footprint, path);
    /* A new folder is empty, so it is no input and no product. */
    if (touch->kind == TOUCH_MAKE_FOLDER) {
        if (file && touch->found == FOUND_NOTHING)
            file->was_made_later = true;
        if (touch->found == FOUND_NOTHING)
            list_push(&footprint->arena, &footprint->made_folders, path);
        return;
    }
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
    /* A touch that is not from a log is a guess, which holds for an output too. */
    bool reads = touch->kind == TOUCH_READ || (touch->kind == TOUCH_UPDATE && touch->path_bytes);
    if (reads && touch->found == FOUND_FILE && !(file->kinds & MAKING_TOUCHES))
        file->was_read_first = true;
    if (!file->kinds)
        file->was_sought_first = set_has(READING_TOUCHES | 1u << TOUCH_LOOK, touch->kind);
    file->kinds |= 1u << touch->kind;
    file->last_log = footprint->logs;
    if (set_has(READING_TOUCHES, touch->kind))
        file->last_reading_log = footprint->logs;
    file->listings |= 1u << touch->listing;
    if (touch->listing == LISTING_BY_NAME) {
        file->touched_before_listing = footprint->files.count;
        file->before_lister = footprint->before_last_log;
    }
    if (touch->kind != TOUCH_RUN || touch->found != FOUND_FILE)
        return;
    add_interpreter(footprint, path);
    if (string_matches(path_last(path), "srun|ssh|rsh|aprun|jsrun|docker|podman|sccache|distcc"))
        footprint_add_gap(
            footprint,
            arena_printf(&footprint->arena, "%s has its work done out of sight", path_last(path)));
}

void footprint_add_log(Footprint *footprint, const Text *log) {
    footprint->logs++;
    footprint->before_last_log =
        (TouchCounts){footprint->files.count, footprint->made_folders.count};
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

void footprint_add_folder(Footprint *footprint, const char *path) {
    add_touch(footprint, path, &(Touch){.kind = TOUCH_LOOK, .found = FOUND_FOLDER});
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
        /* An open that may create the file counts as a write, so any other has failed. The CUDA
         * driver looks for a profiler's file in that way. */
        if (file->found == FOUND_NOTHING && !(file->kinds & (1u << TOUCH_WRITE | NAMING)) &&
            !path_is_file(file->real))
            continue;
        if (file->kinds & WRITING ? file->kinds & (READING_TOUCHES | NAMING)
                                  : file->kinds & NAMING && file->kinds & READING_TOUCHES)
            list_push(&footprint->arena, &paths, file->kinds & WRITING ? file->real : file->entry);
    }
    return paths;
}

/* A log or an output is often opened before the inputs are looked for, but it is not used again. */
static bool could_be_listed_input(const TouchedFile *file, const TouchedFile *folder) {
    bool was_used = file->kinds & READING_TOUCHES ||
                    (set_has(file->kinds, TOUCH_LOOK) && !file->was_sought_first);
    return set_has(file->kinds, TOUCH_WRITE) &&
           file->position <
               (was_used ? folder->touched_before_listing : folder->before_lister.files);
}

bool footprint_lists_empty_folder(const Footprint *footprint, const char *folder) {
    const TouchedFile *listed = footprint_file(footprint, folder);
    if (!listed || !set_has(listed->listings, LISTING_BY_NAME) || footprint->unknown)
        return false;
    for (size_t i = 0; i < listed->before_lister.made_folders; i++)
        if (path_within(folder, footprint->made_folders.items[i]))
            return false;
    /* `python -c` imports from the folder, and so importlib.metadata lists "." for packages. */
    bool is_imported_from = set_has(listed->listings, LISTING_BY_FULL_PATH);
    LIST_EACH (each, footprint->files) {
        const TouchedFile *file = *each;
        /* A removal means that the listing was for tidying up, as in `rm -f *.tmp`. */
        bool excuses = set_has(file->kinds, TOUCH_NAME) || could_be_listed_input(file, listed);
        if ((excuses && path_within(folder, file->entry)) ||
            (is_imported_from && strstr(file->path, "/importlib/metadata")))
            return false;
    }
    return true;
}

void footprint_release(Footprint *footprint) {
    hash_index_release(&footprint->by_path);
    hash_index_release(&footprint->real_folders);
    arena_release(&footprint->arena);
}
