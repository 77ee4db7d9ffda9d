#include "cases/inputs.h"

#include "base/files.h"
#include "cases/build_tools.h"
#include "cases/input_rules.h"
#include "cases/name_globs.h"
#include "cases/resources.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

Hash input_digest(const Input *input) {
    Hash digest = hash_word(hash_word(input->content, input->kind), input->of_build);
    return hash_string(hash_string(digest, input->path), input->about);
}

bool input_is_held(const Input *input) {
    return input->kind == INPUT_WRITTEN && input->content != CONTENT_ABSENT;
}

bool input_is_by_hand(const Input *input) {
    return string_equal(input->about, ABOUT_BY_HAND) || string_equal(input->about, ABOUT_HELD);
}

bool input_is_left_over(const Input *input) {
    return input_is_held(input) || string_equal(input->about, ABOUT_HELD);
}

void present_add_product(PresentFiles *files, const char *path) {
    path = path_absolute(&files->arena, path);
    if (hash_index_add(&files->product_index, hash_string(0, path)))
        list_push(&files->arena, &files->products, path);
}

bool present_is_product(const PresentFiles *files, const char *path) {
    if (!files->products.count)
        return false;
    Arena arena = {0};
    bool found = hash_index_get(&files->product_index, hash_string(0, path_absolute(&arena, path)));
    arena_release(&arena);
    return found;
}

void present_add_written(PresentFiles *files, const Input *input, InputList *list, Arena *arena) {
    /* A link that a build made may lead to a file of the user's. */
    if (path_is_link(input->path))
        return;
    present_add_product(files, input->path);
    if (input->of_build)
        hash_index_add(&files->built, hash_string(0, input->path));
    if (!string_equal(input->about, ABOUT_STATE))
        return;
    hash_index_add(&files->states, hash_string(0, input->path));
    if (list && !list->unknown)
        list->unknown = arena_printf(arena,
                                     "it reads and changes %s, which hides edits to that; give it "
                                     "a copy with \"files\", or \"ignore\" it",
                                     path_last(input->path));
}

bool input_is_of_other_build(const PresentFiles *files, const Input *input, const char *path,
                             Arena *arena) {
    return files->built.count && !input->of_build && input->kind < INPUT_C_LIBRARY &&
           input->content != CONTENT_ABSENT && !string_ends_with(path, ".pyc") &&
           hash_index_get(&files->built, hash_string(0, path_absolute(arena, path)));
}

bool present_may_be_state(const PresentFiles *files, const char *real_path) {
    return !present_is_product(files, real_path) ||
           hash_index_get(&files->states, hash_string(0, real_path));
}

void present_files_release(PresentFiles *files) {
    contents_release(&files->contents);
    hash_index_release(&files->product_index);
    hash_index_release(&files->built);
    hash_index_release(&files->states);
    hash_index_release(&files->changes);
    arena_release(&files->arena);
}

/* The project may reach above the config's folder, as with ../src. So a file near the old folder is
 * first looked for in the same place near the new one. */
const char *input_place(const PresentFiles *files, const InputList *list, const Input *input,
                        Arena *arena) {
    const char *then = list->home, *now = files->home;
    for (int up = 0; !string_equal(then, now) && then[1] && now[1]; up++) {
        const char *rest = path_within(then, input->path);
        if (rest) {
            const char *moved = *rest ? path_join(arena, now, rest) : now;
            const char *sign = input->content == CONTENT_ABSENT ? path_parent(arena, moved) : moved;
            return !up || access(sign, F_OK) == 0 ? moved : input->path;
        }
        then = path_parent(arena, then);
        now = path_parent(arena, now);
    }
    return input->path;
}

const char *inherited_search(const char *variable, const char *name, Arena *arena) {
    if (string_equal(variable, "PATH"))
        return path_search(arena, name, NULL);
    const char *folders = getenv(variable);
    for (size_t length; folders && *folders; folders += length + (folders[length] == ':')) {
        length = strcspn(folders, ":");
        const char *path = path_join(arena, arena_copy(arena, folders, length), name);
        if (*folders == '/' && path_is_file(path))
            return path;
    }
    return NULL;
}

static bool variable_matches(const char *variable, const char *names, const Variant *variant) {
    Arena arena SCOPED(arena_release) = {0};
    const char *name = arena_copy(&arena, variable, strcspn(variable, "="));
    /* A make that runs sweepbench tells it of its jobs in those two. */
    return string_matches(name, names) && !string_matches(name, "MAKEFLAGS|MFLAGS") &&
           !string_ends_with(variable, "=") && !variant_variable(variant, name);
}

