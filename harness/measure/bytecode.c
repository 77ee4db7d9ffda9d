#include "measure/bytecode.h"

#include "base/files.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Unlike the date, this moves even if a copy keeps that of its original. */
static double changed_s(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0
               ? (double)status.st_ctim.tv_sec + (double)status.st_ctim.tv_nsec / 1e9
               : 0;
}

static void drop_for(Arena *arena, const char *source, double prepared_s) {
    if (!string_ends_with(source, ".py"))
        return;
    const char *name = path_last(source);
    const char *pattern =
        arena_printf(arena, "%.*s*.pyc", (int)(strlen(name) - strlen("py")), name);
    Strings compiled =
        folder_glob(arena, path_join(arena, path_parent(arena, source), "__pycache__"), pattern);
    LIST_EACH (path, compiled)
        if (changed_s(*path) <= fmin(changed_s(source), prepared_s))
            unlink(*path);
}

static void drop_for_list(Arena *arena, InputWatch *watch, const InputList *list,
                          double prepared_s) {
    if (!list)
        return;
    LIST_EACH (input, list->inputs)
        if ((input->kind == INPUT_WRITTEN || input->kind == INPUT_REWRITTEN) &&
            string_ends_with(input->path, ".py"))
            drop_for(arena, input_place(context_files(watch->context), list, input, arena),
                     prepared_s);
}

void bytecode_drop_outdated(InputWatch *watch, const Case *sweep_case, const Recipe *recipe,
                            const Footprint *footprint, double prepared_s) {
    Arena arena SCOPED(arena_release) = {0};
    const InputList *list = watch_inputs(watch, sweep_case);
    drop_for_list(&arena, watch, list ? list : watch_build_inputs(watch, recipe->build_dir),
                  prepared_s);
    for (size_t i = 0; recipe->cwd && i < recipe->run.files.count; i++)
        drop_for(&arena, path_join(&arena, recipe->cwd, recipe->run.files.items[i].name),
                 prepared_s);
    for (size_t i = 0; footprint && i < footprint->files.count; i++)
        if (footprint->files.items[i]->kinds & MAKING_TOUCHES)
            drop_for(&arena, footprint->files.items[i]->entry, prepared_s);
}
