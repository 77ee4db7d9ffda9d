#include "measure/source_copy.h"

#include "base/files.h"
#include "base/git.h"
#include "measure/source_dates.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define ORIGINAL_KEY "sweepbench.original"

static bool write_git_file(Arena *arena, const char *folder, const char *name, const char *line,
                           Error *error) {
    Text text SCOPED(text_release) = {0};
    text_printf(&text, "%s\n", line);
    return !line[0] || file_replace(arena_printf(arena, "%s/.git/%s", folder, name), &text, error);
}

/* LFS finds its data by the borrowed objects, but may be set up to leave it for `git lfs pull`. Any
 * other filter runs in the original, which alone has its script or, as for git-crypt, its key. */
static const char *filter_for_copy(Arena *arena, const char *key, char *value) {
    static const char skip[] = " --skip";
    if (!*value || string_ends_with(key, ".required"))
        return value;
    if (!string_starts_with(key, "filter.lfs."))
        return arena_printf(arena,
                            "cd \"$(git config " ORIGINAL_KEY ")\" || exit; "
                            "unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE; %s",
                            value);
    char *option = strstr(value, skip);
    if (option)
        memset(option, ' ', strlen(skip));
    return value;
}

/* Without the repository's filters, a commit would run on its files as git stores them, and the
 * working tree on the real ones. */
static bool borrow_filters(Arena *arena, const Repository *repository, const char *folder,
                           Error *error) {
    Strings settings;
    Error ignored;
    git_items(
        arena, repository->top,
        STRINGS("config", "-z", "--get-regexp", "^filter\\..*\\.(clean|smudge|process|required)$"),
        &settings, &ignored);
    LIST_EACH (setting, settings) {
        char *value = arena_string(arena, *setting), *key = strsep(&value, "\n");
        if (!git_run(folder,
                     STRINGS("config", key, value ? filter_for_copy(arena, key, value) : "true"),
                     NULL, error))
            return false;
    }
    return !settings.count ||
           git_run(folder, STRINGS("config", ORIGINAL_KEY, repository->top), NULL, error);
}

/* `git clone --shared` would do this, but not for a shallow repository. `commit` may be NULL. */
static bool borrow_objects(Arena *arena, const Repository *repository, const char *commit,
                           const char *folder, Error *error) {
    Strings init = STRINGS("init", "--quiet", "--template=");
    if (commit && strlen(commit) == 64)
        list_push(arena, &init, "--object-format=sha256");
    const char *tags = git_answer(arena, repository->top, STRINGS("show-ref", "--tags"));
    const char *shallow = path_join(arena, repository->common, "shallow");
    return folder_make(folder, error) && git_run(folder, init, NULL, error) &&
           borrow_filters(arena, repository, folder, error) &&
           write_git_file(arena, folder, "objects/info/alternates",
                          path_join(arena, repository->common, "objects"), error) &&
           write_git_file(arena, folder, "packed-refs", tags ? tags : "", error) &&
           write_git_file(arena, folder, "HEAD", commit ? commit : "", error) &&
           (!repository->is_shallow ||
            source_copy_folder(shallow, path_join(arena, folder, ".git/shallow"), error));
}

/* A partial clone and LFS fetch files as they are needed, which would write to the user's
 * repository. */
static bool check_out(Arena *arena, const Repository *repository, const char *commit,
                      const char *folder, Error *error) {
    Strings names;
    if (borrow_objects(arena, repository, commit, folder, error) &&
        git_run(folder, STRINGS("read-tree", "-u", "--reset", "--no-recurse-submodules", commit),
                NULL, error))
        return git_items(arena, folder, STRINGS("ls-files", "-z"), &names, error) &&
               source_date_tracked(folder, &names, NULL, error);
    static const char lfs_begins[] = "Downloading ";
    if (string_starts_with(error->message, lfs_begins))
        return error_usage(error, "LFS has not fetched %s; use `git lfs fetch --all`",
                           arena_string(arena, error->message + strlen(lfs_begins)));
    return error->kind == ERROR_USAGE &&
           folder_glob(arena, repository->common, "objects/pack/*.promisor").count &&
           error_usage(error, "this partial clone lacks files of %.12s; clone without --filter",
                       commit);
}

static bool fail_for_submodule(const char *top, const char *path, const char *lack, Error *error) {
    return error_usage(error,
                       "the submodule %s of %s %s; run `git submodule update --init --recursive`, "
                       "or give actions/checkout \"submodules: recursive\"",
                       path, top, lack);
}

/* Where git keeps a submodule's objects, even after the working tree has dropped it; or NULL. */
static const char *submodule_store(Arena *arena, const Repository *outer, const char *commit,
                                   const char *path) {
    Strings settings;
    Error ignored;
    git_items(arena, outer->top,
              STRINGS("config", "-z", "--blob", arena_printf(arena, "%s:.gitmodules", commit),
                      "--get-regexp", "^submodule\\..*\\.path$"),
              &settings, &ignored);
    const char *ending = arena_printf(arena, ".path\n%s", path);
    LIST_EACH (setting, settings)
        if (string_ends_with(*setting, ending))
            return arena_printf(arena, "%s/modules/%.*s", outer->common,
                                (int)(strlen(*setting) - strlen("submodule.") - strlen(ending)),
                                *setting + strlen("submodule."));
    return NULL;
}

