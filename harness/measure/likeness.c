#include "measure/likeness.h"

#include "base/elf_file.h"
#include "base/files.h"
#include "cases/build_tools.h"
#include "cases/folder_walk.h"
#include "measure/code_hash.h"

#include <string.h>

/* A larger file is data that the build has generated, and is slow to read. */
enum { LARGEST_PROGRAM_BYTES = 256 << 20 };

/* The first process must take this many times as long as a later one, and this much besides. */
static const double FAR_LONGER = 3, FAR_LONGER_S = 0.2;

/* A build in a copied folder leaves its programs among the sources. */
static bool is_source(const Recipe *recipe, const char *name, Arena *arena) {
    const char *path = path_join(arena, recipe->build_dir, name);
    LIST_EACH (file, recipe->build.files)
        if (string_equal(file->name, name) ||
            string_starts_with(name, arena_printf(arena, "%s/", file->name)))
            return !strings_contain(&recipe->run.argv, path) && !file_is_compiled(path);
    return false;
}

Hash products_digest(const Recipe *recipe) {
    Arena arena SCOPED(arena_release) = {0};
    Strings names = folder_contents(&arena, recipe->build_dir);
    Hash digest = 0, content;
    LIST_EACH (name, names) {
        const char *path = path_join(&arena, recipe->build_dir, *name);
        struct stat status;
        Error ignored;
        if (input_is_by_product(*name) || is_source(recipe, *name, &arena) ||
            stat(path, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        if (status.st_size > LARGEST_PROGRAM_BYTES || !hash_code(path, &content, &ignored))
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
    Arena arena SCOPED(arena_release) = {0};
    /* A build can leave several programs, so the words that choose among them count. */
    bool runs_in_build = recipe->cwd && path_within(recipe->build_dir, recipe->cwd);
    Hash digest = runs_in_build ? add_text(*products, recipe->cwd, recipe) : *products;
    LIST_EACH (word, recipe->run.argv)
        if (strstr(*word, recipe->build_dir) ||
            (runs_in_build && **word != '/' && path_is_file(path_join(&arena, recipe->cwd, *word))))
            digest = add_text(digest, *word, recipe);
    return *products ? digest : 0;
}

void likeness_note_process(Likeness *likeness, const Case *sweep_case, double wall_s) {
    if (hash_index_get(&likeness->first_runs, sweep_case->identity))
        return;
    double *first_s = arena_new(&likeness->arena, double);
    *first_s = wall_s;
    hash_index_set(&likeness->first_runs, sweep_case->identity, first_s);
}

/* Python's compiled modules spare a program only its start. */
bool likeness_left_files(const InputList *inputs) {
    if (!inputs)
        return false;
    LIST_EACH (input, inputs->inputs)
        if ((input->kind == INPUT_WRITTEN || input->kind == INPUT_REWRITTEN) && !input->of_build &&
            !strstr(input->path, "__pycache__"))
            return true;
    return false;
}

/* The files may spare the variant's other cases too, whose first processes are then quick. */
void likeness_flag(Likeness *likeness, const Case *sweep_case, const InputList *inputs,
                   Sample *sample) {
    Hash variant = hash_string(0, sweep_case->variant->name);
    const double *first_s = hash_index_get(&likeness->first_runs, sweep_case->identity);
    if (sample->status != STATUS_OK)
        return;
    if (first_s && *first_s > FAR_LONGER * sample->values[METRIC_WALL] + FAR_LONGER_S &&
        likeness_left_files(inputs))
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
