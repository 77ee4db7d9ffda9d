#include "measure/namesakes.h"

#include "base/files.h"

#include <string.h>

/* The folders where a program may look for its files by itself: the config's, and its own. */
static Strings own_folders(Arena *arena, const Tracing *tracing) {
    Strings folders = {0};
    list_push(arena, &folders, tracing->variant->process.home);
    LIST_EACH (named, tracing->recipe->reads)
        if ((*named)->path && !(*named)->on_path)
            strings_add_once(arena, &folders, path_parent(arena, (*named)->path));
    return folders;
}

/* Whether the command gives the file's full path, by itself or within a line for a shell. */
static bool is_named(Arena *arena, const Recipe *recipe, const char *path) {
    LIST_EACH (word, recipe->run.argv)
        if (strstr(*word, path) ||
            (**word == '/' && string_equal(path_absolute(arena, *word), path)))
            return true;
    return false;
}

/* Whether the processes came to the program by a relative name: one in the config, or one that a
 * script uses in its own folder. */
static bool was_reached_by_relative_name(Arena *arena, const Tracing *tracing,
                                         const Strings *places, const TouchedFile *file) {
    LIST_EACH (named, tracing->recipe->reads)
        if (string_equal((*named)->path, file->path))
            return !(*named)->on_path && *(*named)->word != '/';
    LIST_EACH (place, *places)
        if (string_equal(path_absolute(arena, *place), path_parent(arena, file->entry)))
            return !is_named(arena, tracing->recipe, file->entry);
    return false;
}

/* Advice if a relative name led to a program of the user's, while the build's own program of
 * that name and all else that it made went unused. */
static const char *passed_over_program(Arena *arena, const Tracing *tracing) {
    const Recipe *recipe = tracing->recipe;
    if (!recipe->build_dir || recipe->source_dir)
        return NULL;
    const char *build_dir = path_absolute(arena, recipe->build_dir);
    LIST_EACH (file, tracing->footprint.files)
        if ((*file)->found == FOUND_FILE && path_within(build_dir, (*file)->entry))
            return NULL;
    Strings built = folder_contents(arena, build_dir);
    Strings places = own_folders(arena, tracing);
    LIST_EACH (each, tracing->footprint.files) {
        const TouchedFile *file = *each;
        if (file->found != FOUND_FILE || !set_has(file->kinds, TOUCH_RUN) ||
            !was_reached_by_relative_name(arena, tracing, &places, file))
            continue;
        LIST_EACH (name, built)
            if (string_equal(path_last(*name), path_last(file->path)) &&
                path_is_executable(path_join(arena, build_dir, *name)))
                return arena_printf(arena,
                                    "it ran %.200s and nothing that its build made; name the "
                                    "program as {build_dir}/%.200s",
                                    file->entry, *name);
    }
    return NULL;
}

static bool was_found_within(const Footprint *footprint, const char *path) {
    LIST_EACH (file, footprint->files)
        if ((*file)->found != FOUND_NOTHING && path_within(path, (*file)->entry))
            return true;
    return false;
}

/* Python reads a source's .pyc in place of it. */
static bool was_read(Arena *arena, const Footprint *footprint, const char *path) {
    const char *name = path_last(path), *cache = NULL;
    if (string_ends_with(name, ".py"))
        cache = arena_printf(arena, "%s/__pycache__/%.*s", path_parent(arena, path),
                             (int)(strlen(name) - strlen("py")), name);
    LIST_EACH (each, footprint->files) {
        const TouchedFile *file = *each;
        if (file->found == FOUND_FILE && file->kinds & READING_TOUCHES &&
            (string_equal(file->real, path) || (cache && string_starts_with(file->real, cache))))
            return true;
    }
    return false;
}

/* Advice if one of `files` went unused while a namesake of the user's was read, as by a script that
 * goes to its own folder. Every case would then have the same input. */
static const char *passed_over_file(Arena *arena, const Tracing *tracing, const char *folder) {
    const Recipe *recipe = tracing->recipe;
    Strings places = own_folders(arena, tracing);
    LIST_EACH (file, recipe->run.files) {
        if (was_found_within(&tracing->footprint, path_join(arena, folder, file->name)))
            continue;
        const char *original =
            file->path && !file->replacements.count ? path_absolute(arena, file->path) : NULL;
        LIST_EACH (place, places) {
            const char *namesake = path_absolute(arena, path_join(arena, *place, file->name));
            if (!string_equal(namesake, original) && !is_named(arena, recipe, namesake) &&
                was_read(arena, &tracing->footprint, namesake))
                return arena_printf(arena,
                                    "it read %.200s in place of the %.200s from \"files\"; have "
                                    "it read the one in its working folder",
                                    namesake, file->name);
        }
    }
    return NULL;
}

const char *namesake_mistake(Arena *arena, const InputWatch *watch, const Tracing *tracing) {
    if (tracing->footprint.unknown)
        return NULL;
    const char *folder = tracing->recipe->cwd ? tracing->recipe->cwd : watch->launcher->work;
    const char *advice = passed_over_program(arena, tracing);
    return advice ? advice : passed_over_file(arena, tracing, path_absolute(arena, folder));
}
