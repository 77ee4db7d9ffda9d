#include "cases/made_files.h"

#include "base/files.h"

#include <string.h>

void recipe_find_built_programs(Recipe *recipe, Arena *arena) {
    const char **variable = variable_in(&recipe->run.env, "PATH");
    if (!variable || !recipe->build_dir)
        return;
    const char *folders = *variable + strlen("PATH=");
    const char *build_dir = path_absolute(arena, recipe->build_dir);
    Step *const steps[] = {&recipe->run, &recipe->prepare, &recipe->cleanup};
    LIST_EACH (found, recipe->reads) {
        const char *built =
            (*found)->is_bare_name ? path_search(arena, path_last((*found)->path), folders) : NULL;
        for (size_t i = 0; built && path_within(build_dir, built) && i < COUNT_OF(steps); i++)
            LIST_EACH (word, steps[i]->argv)
                if (*word == (*found)->path)
                    *word = built;
    }
}

/* What a folder of the user's or of a revision holds was not made for the case. */
static bool is_made_for_case(const Recipe *recipe, const char *folder) {
    return !(recipe->source_dir && path_within(recipe->source_dir, folder)) &&
           (!recipe->cwd || (recipe->build_dir && path_within(recipe->build_dir, folder)));
}

static const char *word_in(const Recipe *recipe, const char *word, const char *folder,
                           Arena *arena) {
    LIST_EACH (each, recipe->reads) {
        const WordFiles *found = *each;
        if (word != found->path || found->on_path || *found->word == '/')
            continue;
        const char *here = path_join(arena, folder, found->word);
        if (!found->is_bare_name && path_is_file(here))
            return found->word;
        if (found->is_bare_name && is_made_for_case(recipe, folder) && path_is_executable(here))
            return here;
    }
    return word;
}

Step recipe_step_in(const Recipe *recipe, const Step *step, const char *folder, Arena *arena) {
    Step here = *step;
    here.argv = (Strings){0};
    LIST_EACH (word, step->argv)
        list_push(arena, &here.argv, word_in(recipe, *word, folder, arena));
    return here;
}

const char *recipe_stdin_in(const Recipe *recipe, const char *folder, Arena *arena) {
    return recipe->stdin_path && is_made_for_case(recipe, folder)
               ? word_in(recipe, recipe->stdin_path, folder, arena)
               : recipe->stdin_path;
}
