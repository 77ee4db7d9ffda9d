/* Turns "revisions" into a problem axis. What git has said of each takes the place of the key's
 * value, so that a stored config needs no repository. */
#include "config/parts.h"

#include "base/files.h"
#include "base/git.h"
#include "model/revision.h"

#include <string.h>

enum { MAX_REVISIONS = 10000, MAX_SUBJECT_BYTES = 200 };

typedef struct {
    Reader *reader;
    Repository repository;
    cJSON *resolved;      /* a list of {"commit", "name", "subject", "follows_gap"} */
    const char *previous; /* the last revision in it, or NULL */
    HashIndex seen;
} Resolver;

/* A commit that is named twice keeps its first place. */
static void add_revision(Resolver *resolver, const char *commit, const char *name,
                         const char *subject, const char *parents) {
    if (!hash_index_add(&resolver->seen, hash_string(0, commit)))
        return;
    cJSON *entry = cJSON_CreateObject();
    json_add_string(entry, "commit", commit);
    json_add_string(entry, "name", name);
    json_add_string(entry, "subject",
                    arena_one_line(&resolver->reader->arena, subject, MAX_SUBJECT_BYTES));
    if (resolver->previous && !string_starts_with(parents, resolver->previous))
        cJSON_AddTrueToObject(entry, "follows_gap");
    cJSON_AddItemToArray(resolver->resolved, entry);
    resolver->previous = commit;
}

static const char *advice_if_shallow(const Resolver *resolver) {
    return resolver->repository.is_shallow
               ? "; this clone is shallow, so run `git fetch --unshallow`, or give "
                 "actions/checkout \"fetch-depth: 0\""
               : "";
}

/* The name is resolved in two steps, since in ":/fix typo" a suffix would be part of the text. */
static bool find_commit(Resolver *resolver, const cJSON *item, const char *name,
                        const char **commit) {
    Arena *arena = &resolver->reader->arena;
    const char *top = resolver->repository.top;
    *commit =
        strchr("-^", *name) ? NULL : git_answer(arena, top, STRINGS("rev-parse", "--verify", name));
    if (*commit)
        *commit = git_answer(
            arena, top,
            STRINGS("rev-parse", "--verify", arena_printf(arena, "%s^{commit}", *commit)));
    if (*commit)
        return true;
    const char *remote = arena_printf(arena, "origin/%s", name);
    return reader_fail(resolver->reader, item, "git knows no commit \"%.100s\" in %s%s",
                       arena_one_line(arena, name, 100), top,
                       git_answer(arena, top, STRINGS("rev-parse", "--verify", remote))
                           ? arena_printf(arena, "; did you mean \"%s\"?", remote)
                           : advice_if_shallow(resolver));
}

typedef struct {
    const char *hash, *parents, *subject;
} Commit;

/* The newest first. */
typedef LIST(Commit) Commits;

static bool list_commits(Resolver *resolver, const cJSON *item, const char *walk, const char *range,
                         Commits *commits) {
    Reader *reader = resolver->reader;
    Strings lines;
    if (!git_items(&reader->arena, resolver->repository.top,
                   STRINGS("log", "-z", "--no-show-signature", "--encoding=UTF-8", "--topo-order",
                           "--format=%H,%P,%s", walk, range, "--"),
                   &lines, reader->error))
        return reader_fail(reader, item, "%s", reader->error->message);
    LIST_EACH (line, lines) {
        char *subject = arena_string(&reader->arena, *line), *commit = strsep(&subject, ","),
             *parents = strsep(&subject, ",");
        list_push(&reader->arena, commits,
                  (Commit){commit, parents ? parents : "", subject ? subject : ""});
    }
    return true;
}

/* It adds nothing if its branch stood still while the other was worked on. */
static bool first_parent_adds_to(Resolver *resolver, const Commit *merge, const char *first) {
    Arena *arena = &resolver->reader->arena;
    const char *range = arena_printf(arena, "%s..%s^", first, merge->hash);
    const char *newest =
        git_answer(arena, resolver->repository.top, STRINGS("rev-list", "-1", range, "--"));
    return newest && *newest;
}

/* Goes from the newest of the descendants of `first` back to that, each time by the earliest parent
 * that leads there. */