Hash inherited_digest(const char *names, const Variant *variant) {
    Hash digest = HASH_OF_NOTHING;
    for (char **variable = environ; *variable; variable++)
        if (variable_matches(*variable, names, variant))
            digest += hash_string(0, *variable);
    return digest;
}

/* The record has no values, so the message can only say what is set. */
static const char *describe_variables(const char *names, const Variant *variant, Arena *arena) {
    Strings set = {0};
    for (char **variable = environ; *variable; variable++)
        if (variable_matches(*variable, names, variant))
            list_push(arena, &set, arena_copy(arena, *variable, strcspn(*variable, "=")));
    return arena_printf(arena, "its build had other exported variables (%s set here)",
                        set.count ? strings_joined(arena, &set, ", ") : "none is");
}

static bool is_among(const char *wanted, const char *word, size_t length) {
    for (const char *end; (end = strchr(wanted, '/')); wanted = end + 1)
        if ((size_t)(end - wanted) == length && memcmp(wanted, word, length) == 0)
            return true;
    return false;
}

static bool fits_a_glob(const char *wanted, const char *name) {
    for (const char *end; (end = strchr(wanted, '/')); wanted = end + 1)
        if (name_glob_fits(wanted, (size_t)(end - wanted), name))
            return true;
    return false;
}

static bool name_is_wanted(const char *wanted, const char *folder, const char *name, Arena *arena) {
    const char *ending = name_ending(name);
    if (fits_a_glob(wanted, name) || is_among(wanted, ending, strlen(ending)))
        return true;
    if (!is_among(wanted, name, strcspn(name, ".")))
        return false;
    return ending[1] ? input_is_module(name)
                     : path_is_file(arena_printf(arena, "%s/%s/__init__.py", folder, name));
}

/* A link is not followed, since it may lead in a circle. */
static bool counts_in_folder(const PresentFiles *files, const char *wanted, const char *folder,
                             const char *name, Arena *arena) {
    if (*name == '.' || name_is_left_out(wanted, name))
        return false;
    const char *path = path_join(arena, folder, name);
    if (name_is_wanted(wanted, folder, name, arena))
        return !is_among(wanted, NO_PRODUCTS, strlen(NO_PRODUCTS)) ||
               !present_is_product(files, path);
    struct stat status;
    if (!is_among(wanted, SUBFOLDERS_TOO, strlen(SUBFOLDERS_TOO)) || lstat(path, &status) != 0 ||
        !S_ISDIR(status.st_mode))
        return false;
    Strings names = folder_names(arena, path);
    LIST_EACH (inner, names)
        if (counts_in_folder(files, wanted, path, *inner, arena))
            return true;
    return false;
}

Hash folder_names_digest(const PresentFiles *files, const char *folder, const char *wanted,
                         Arena *arena, const char **newest) {
    DIR *names = opendir(folder);
    if (!names)
        return CONTENT_ABSENT;
    Hash digest = HASH_OF_NOTHING;
    double newest_s = 0;
    for (struct dirent *entry; (entry = readdir(names));) {
        if (!counts_in_folder(files, wanted, folder, entry->d_name, arena))
            continue;
        digest += hash_string(0, entry->d_name);
        const char *path = path_join(arena, folder, entry->d_name);
        struct stat status;
        if (!newest || lstat(path, &status) != 0)
            continue;
        double changed_s = (double)status.st_ctim.tv_sec + (double)status.st_ctim.tv_nsec / 1e9;
        if (changed_s > newest_s) {
            newest_s = changed_s;
            *newest = path;
        }
    }
    closedir(names);
    return digest;
}

typedef struct {
    const char *path;
    Hash content;
    bool is_another; /* a search path leads elsewhere than it did */
} PresentInput;

static PresentInput look_at(PresentFiles *files, const Input *input, const char *path,
                            bool is_from_here, Arena *arena) {
    if (input->kind == INPUT_FOLDER)
        return (PresentInput){
            path, .content = folder_names_digest(files, path, input->about, arena, NULL)};
    const char *found = NULL;
    if (is_from_here && input->kind == INPUT_PROGRAM)
        found = inherited_search("PATH", path_last(path), arena);
    if (is_from_here && (input->kind == INPUT_LIBRARY || input->kind == INPUT_PATH_LIBRARY))
        found = inherited_search("LD_LIBRARY_PATH", path_last(path), arena);
    if (is_from_here && !found && input->kind == INPUT_PATH_LIBRARY)
        return (PresentInput){path, CONTENT_ABSENT, .is_another = path_is_file(path)};
    found = found ? found : path;
    return (PresentInput){found, contents_of(&files->contents, found), !string_equal(found, path)};
}

