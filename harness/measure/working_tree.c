#include "measure/working_tree.h"

#include "base/elf_file.h"
#include "base/file_copy.h"
#include "base/files.h"
#include "cases/build_tools.h"
#include "measure/source_copy.h"
#include "measure/source_dates.h"
#include "measure/source_index.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The file that this command prints into is no source, though it is in the tree. */
static bool is_our_log(const char *name, const struct stat *status) {
    struct stat stream;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (fstat(fd, &stream) == 0 && stream.st_dev == status->st_dev &&
            stream.st_ino == status->st_ino)
            return true;
    return string_equal(path_last(name), "nohup.out");
}

/* The digests of files are summed, since `git add` changes their place in the list. */
static bool take_file(const WorkingTree *tree, const char *name, const struct stat *status,
                      const char *folder, Hash *digest, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    const char *original = path_join(&arena, tree->top, name);
    const char *path = folder ? path_join(&arena, folder, name) : original;
    if (folder &&
        !(folder_make(path_parent(&arena, path), error) && path_copy(original, path, error)))
        return false;
    Hash content = S_ISLNK(status->st_mode) ? hash_string(0, link_target(&arena, path)) : 0;
    if (S_ISREG(status->st_mode) && !hash_file(path, &content, error))
        return false;
    if (!string_equal(original, tree->config))
        *digest += hash_word(hash_string(content, name), status->st_mode & (S_IFMT | S_IXUSR));
    return true;
}

/* A folder that git lists is a submodule, another repository, or a file that has become a folder.
 */
static bool take_inner(const WorkingTree *tree, const Repository *repository, const char *name,
                       const char *folder, Hash *digest, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    WorkingTree inner = *tree;
    inner.top = path_absolute(&arena, path_join(&arena, tree->top, name));
    bool is_submodule = submodule_store(&arena, repository, "", name);
    if (access(path_join(&arena, inner.top, ".git"), F_OK) != 0)
        return !is_submodule || fail_for_submodule(tree->top, name, "is not checked out", error);
    Hash own;
    if (!working_tree_take(&inner, folder ? path_join(&arena, folder, name) : NULL, &own, error))
        return false;
    *digest += hash_string(own, inner.top + strlen(tree->top));
    return !folder || !is_submodule || index_stage_submodule(&arena, folder, name, error);
}

static Strings untracked_query(Arena *arena, const WorkingTree *tree) {
    Strings words = STRINGS("ls-files", "-z", "--others", "--exclude-standard", "--");
    list_push(arena, &words, "."); /* This moves the list into the arena. */
    const char *inside = arena_printf(arena, "%s/", tree->top);
    LIST_EACH (output, tree->outputs)
        if (string_starts_with(*output, inside))
            strings_printf(arena, &words, ":(exclude,literal)%s", *output + strlen(inside));
    return words;
}

bool working_tree_take(const WorkingTree *tree, const char *folder, Hash *digest, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    Repository repository;
    Strings names, untracked;
    *digest = 0;
    if (!repository_find(&arena, tree->top, &repository, error) ||
        !git_items(&arena, tree->top, STRINGS("ls-files", "-z"), &names, error) ||
        !git_items(&arena, tree->top, untracked_query(&arena, tree), &untracked, error))
        return false;
    const char *head = git_answer(&arena, tree->top, STRINGS("rev-parse", "--verify", "HEAD"));
    if (folder && !(source_borrow_objects(&arena, &repository, head, folder, error) &&
                    (!head || index_copy(&arena, tree->top, head, folder, error))))
        return false;
    const Strings tracked = names;
    Strings inner = {0};
    IndexEntries sparse = {0};
    Strings generated = generated_folders(&arena, tree->top, &names, &untracked);
    LIST_EACH (name, untracked)
        if (!input_is_tied_to_place(*name, &generated))
            list_push(&arena, &names, *name);
    bool ok = sparse_list(&arena, tree->top, &sparse, error) &&
              sparse_take_files(&arena, &sparse, folder, digest, error);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *name = names.items[i], *path = path_join(&arena, tree->top, name);
        struct stat status;
        /* A file with a conflict is listed once for each side, and a deleted one is listed too. */
        if ((i && string_equal(name, names.items[i - 1])) || lstat(path, &status) != 0 ||
            (i >= tracked.count && (is_our_log(name, &status) || file_is_compiled(path))))
            continue;
        if (S_ISDIR(status.st_mode))
            list_push(&arena, &inner, name);
        else if (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))
            ok = take_file(tree, name, &status, folder, digest, error) &&
                 (!folder || i < tracked.count ||
                  source_backdate(path_join(&arena, folder, name), error));
    }
    ok = ok && (!folder || source_date_tracked(folder, &tracked, tree->top, error));
    /* Submodules come last, so that they are the newest, as in a commit's copy. */
    LIST_EACH (name, inner)
        ok = ok && take_inner(tree, &repository, *name, folder, digest, error);
    return ok && (!folder || sparse_take_submodules(&arena, &repository, &sparse, folder, error));
}