static Commits line_of_descent(Resolver *resolver, const cJSON *item, const Commits *descendants,
                               const char *first) {
    Arena *arena = &resolver->reader->arena;
    HashIndex by_hash SCOPED(hash_index_release) = {0};
    LIST_EACH (commit, *descendants)
        hash_index_set(&by_hash, hash_string(0, commit->hash), commit);
    Commits line = {0};
    /* The count ends the walk if the parents that git names go in a circle. */
    for (const Commit *commit = descendants->items, *next;
         commit && line.count < descendants->count; commit = next) {
        list_push(arena, &line, *commit);
        char *rest = arena_string(arena, commit->parents), *parent;
        next = NULL;
        do
            parent = strsep(&rest, " ");
        while (parent && !string_equal(parent, first) &&
               !(next = hash_index_get(&by_hash, hash_string(0, parent))));
        if (parent && !string_starts_with(commit->parents, parent) &&
            first_parent_adds_to(resolver, commit, first))
            reader_warn(resolver->reader, item,
                        arena_printf(arena,
                                     "the merge %.8s brings in commits that do not descend from "
                                     "%.8s, so they are left out; the range %.8s..%.8s^ has them",
                                     commit->hash, first, first, commit->hash));
    }
    return line;
}

/* The first parents of `last` miss `first` if that is on a branch that was merged. They then lack
 * what that branch had done, and the merge would be blamed for bringing it back. */
static bool list_range(Resolver *resolver, const cJSON *item, const char *first, const char *last,
                       Commits *commits) {
    const char *range = arena_printf(&resolver->reader->arena, "%s..%s", first, last);
    Commits descendants = {0};
    if (!list_commits(resolver, item, "--first-parent", range, commits))
        return false;
    if (!commits->count || string_starts_with(commits->items[commits->count - 1].parents, first))
        return true;
    if (!list_commits(resolver, item, "--ancestry-path", range, &descendants))
        return false;
    if (descendants.count)
        *commits = line_of_descent(resolver, item, &descendants, first);
    return true;
}

/* Adds the commits after `first` up to `last`, or else `last` alone. That one gets the name. */
static bool add_commits(Resolver *resolver, const cJSON *item, const char *first, const char *last,
                        const char *name) {
    Commits commits = {0};
    if (!(first ? list_range(resolver, item, first, last, &commits)
                : list_commits(resolver, item, "--no-walk", last, &commits)))
        return false;
    if (commits.count + resolver->seen.count > MAX_REVISIONS)
        return reader_fail(resolver->reader, item, "too many revisions: the limit is %d",
                           MAX_REVISIONS);
    while (commits.count) {
        const Commit *commit = &commits.items[--commits.count];
        bool is_named = string_equal(commit->hash, last) && !string_starts_with(last, name);
        add_revision(resolver, commit->hash, is_named ? name : NULL, commit->subject,
                     commit->parents);
    }
    return true;
}

/* Adds, if they are asked for, the commits that lead to `last` from the revision before it. */
static bool fill_up_to(Resolver *resolver, const cJSON *item, const char *last, const char *name) {
    return !resolver->reader->fills_revisions || !resolver->previous ||
           string_equal(resolver->previous, WORKING_TREE) ||
           add_commits(resolver, item, resolver->previous, last, name);
}

static bool add_commit(Resolver *resolver, const cJSON *item, const char *commit,
                       const char *name) {
    return fill_up_to(resolver, item, commit, name) &&
           add_commits(resolver, item, NULL, commit, name);
}

static bool add_working_tree(Resolver *resolver, const cJSON *item) {
    const char *head = git_answer(&resolver->reader->arena, resolver->repository.top,
                                  STRINGS("rev-parse", "--verify", "HEAD"));
    if (head && !fill_up_to(resolver, item, head, "HEAD"))
        return false;
    add_revision(resolver, WORKING_TREE, NULL, "", head ? head : "");
    return !resolver->repository.is_bare ||
           reader_fail(resolver->reader, item, "%s has no working tree for \".\" to stand for",
                       resolver->repository.top);
}

