#include "measure/source_index.h"

#include "base/files.h"
#include "measure/source_copy.h"

#include <string.h>
#include <sys/stat.h>

/* Runs git with the items after its words, as often as the limit on a command's length needs. The
 * `option`, if any, goes before each item. */
static bool git_run_on(const char *folder, Strings words, const char *option, const Strings *items,
                       Error *error) {
    enum { ITEMS_PER_COMMAND = 400 };
    for (size_t first = 0; first < items->count; first += ITEMS_PER_COMMAND) {
        Arena arena SCOPED(arena_release) = {0};
        Strings command = {0};
        LIST_EACH (word, words)
            list_push(&arena, &command, *word);
        for (size_t i = first; i < MIN(items->count, first + ITEMS_PER_COMMAND); i++) {
            if (option)
                list_push(&arena, &command, option);
            list_push(&arena, &command, items->items[i]);
        }
        if (!git_run(folder, command, NULL, error))
            return false;
    }
    return true;
}

static const char *entry_text(Arena *arena, const IndexEntry *entry) {
    return arena_printf(arena, "%s,%s,%s", entry->mode, entry->object, entry->path);
}

static bool stage_entries(Arena *arena, const char *folder, const IndexEntries *entries,
                          Error *error) {
    Strings texts = {0};
    LIST_EACH (entry, *entries)
        list_push(arena, &texts, entry_text(arena, entry));
    return git_run_on(folder, STRINGS("update-index", "--add", "--replace"), "--cacheinfo", &texts,
                      error);
}

bool index_copy(Arena *arena, const char *top, const char *head, const char *folder, Error *error) {
    Strings changes, removed = {0};
    IndexEntries entries = {0};
    if (!git_run(folder, STRINGS("read-tree", head), NULL, error) ||
        !git_items(arena, top,
                   STRINGS("diff-index", "--cached", "-z", "--diff-filter=ADMT", head, "--"),
                   &changes, error))
        return false;
    /* A change is ":MODE NEW_MODE HASH NEW_HASH KIND", and then a path. */
    for (size_t i = 0; i + 1 < changes.count; i += 2) {
        char *rest = arena_string(arena, changes.items[i]);
        const char *name = changes.items[i + 1], *fields[4];
        for (size_t f = 0; f < COUNT_OF(fields); f++)
            fields[f] = strsep(&rest, " ");
        if (string_equal(rest, "D"))
            list_push(arena, &removed, name);
        else
            list_push(arena, &entries, (IndexEntry){fields[1], fields[3], name});
    }
    return git_run_on(folder, STRINGS("update-index", "--force-remove", "--"), NULL, &removed,
                      error) &&
           stage_entries(arena, folder, &entries, error);
}

bool index_stage_submodule(Arena *arena, const char *folder, const char *name, Error *error) {
    const char *head =
        git_answer(arena, path_join(arena, folder, name), STRINGS("rev-parse", "--verify", "HEAD"));
    IndexEntries entries = {0};
    if (head)
        list_push(arena, &entries, (IndexEntry){SUBMODULE_MODE, head, name});
    return stage_entries(arena, folder, &entries, error);
}

bool sparse_list(Arena *arena, const char *top, IndexEntries *entries, Error *error) {
    Strings lines;
    if (!git_items(arena, top, STRINGS("ls-files", "-z", "-t", "--stage"), &lines, error))
        return false;
    LIST_EACH (line, lines) {
        if (!string_starts_with(*line, "S "))
            continue;
        char *name = arena_string(arena, *line + strlen("S "));
        const char *mode = strsep(&name, " "), *object = strsep(&name, " ");
        strsep(&name, "\t");
        struct stat status;
        if (name && lstat(path_join(arena, top, name), &status) != 0)
            list_push(arena, entries, (IndexEntry){mode, object, name});
    }
    return true;
}

bool sparse_take_files(Arena *arena, const IndexEntries *entries, const char *folder, Hash *digest,
                       Error *error) {
    Strings names = {0};
    LIST_EACH (entry, *entries) {
        *digest += hash_string(0, entry_text(arena, entry));
        list_push(arena, &names, entry->path);
    }
    return !folder ||
           (stage_entries(arena, folder, entries, error) &&
            git_run_on(folder, STRINGS("checkout-index", "--index", "--"), NULL, &names, error));
}

bool sparse_take_submodules(Arena *arena, const Repository *repository, const IndexEntries *entries,
                            const char *folder, Error *error) {
    LIST_EACH (entry, *entries)
        if (string_equal(entry->mode, SUBMODULE_MODE) &&
            !source_copy_submodule(arena, repository, "HEAD", entry->path, entry->object, folder,
                                   error))
            return false;
    return true;
}