bool input_is_as_it_was(PresentFiles *files, const Input *input) {
    Arena arena SCOPED(arena_release) = {0};
    return look_at(files, input, input->path, true, &arena).content == input->content;
}

/* A cluster's nodes share their users' folders with the login node, but not their system's. On a
 * laptop the project is elsewhere, and only its own files can be the same. */
static bool may_be_shared(const PresentFiles *files, const InputList *list, const Input *input,
                          const char *path) {
    if (path_within(files->home, path) || !string_equal(path, input->path))
        return true;
    return string_equal(list->home, files->home) && !input_is_of_system(path);
}

static void describe(InputChange *change, PresentFiles *files, const Input *input,
                     PresentInput now) {
    Arena *arena = &files->arena;
    const char *within = path_within(files->home, now.path);
    change->path = arena_string(arena, now.path);
    change->name = !within ? change->path : arena_string(arena, *within ? within : ".");
    if (input->kind == INPUT_BUILT) {
        change->path = change->name = "the built program";
        change->why = "its build has given other bytes, although its files are the same";
        return;
    }
    const char *news = "has changed", *newest = NULL;
    if (now.content == CONTENT_ABSENT)
        news = now.is_another ? "is no longer on LD_LIBRARY_PATH" : "is gone";
    else if (input->kind == INPUT_FOLDER &&
             folder_names_digest(files, now.path, input->about, arena, &newest))
        news = arena_printf(arena, "has gained or lost a file (the newest is %s)",
                            newest ? path_last(newest) : "gone");
    else if (now.is_another)
        news = arena_printf(arena, "has taken the place of %s", input->path);
    else if (input->content == CONTENT_ABSENT)
        news = "is new";
    else if (input->content == CONTENT_UNKNOWN)
        news = "is newer than its samples";
    change->why = arena_printf(arena, "%s%s %s", input->kind == INPUT_FOLDER ? "the folder " : "",
                               change->name, news);
}

static void count_change(InputChange *change, const char *path, Hash content) {
    change->digest = hash_word(hash_string(change->digest, path_last(path)), content);
    change->count++;
}

/* What is made again when it is needed may be cleaned away. */
static bool may_be_gone(const InputList *list, const Input *input) {
    return input->kind == INPUT_BUILT || input->kind == INPUT_REWRITTEN ||
           (strstr(input->path, "/.cache/") && input_is_incidental(list->home, input->path)) ||
           (input->kind == INPUT_FILE && input->of_build && input_is_remade(input->path) &&
            !string_equal(input->about, ABOUT_HELD));
}

InputChange inputs_compare(PresentFiles *files, const InputList *list, const Variant *variant,
                           bool is_from_here) {
    InputChange change = {0};
    Arena scratch = {0};
    const Strings *ignored = &variant->process.ignore;
    LIST_EACH (input, list->inputs) {
        if (input->kind == INPUT_VARIABLES && is_from_here &&
            inherited_digest(input->about, variant) != input->content) {
            count_change(&change, input->path, inherited_digest(input->about, variant));
            change.why =
                change.path ? change.why : describe_variables(input->about, variant, &files->arena);
            change.path = change.path ? change.path : "the environment";
        }
        if ((input->kind == INPUT_WRITTEN && !input_is_held(input)) ||
            input->kind == INPUT_VARIABLES)
            continue;
        const char *path = input_place(files, list, input, &scratch);
        if ((!is_from_here && !may_be_shared(files, list, input, path)) ||
            input_is_ignored(ignored, files->home, path))
            continue;
        PresentInput now = look_at(files, input, path, is_from_here, &scratch);
        if (now.content == input->content ||
            (now.content == CONTENT_ABSENT && (!is_from_here || may_be_gone(list, input))) ||
            (!input_is_held(input) && present_is_product(files, now.path) &&
             !input_is_of_other_build(files, input, now.path, &scratch)))
            continue;
        if (input->kind == INPUT_C_LIBRARY) {
            change.has_new_c_library = true;
            continue;
        }
        count_change(&change, path, now.content);
        if (!change.path)
            describe(&change, files, input, now);
    }
    arena_release(&scratch);
    return change;
}

InputChange inputs_compare_once(PresentFiles *files, const InputList *list, const Variant *variant,
                                bool is_from_here) {
    Hash question = hash_word(hash_word(is_from_here, variant->position), (uintptr_t)list);
    InputChange *change = hash_index_get(&files->changes, question);
    if (!change) {
        change = arena_new(&files->arena, InputChange);
        *change = inputs_compare(files, list, variant, is_from_here);
        hash_index_set(&files->changes, question, change);
    }
    return *change;
}
