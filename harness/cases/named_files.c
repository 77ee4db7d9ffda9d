#include "cases/named_files.h"

#include "base/files.h"

#include <string.h>

static void add_if_file(const char *folder, const char *word, Arena *arena, Strings *paths) {
    if (*word != '/' && !folder)
        return;
    const char *path = path_join(arena, folder ? folder : "/", word);
    if (path_is_file(path))
        strings_add_once(arena, paths, path);
}

static void add_words(const char *folder, const Strings *words, Arena *arena, Strings *paths) {
    LIST_EACH (word, *words) {
        /* A path may have spaces, so the word is also tried whole, and as an option's value. */
        add_if_file(folder, *word, arena, paths);
        add_if_file(folder, strchr(*word, '=') ? strchr(*word, '=') + 1 : "", arena, paths);
        char *rest = arena_string(arena, *word);
        for (const char *part; (part = strsep(&rest, " \t\n\"'=;|&<>(),:@"));)
            add_if_file(folder, part, arena, paths);
    }
}

Strings recipe_named_files(const Recipe *recipe, Arena *arena) {
    Strings paths = {0};
    add_words(NULL, &recipe->build.argv, arena, &paths);
    add_words(recipe->cwd, &recipe->prepare.argv, arena, &paths);
    add_words(recipe->cwd, &recipe->run.argv, arena, &paths);
    add_words(recipe->cwd, &recipe->run.env, arena, &paths);
    return paths;
}

bool recipe_has_in_key(const Recipe *recipe, const char *path) {
    LIST_EACH (word, recipe->reads)
        if (hash_index_get(&(*word)->paths, hash_string(0, path)))
            return true;
    return false;
}