/* As in git, a side that is left out is HEAD. "A..." ends with the working tree. */
static bool add_range(Resolver *resolver, const cJSON *item, const char *text, const char *dots) {
    Reader *reader = resolver->reader;
    Arena *arena = &reader->arena;
    bool ends_in_tree = string_equal(dots + 2, WORKING_TREE);
    if (dots[2] == '.' && !ends_in_tree)
        return reader_expected(reader, item, "a range with two dots, such as \"v1.0..main\"");
    const char *from = dots == text ? "HEAD" : arena_copy(arena, text, (size_t)(dots - text));
    const char *to = dots[2] && !ends_in_tree ? dots + 2 : "HEAD", *first, *last;
    if (!find_commit(resolver, item, from, &first) || !find_commit(resolver, item, to, &last))
        return false;
    const char *base =
        git_answer(arena, resolver->repository.top, STRINGS("merge-base", first, last));
    if (!base)
        return reader_fail(reader, item, "%.100s and %.100s have no history in common%s", from, to,
                           advice_if_shallow(resolver));
    if (string_equal(base, last) && !string_equal(first, last))
        return reader_fail(reader, item, "%.100s is older than %.100s, so it goes first", to, from);
    /* What the first branch has gained since would be blamed on the other's first commit. */
    if (!string_equal(base, first)) {
        reader_warn(reader, item,
                    arena_printf(arena,
                                 "%.100s is not in the history of %.100s, so the range begins at "
                                 "%.8s, where they part",
                                 from, to, base));
        from = first = base;
    }
    return add_commit(resolver, item, first, from) &&
           add_commits(resolver, item, first, last, to) &&
           (!ends_in_tree || add_working_tree(resolver, item));
}

/* An item is a name, a range, or an entry of a config that has been stored. */
static bool resolve_item(Resolver *resolver, cJSON *item) {
    const char *text, *commit, *name = json_string(item, "name");
    cJSON *stored = json_member(item, "commit");
    if (!read_text(resolver->reader, stored ? stored : item, &text))
        return false;
    if (string_equal(text, WORKING_TREE))
        return add_working_tree(resolver, item);
    const char *dots = string_starts_with(text, ":/") ? NULL : strstr(text, "..");
    if (dots)
        return add_range(resolver, item, text, dots);
    return find_commit(resolver, item, text, &commit) &&
           add_commit(resolver, item, commit, name ? name : text);
}

static bool resolve(Reader *reader, cJSON *config, cJSON *given) {
    Resolver resolver = {.reader = reader};
    const char *folder = ".";
    cJSON *named = json_member(config, "repository");
    if (named && !read_text(reader, named, &folder))
        return false;
    if (!repository_find(&reader->sweep->arena,
                         named ? path_join(&reader->arena, reader->config_dir, folder)
                               : reader->config_dir,
                         &resolver.repository, reader->error))
        return reader_fail(reader, named ? named : given, "%s%s", reader->error->message,
                           named ? "" : "; \"repository\" names one that is elsewhere");
    reader->sweep->repository = resolver.repository.top;
    resolver.resolved = reader_place_like(reader, cJSON_CreateArray(), given);
    bool ok = true;
    EACH_OF_ONE_OR_MANY (item, given)
        ok = ok && resolve_item(&resolver, item);
    hash_index_release(&resolver.seen);
    json_put(config, "revisions", resolver.resolved);
    return ok;
}

static bool add_value(Reader *reader, const cJSON *entry, Axis *axis) {
    Arena *arena = &reader->sweep->arena;
    if (!json_string(entry, "commit"))
        return reader_fail(reader, entry,
                           "a results folder has no repository; name its config instead");
    GivenValue given = {.value = revision_value(arena, json_string(entry, "commit"),
                                                json_string(entry, "name"),
                                                json_string(entry, "subject"),
                                                cJSON_IsTrue(json_member(entry, "follows_gap")))};
    list_push(arena, &axis->given, given);
    return true;
}

bool revisions_read(Reader *reader, cJSON *config, Axis *axis) {
    cJSON *given = json_member(config, "revisions");
    if (cJSON_IsArray(given) && !given->child)
        return reader_expected(reader, given, "at least one revision");
    if (sweep_find_axis(reader->sweep, "revision") >= 0)
        return reader_fail_at_key(reader, given,
                                  "this makes the axis \"revision\", so rename the config's own");
    if (reader->config_dir && !resolve(reader, config, given))
        return false;
    *axis =
        (Axis){.name = "revision", .key = "revisions", .role = AXIS_IS_REVISION, .declared = true};
    given = json_member(config, "revisions");
    EACH_OF_ONE_OR_MANY (entry, given)
        if (!add_value(reader, entry, axis))
            return false;
    return true;
}

bool revisions_check_use(Reader *reader, const cJSON *config) {
    int axis = sweep_revision_axis(reader->sweep);
    LIST_EACH (variant, reader->sweep->variants)
        if (variant_uses(*variant, axis))
            return true;
    return axis < 0 ||
           reader_fail(reader, json_member(config, "revisions"),
                       "no variant uses {source_dir}, so each revision would run the same program");
}
