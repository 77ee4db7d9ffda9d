#include "measure/data_pointers.h"

#include "base/files.h"
#include "cases/input_rules.h"

/* What Git LFS or git-annex leaves in place of a file whose data it has not put there. */
static bool is_pointer(Arena *arena, const char *path) {
    const char *line =
        file_begins_like(path, "version *|/annex/o*") ? file_first_line(arena, path) : NULL;
    return line &&
           string_matches(line, "version https://git-lfs.github.com/spec/*|/annex/objects/*");
}

const char *revision_missing_data(Arena *arena, CaseContext *context, const Variant *variant,
                                  const Recipe *recipe, const Footprint *footprint) {
    if (!recipe->source_dir)
        return NULL;
    const char *copy = path_absolute(arena, recipe->source_dir);
    LIST_EACH (file, footprint->files) {
        const char *name = path_within(copy, (*file)->real);
        if (name && touched_file_was_used(*file) && is_pointer(arena, (*file)->real) &&
            !input_is_ignored(&variant->process.ignore, context_files(context)->home,
                              path_join(arena, context->sweep->repository, name)))
            return arena_printf(
                arena,
                "it reads %s, which is only a pointer to its data; use `git lfs pull` "
                "and unset GIT_LFS_SKIP_SMUDGE, or list the file in \"ignore\"; "
                "`run` then needs --fresh",
                name);
    }
    return NULL;
}