static bool has_commit(Arena *arena, const char *git_dir, const char *commit) {
    return git_answer(arena, "/",
                      STRINGS("--git-dir", git_dir, "--work-tree=/", "cat-file", "-e", commit));
}

static bool copy_commit(Arena *arena, const Repository *repository, const char *commit,
                        const char *folder, Error *error);

/* `entry` is a line of ls-tree, after its mode and type: a hash, a tab and a path. */
static bool copy_submodule(Arena *arena, const Repository *outer, const char *outer_commit,
                           const char *entry, const char *folder, Error *error) {
    char *path = arena_string(arena, entry), *commit = strsep(&path, "\t");
    const char *store = submodule_store(arena, outer, outer_commit, path);
    if (!store) /* A repository that was added by mistake, which a clone leaves empty too. */
        return true;
    const char *place = path_join(arena, outer->top, path);
    Repository inner;
    if (has_commit(arena, path_join(arena, place, ".git"), commit)) {
        if (!repository_find(arena, place, &inner, error))
            return false;
    } else if (has_commit(arena, store, commit)) {
        inner = (Repository){.top = store,
                             .common = store,
                             .is_shallow = path_is_file(path_join(arena, store, "shallow"))};
    } else {
        return fail_for_submodule(
            outer->top, path,
            arena_printf(arena, "lacks the commit %.12s, which %.12s needs", commit, outer_commit),
            error);
    }
    return copy_commit(arena, &inner, commit, folder ? path_join(arena, folder, path) : NULL,
                       error);
}

static bool copy_commit(Arena *arena, const Repository *repository, const char *commit,
                        const char *folder, Error *error) {
    static const char submodule[] = "160000 commit ";
    Strings entries;
    if (folder && !check_out(arena, repository, commit, folder, error))
        return false;
    if (!git_items(arena, "/",
                   STRINGS("--git-dir", repository->common, "--work-tree=/", "ls-tree", "-r", "-d",
                           "-z", "--full-tree", commit),
                   &entries, error))
        return false;
    LIST_EACH (entry, entries)
        if (string_starts_with(*entry, submodule) &&
            !copy_submodule(arena, repository, commit, *entry + strlen(submodule), folder, error))
            return false;
    return true;
}

bool source_copy_commit(const char *repository, const char *commit, const char *folder,
                        Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    Repository found;
    return repository_find(&arena, repository, &found, error) &&
           copy_commit(&arena, &found, commit, folder, error);
}

static const char *link_target(Arena *arena, const char *path) {
    char target[PATH_MAX];
    return arena_copy(arena, target, (size_t)MAX(readlink(path, target, sizeof target), 0));
}

/* The dates are kept, since they tell `make` which generated files are up to date. */
static bool copy_file(const char *from, const char *to, const struct stat *status, Error *error) {
    int source = open(from, O_RDONLY | O_CLOEXEC);
    int copy = source < 0 ? -1
                          : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                 (status->st_mode & 0777) | S_IRUSR | S_IWUSR);
    ssize_t sent = copy < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(copy, source, NULL, INT_MAX);
    bool ok =
        (sent == 0 && futimens(copy, (struct timespec[]){status->st_atim, status->st_mtim}) == 0) ||
        error_errno(error, "cannot copy %s to %s", from, to);
    if (source >= 0)
        close(source);
    return (copy < 0 || close(copy) == 0 || error_errno(error, "cannot write %s", to)) && ok;
}

bool source_copy_folder(const char *from, const char *to, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    struct stat status;
    if (lstat(from, &status) != 0)
        return error_errno(error, "cannot copy %s", from);
    if (S_ISLNK(status.st_mode))
        return symlink(link_target(&arena, from), to) == 0 ||
               error_errno(error, "cannot make the link %s", to);
    if (!S_ISDIR(status.st_mode))
        return copy_file(from, to, &status, error);
    Strings names = folder_names(&arena, from);
    bool ok = folder_make(to, error);
    LIST_EACH (name, names)
        ok = ok && source_copy_folder(path_join(&arena, from, *name), path_join(&arena, to, *name),
                                      error);
    return ok;
}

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
    if (folder && !(folder_make(path_parent(&arena, path), error) &&
                    source_copy_folder(original, path, error)))
        return false;
    Hash content = S_ISLNK(status->st_mode) ? hash_string(0, link_target(&arena, path)) : 0;
    if (S_ISREG(status->st_mode) && !hash_file(path, &content, error))
        return false;
    if (!string_equal(original, tree->config))
        *digest += hash_word(hash_string(content, name), status->st_mode & (S_IFMT | S_IXUSR));
    return true;
}

