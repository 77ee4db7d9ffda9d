#include "measure/source_copy.h"

#include "base/file_copy.h"
#include "base/files.h"
#include "measure/source_dates.h"

#include <string.h>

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

/* `git clone --shared` would do this, but not for a shallow repository. */
bool source_borrow_objects(Arena *arena, const Repository *repository, const char *commit,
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
            path_copy(shallow, path_join(arena, folder, ".git/shallow"), error));
}

/* A partial clone and LFS fetch files as they are needed, which would write to the user's
 * repository. */
static bool check_out(Arena *arena, const Repository *repository, const char *commit,
                      const char *folder, Error *error) {
    Strings names;
    if (source_borrow_objects(arena, repository, commit, folder, error) &&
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

bool fail_for_submodule(const char *top, const char *path, const char *lack, Error *error) {
    return error_usage(error,
                       "the submodule %s of %s %s; run `git submodule update --init --recursive`, "
                       "or give actions/checkout \"submodules: recursive\"",
                       path, top, lack);
}

const char *submodule_store(Arena *arena, const Repository *outer, const char *commit,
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

bool source_copy_submodule(Arena *arena, const Repository *outer, const char *outer_commit,
                           const char *path, const char *commit, const char *folder, Error *error) {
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
    static const char submodule[] = SUBMODULE_MODE " commit ";
    Strings entries;
    if (folder && !check_out(arena, repository, commit, folder, error))
        return false;
    if (!git_items(arena, "/",
                   STRINGS("--git-dir", repository->common, "--work-tree=/", "ls-tree", "-r", "-d",
                           "-z", "--full-tree", commit),
                   &entries, error))
        return false;
    LIST_EACH (entry, entries) {
        if (!string_starts_with(*entry, submodule))
            continue;
        char *path = arena_string(arena, *entry + strlen(submodule)), *inner = strsep(&path, "\t");
        if (!source_copy_submodule(arena, repository, commit, path, inner, folder, error))
            return false;
    }
    return true;
}

bool source_copy_commit(const char *repository, const char *commit, const char *folder,
                        Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    Repository found;
    return repository_find(&arena, repository, &found, error) &&
           copy_commit(&arena, &found, commit, folder, error);
}
