#include "config/copy_paths.h"

#include "base/files.h"
#include "base/git.h"

#include <string.h>

bool path_is_of_environment(Arena *arena, const char *top, const char *path) {
    for (; path_within(top, path) && path[1]; path = path_parent(arena, path))
        if (string_equal(path_last(path), "node_modules") ||
            path_is_file(path_join(arena, path, "pyvenv.cfg")) ||
            path_is_folder(path_join(arena, path, "conda-meta")))
            return true;
    return false;
}

const char *path_in_copy(const CopyPaths *paths, const char *path) {
    if (!paths->top || !path || *path != '/')
        return NULL;
    const char *real = path_absolute(paths->arena, path);
    return path_within(paths->top, real)
               ? arena_printf(paths->arena, "{source_dir}%s", real + strlen(paths->top))
               : NULL;
}

static bool is_among_sources(const CopyPaths *paths, const char *path) {
    LIST_EACH (source, paths->sources)
        if (path_within(path_absolute(paths->arena, *source), path))
            return true;
    return false;
}

/* `kind` is an option of ls-files. */
static bool git_lists(const CopyPaths *paths, const char *kind, const char *path) {
    const char *names = git_answer(
        paths->arena, paths->top,
        STRINGS("--literal-pathspecs", "ls-files", kind, "--exclude-standard", "--", path));
    return names && *names;
}

const char *word_for_copy(const CopyPaths *paths, const char *word, bool is_first, bool of_build) {
    const char *copy = path_in_copy(paths, word);
    const char *real = copy ? path_absolute(paths->arena, word) : NULL;
    if (!copy || path_is_of_environment(paths->arena, paths->top, real) ||
        is_among_sources(paths, real))
        return word;
    bool is_own = of_build               ? path_is_file(real) && git_lists(paths, "--cached", real)
                  : path_is_script(word) ? !git_lists(paths, "--others", real)
                                         : is_first || path_is_executable(word);
    return is_own ? copy : word;
}

const char *line_for_copy(const CopyPaths *paths, const char *line, bool of_build) {
    Text text = {0};
    for (const char *at = line; *at;) {
        size_t length = MAX(strcspn(at, " \t\n\"';|&<>()`="), 1);
        text_add(&text,
                 word_for_copy(paths, arena_copy(paths->arena, at, length), at == line, of_build));
        at += length;
    }
    return text_finish(&text, paths->arena);
}
