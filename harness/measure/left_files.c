#include "measure/left_files.h"

#include "base/files.h"
#include "measure/code_hash.h"

#include <string.h>

static const char left_mark[] = ".left";

/* sweepbench itself opens the case's stdin and copies its "files", so no trace shows those. */
static void mark_handed_products(Union *all, const Recipe *recipe) {
    Strings handed = {0};
    if (recipe->stdin_path && *recipe->stdin_path == '/')
        list_push(&all->arena, &handed, recipe->stdin_path);
    LIST_EACH (file, recipe->run.files)
        if (file->path)
            list_push(&all->arena, &handed, file->path);
    LIST_EACH (path, handed) {
        const char *real = path_absolute(&all->arena, *path);
        LIST_EACH (input, all->list.inputs)
            if (input->kind == INPUT_WRITTEN && input->of_build &&
                (path_within(real, input->path) || path_within(input->path, *path)))
                input->about = ABOUT_USED;
    }
}

static bool reads_within(const Footprint *footprint, const char *folder) {
    LIST_EACH (file, footprint->files)
        if ((*file)->kinds & READING_TOUCHES && path_within(folder, (*file)->real))
            return true;
    return false;
}

/* A trace does not show the middle of a chain of links, so a link that the build made counts as
 * used if it leads to a file that was read, or to its folder. That file then counts under its own
 * name. */
void left_files_mark_used(Union *all, Tracing *tracing) {
    Footprint *footprint = &tracing->footprint;
    HashIndex read SCOPED(hash_index_release) = {0};
    LIST_EACH (file, footprint->files)
        if ((*file)->kinds & READING_TOUCHES && !set_has((*file)->kinds, TOUCH_WRITE))
            hash_index_add(&read, hash_string(0, (*file)->real));
    LIST_EACH (input, all->list.inputs) {
        if (input->kind != INPUT_WRITTEN || !input->of_build)
            continue;
        const char *real = path_absolute(&all->arena, input->path);
        if (path_is_folder(real) && reads_within(footprint, real))
            input->about = ABOUT_USED;
        if (!hash_index_get(&read, hash_string(0, real)))
            continue;
        input->about = ABOUT_USED;
        if (!string_equal(real, input->path))
            footprint_add_file(footprint, real, TOUCH_READ);
    }
    mark_handed_products(all, tracing->recipe);
}

void left_files_mark_as_in(Union *all, const InputList *lent, const Recipe *recipe) {
    LIST_EACH (input, lent->inputs) {
        Input *own = string_equal(input->about, ABOUT_USED) ? union_find(all, input->path) : NULL;
        if (own && own->kind == INPUT_WRITTEN && own->of_build)
            own->about = ABOUT_USED;
    }
    mark_handed_products(all, recipe);
}

/* Builds that differ only in what make has no use for write the same program or data again. So
 * files are compared by a fingerprint. That of a link is where it leads. */
static const char *fingerprint(Arena *arena, const char *path) {
    Hash code = hash_string(0, path_absolute(arena, path));
    return path_is_link(path) || hash_code(path, &code, &(Error){0})
               ? arena_printf(arena, "%s\n", hash_text(hash_string(code, path)).string)
               : NULL;
}

bool left_files_note(const BuildPlaces *places, const char *folder, const InputList *list,
                     Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    Text lines SCOPED(text_release) = {0};
    LIST_EACH (input, list->inputs) {
        if (input->kind != INPUT_WRITTEN || build_places_written_since(places, folder, input->path))
            continue;
        const char *line = fingerprint(&arena, input->path);
        if (line)
            text_printf(&lines, "%s", line);
    }
    return !lines.length || file_replace(path_join(&arena, folder, left_mark), &lines, error);
}

static bool is_as_left(Arena *arena, const char *folder, const char *path) {
    const char *lines = file_text(arena, path_join(arena, folder, left_mark));
    const char *line = lines ? fingerprint(arena, path) : NULL;
    return line && strstr(lines, line);
}

bool left_file_is_replaced(const BuildPlaces *places, const char *folder, double built_s,
                           const char *path) {
    Arena arena SCOPED(arena_release) = {0};
    /* Dates tell of earlier runs, but cannot order builds that end together. */
    bool may_differ = build_places_written_since(places, folder, path) ||
                      file_modified_s(path) > built_s || path_is_link(path) || !path_is_file(path);
    return may_differ && !is_as_left(&arena, folder, path);
}
