#include "measure/likeness.h"

#include "base/files.h"

#include <string.h>

/* These hold a build's settings or its folder's path, and no program runs them. */
static const char BY_PRODUCTS[] =
    ".*|*CMakeFiles/*|*CMakeCache.txt|*.cmake|*Makefile|*.ninja|meson-*|"
    "compile_commands.json|*.log|*.o|*.d";
/* A larger file is data that the build has generated, and is slow to read. */
enum { LARGEST_PROGRAM_BYTES = 256 << 20 };

/* The first process must take this many times as long as a later one, and this much besides. */
static const double FAR_LONGER = 3, FAR_LONGER_S = 0.2;

static bool is_source(const Recipe *recipe, const char *name, Arena *arena) {
    LIST_EACH (file, recipe->build.files)
        if (string_equal(file->name, name) ||
            string_starts_with(name, arena_printf(arena, "%s/", file->name)))
            return !strings_contain(&recipe->run.argv, path_join(arena, recipe->build_dir, name));
    return false;
}

/* Gives 0 if the build left nothing in its folder, or too much. */
static Hash products_digest(const Recipe *recipe) {
    Arena arena SCOPED(arena_release) = {0};
    Strings names = folder_contents(&arena, recipe->build_dir);
    Hash digest = 0, content;
    LIST_EACH (name, names) {
        const char *path = path_join(&arena, recipe->build_dir, *name);
        struct stat status;
        Error ignored;
        if (string_matches(*name, BY_PRODUCTS) || is_source(recipe, *name, &arena) ||
            stat(path, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        if (status.st_size > LARGEST_PROGRAM_BYTES || !hash_file(path, &content, &ignored))
            return 0;
        digest = hash_word(hash_string(digest, *name), content);
    }
    return digest;
}

/* Each build has another folder, so its path is left out. */
static Hash add_text(Hash digest, const char *text, const Recipe *recipe) {
    for (const char *hit; text && (hit = strstr(text, recipe->build_dir));
         text = hit + strlen(recipe->build_dir))
        digest = hash_bytes(digest, text, (size_t)(hit - text));
    return hash_string(digest, text);
}

Hash likeness_of_built(Likeness *likeness, const Recipe *recipe) {
    if (!recipe->build_dir)
        return 0;
    Hash id = hash_string(0, recipe->build_dir), *products = hash_index_get(&likeness->builds, id);
    if (!products) {
        products = arena_new(&likeness->arena, Hash);
        *products = products_digest(recipe);
        hash_index_set(&likeness->builds, id, products);
    }
    Hash digest = add_text(add_text(*products, recipe->cwd, recipe), recipe->stdin_path, recipe);
    const Strings *const words[] = {&recipe->run.argv, &recipe->run.env, &recipe->prepare.argv};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        LIST_EACH (word, *words[i])
            digest = add_text(digest, *word, recipe);
    LIST_EACH (file, recipe->run.files) {
        digest = add_text(digest, file->text ? file->text : file->path, recipe);
        LIST_EACH (replacement, file->replacements)
            digest = add_text(digest, replacement->with, recipe);
    }
    return *products ? digest : 0;
}

/* The files may spare the variant's other cases too, whose first processes are then quick. */
void likeness_compare_with_first(Likeness *likeness, const Case *sweep_case, bool left_files,
                                 Sample *sample) {
    if (sample->status != STATUS_OK)
        return;
    Hash id = hash_word(0, (uintptr_t)sweep_case),
         variant = hash_string(0, sweep_case->variant->name);
    double wall_s = sample->values[METRIC_WALL],
           *first_s = hash_index_get(&likeness->first_runs, id);
    if (!first_s) {
        first_s = arena_new(&likeness->arena, double);
        *first_s = left_files && !sample_was_paused(sample) ? wall_s : 0;
        hash_index_set(&likeness->first_runs, id, first_s);
    }
    if (*first_s > FAR_LONGER * wall_s + FAR_LONGER_S)
        hash_index_add(&likeness->spared_variants, variant);
    if (hash_index_get(&likeness->spared_variants, variant))
        sample->flags |= 1u << FLAG_FIRST_RUN_DIFFERS;
}

void likeness_release(Likeness *likeness) {
    hash_index_release(&likeness->builds);
    hash_index_release(&likeness->first_runs);
    hash_index_release(&likeness->spared_variants);
    arena_release(&likeness->arena);
}