/* Many builds run `git submodule update`, which moves a submodule to the commit in the index. */
static bool stage_submodule(Arena *arena, const char *folder, const char *name, Error *error) {
    const char *head =
        git_answer(arena, path_join(arena, folder, name), STRINGS("rev-parse", "--verify", "HEAD"));
    return !head || git_run(folder,
                            STRINGS("update-index", "--add", "--replace", "--cacheinfo",
                                    arena_printf(arena, "160000,%s,%s", head, name)),
                            NULL, error);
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
    return !folder || !is_submodule || stage_submodule(&arena, folder, name, error);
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

/* The folders that CMake or venv has made, less any that holds sources too. */
static Strings generated_folders(Arena *arena, const char *top, const Strings *tracked,
                                 const Strings *untracked) {
    Strings folders = {0};
    LIST_EACH (name, *untracked) {
        if (!string_matches(*name, "*/CMakeCache.txt|*/pyvenv.cfg"))
            continue;
        const char *folder = path_parent(arena, *name);
        bool has_sources = path_is_file(arena_printf(arena, "%s/%s/CMakeLists.txt", top, folder));
        LIST_EACH (file, *tracked)
            has_sources |= path_within(folder, *file) != NULL;
        if (!has_sources)
            list_push(arena, &folders, folder);
    }
    return folders;
}

/* Such files have the working tree's path in them, so a build in the copy would refuse them or be
 * led back to the original. */
static bool is_tied_to_place(const char *name, const Strings *generated) {
    LIST_EACH (folder, *generated)
        if (path_within(*folder, name))
            return true;
    return string_matches(name, "CMakeCache.txt|*/CMakeCache.txt|CMakeFiles/*|*/CMakeFiles/*");
}

/* The index's entries for the files that a sparse checkout leaves out, each as a mode, a hash and a
 * path with commas between. */
static bool list_sparse_files(Arena *arena, const char *top, Strings *entries, Error *error) {
    Strings lines;
    if (!git_items(arena, top, STRINGS("ls-files", "-z", "-t", "--stage"), &lines, error))
        return false;
    LIST_EACH (line, lines) {
        if (!string_starts_with(*line, "S "))
            continue;
        char *name = arena_string(arena, *line + strlen("S "));
        const char *mode = strsep(&name, " "), *hash = strsep(&name, " ");
        strsep(&name, "\t");
        struct stat status;
        if (name && lstat(path_join(arena, top, name), &status) != 0)
            strings_printf(arena, entries, "%s,%s,%s", mode, hash, name);
    }
    return true;
}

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

static bool stage_entries(const char *folder, const Strings *entries, Error *error) {
    return git_run_on(folder, STRINGS("update-index", "--add", "--replace"), "--cacheinfo", entries,
                      error);
}

/* A build may ask git which files there are, so the copy has what the user has staged. */
static bool copy_index(Arena *arena, const char *top, const char *head, const char *folder,
                       Error *error) {
    Strings changes, entries = {0}, removed = {0};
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
            strings_printf(arena, &entries, "%s,%s,%s", fields[1], fields[3], name);
    }
    return git_run_on(folder, STRINGS("update-index", "--force-remove", "--"), NULL, &removed,
                      error) &&
           stage_entries(folder, &entries, error);
}

/* A commit's copy is whole, so the working tree's must be too: those files are not deleted. */
static bool take_sparse_files(Arena *arena, const Strings *entries, const char *folder,
                              Hash *digest, Error *error) {
    Strings names = {0};
    LIST_EACH (entry, *entries) {
        *digest += hash_string(0, *entry);
        list_push(arena, &names, strchr(strchr(*entry, ',') + 1, ',') + 1);
    }
    return !folder ||
           (stage_entries(folder, entries, error) &&
            git_run_on(folder, STRINGS("checkout-index", "--index", "--"), NULL, &names, error));
}

static bool take_sparse_submodules(Arena *arena, const Repository *repository,
                                   const Strings *entries, const char *folder, Error *error) {
    LIST_EACH (entry, *entries) {
        char *path = arena_string(arena, *entry);
        const char *mode = strsep(&path, ","), *commit = strsep(&path, ",");
        if (string_equal(mode, "160000") &&
            !copy_submodule(arena, repository, "HEAD", arena_printf(arena, "%s\t%s", commit, path),
                            folder, error))
            return false;
    }
    return true;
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
    if (folder && !(borrow_objects(&arena, &repository, head, folder, error) &&
                    (!head || copy_index(&arena, tree->top, head, folder, error))))
        return false;
    const Strings tracked = names;
    Strings inner = {0}, sparse = {0};
    Strings generated = generated_folders(&arena, tree->top, &names, &untracked);
    LIST_EACH (name, untracked)
        if (!is_tied_to_place(*name, &generated))
            list_push(&arena, &names, *name);
    bool ok = list_sparse_files(&arena, tree->top, &sparse, error) &&
              take_sparse_files(&arena, &sparse, folder, digest, error);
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
    return ok && (!folder || take_sparse_submodules(&arena, &repository, &sparse, folder, error));
}
