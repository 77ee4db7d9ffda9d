#include "cases/programs.h"

#include "base/files.h"
#include "cases/folder_walk.h"

#include <string.h>

static void release_paths(void *paths) {
    hash_index_release(paths);
}

/* What the sweep itself writes keeps its place in a command, but its bytes are no input. */
static void add_file(Programs *programs, WordFiles *found, const char *path) {
    found->path = path;
    if (present_is_product(&programs->files, path))
        return;
    Fingerprint file = {path, contents_of(&programs->files.contents, path)};
    Error error;
    if (file.content <= CONTENT_UNKNOWN && !hash_file(path, &file.content, &error))
        found->problem = arena_string(&programs->arena, error.message);
    found->content = hash_word(found->content, file.content);
    if (!found->files.count)
        arena_adopt(&programs->arena, &found->paths, release_paths);
    list_push(&programs->arena, &found->files, file);
    hash_index_add(&found->paths, hash_string(0, path));
}

/* A PATH that is declared to lead to a program of its own means that one, even if a file beside the
 * config has the name too. */
static bool leads_elsewhere(Arena *arena, const char *word, const char *folders,
                            const char *beside) {
    const char *declared = folders ? path_search(arena, word, folders) : NULL;
    if (!declared)
        return false;
    const char *real = path_absolute(arena, declared), *inherited = path_search(arena, word, NULL);
    return !string_equal(real, path_absolute(arena, beside)) &&
           !(inherited && string_equal(real, path_absolute(arena, inherited)));
}

static void find_program(Programs *programs, WordFiles *found, const Variant *variant,
                         const char *word, const char *folders) {
    Arena *arena = &programs->arena;
    const char *path = path_join(arena, variant->process.home, word);
    found->is_bare_name = !strchr(word, '/');
    if (found->is_bare_name &&
        (!path_is_executable(path) || leads_elsewhere(arena, word, folders, path))) {
        found->on_path = true;
        path = path_search(arena, word, folders);
    }
    if (!path)
        found->problem = arena_printf(
            arena, "cannot find the program %s beside the config or on the PATH", word);
    else if (!path_is_executable(path))
        found->problem = arena_printf(
            arena, path_is_file(path) ? "%s is not executable" : "cannot find the program %s",
            path);
    else
        add_file(programs, found, path);
}

static void find_sources(Programs *programs, WordFiles *found, const Variant *variant,
                         const char *word) {
    Arena *arena = &programs->arena;
    /* The folder's own name is no pattern, even where {config_dir} put it there. */
    if (string_starts_with(word, variant->process.home) &&
        word[strlen(variant->process.home)] == '/')
        word += strlen(variant->process.home) + 1;
    Strings paths = sources_matching(arena, variant->process.home, word);
    LIST_EACH (path, paths)
        add_file(programs, found, *path);
    if (!paths.count)
        found->problem =
            arena_printf(arena, "no file matches the source %s in %s", word, variant->process.home);
}

/* The names count too, since the program will find the files by them. */
static void find_folder(Programs *programs, WordFiles *found, const char *folder) {
    Arena *arena = &programs->arena;
    Strings names = folder_contents_to_copy(arena, folder);
    LIST_EACH (name, names) {
        const char *path = path_join(arena, folder, *name),
                   *target = link_within_copy(arena, folder, *name);
        found->content = hash_string(found->content, *name);
        if (target)
            found->content = hash_string(found->content, target);
        if (path_is_file(path))
            add_file(programs, found, path);
    }
    found->path = folder;
}

static void find(Programs *programs, WordFiles *found, const Variant *variant, const char *word,
                 WordRole role, const char *folders) {
    Arena *arena = &programs->arena;
    const char *path = path_join(arena, variant->process.home, word);
    if (role == WORD_PROGRAM)
        find_program(programs, found, variant, word, folders);
    else if (role == WORD_SOURCES)
        find_sources(programs, found, variant, word);
    else if (role == WORD_COPY && path_is_folder(path))
        find_folder(programs, found, path);
    else if (path_is_file(path) &&
             (role != WORD_ARGUMENT || path_is_script(word) || path_is_executable(path)))
        add_file(programs, found, path);
    else if (role == WORD_INPUT || role == WORD_COPY)
        found->problem = arena_printf(arena, "cannot find the input file %s", path);
}

WordFiles *programs_find(Programs *programs, const Variant *variant, const char *word,
                         WordRole role, const char *folders) {
    static WordFiles plain_word;
    /* Most words are numbers and flags, of which a large sweep has too many to look up. */
    if (role == WORD_ARGUMENT && !strchr(word, '/') && !path_is_script(word))
        return &plain_word;
    Hash digest = hash_string(hash_word(variant->position, role), word);
    if (role == WORD_PROGRAM && folders)
        digest = hash_string(digest, folders);
    WordFiles *found = hash_index_get(&programs->by_word, digest);
    if (!found) {
        found = arena_new(&programs->arena, WordFiles);
        found->word = arena_string(&programs->arena, word);
        find(programs, found, variant, word, role, folders);
        hash_index_set(&programs->by_word, digest, found);
    }
    return found;
}

const char *word_files_changed(Programs *programs, const WordFiles *found) {
    LIST_EACH (file, found->files)
        if (contents_of(&programs->files.contents, file->path) != file->content &&
            !present_is_product(&programs->files, file->path))
            return file->path;
    return NULL;
}

void programs_forget_words(Programs *programs) {
    hash_index_release(&programs->by_word);
}

void programs_release(Programs *programs) {
    hash_index_release(&programs->by_word);
    present_files_release(&programs->files);
    arena_release(&programs->arena);
}
