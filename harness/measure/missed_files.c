#include "measure/missed_files.h"

#include "base/files.h"
#include "base/git.h"
#include "cases/build_tools.h"
#include "cases/input_rules.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *with_advice(Arena *arena, const char *reason, const char *name) {
    return arena_printf(arena,
                        "%s; it does not start beside the config, so name %.200s as "
                        "{config_dir}/%.200s, or set \"cwd\"",
                        reason, name, name);
}

const char *missed_file_advice(Arena *arena, const char *reason, const Variant *variant,
                               const Step *step, const char *folder) {
    for (size_t i = 1; i < step->argv.count; i++) {
        const char *word = step->argv.items[i], *equals = strchr(word, '=');
        word = equals ? equals + 1 : word;
        if (*word && access(path_join(arena, variant->process.home, word), F_OK) == 0 &&
            access(path_join(arena, folder, word), F_OK) != 0)
            return with_advice(arena, reason, word);
    }
    return reason;
}

/* The path as seen from the folder, if it is in that folder or the one above; or NULL. */
static const char *relative_name(Arena *arena, const char *folder, const char *path) {
    const char *name = path_within(folder, path);
    if (name)
        return name;
    name = path_within(path_parent(arena, folder), path);
    return name ? path_join(arena, "..", name) : NULL;
}

/* Tools test for their own folders to find a project, whereas a script tests for one before it goes
 * through it. A shell hands on a glob as it is if nothing matches. */
static bool would_be_input(Arena *arena, const InputWatch *watch, const Variant *variant,
                           const TouchedFile *file, const char *place, const char *name) {
    const char *home = context_files(watch->context)->home;
    Strings matches = strpbrk(name, "*?") ? folder_glob(arena, place, name) : (Strings){0};
    const char *path =
        path_absolute(arena, matches.count ? matches.items[0] : path_join(arena, place, name));
    LIST_EACH (own, watch->own)
        if (path_within(*own, path))
            return false;
    bool is_sought_by_tool = !set_has(file->kinds, TOUCH_READ) && folder_is_of_tool(path);
    return (path_is_folder(path) ? !is_sought_by_tool : path_is_file(path)) &&
           !string_equal(path_last(path), ".git") && !input_is_incidental(home, path) &&
           !input_is_ignored(&variant->process.ignore, home, path);
}

/* Whether the command of that log came upon a file that was there before it, or that an earlier
 * command had put there. What only an earlier command found, such as "prepare", does not count. */
static bool was_found_by(const TouchedFile *file, size_t log) {
    bool was_put_there = file->first_log < log && file->kinds & MAKING_TOUCHES;
    return file->last_log >= log && (file->found != FOUND_NOTHING || was_put_there);
}

/* Whether the text sets a search path that has the folder of that relative name. It may be a
 * variable, an argument of `env` or a line for a shell. */
static bool sets_path_to(Arena *arena, const char *text, const char *name) {
    while ((text = strstr(text, "PATH="))) {
        text += strlen("PATH=");
        char *rest = arena_copy(arena, text, strcspn(text, " ;\n"));
        for (const char *folder; (folder = strsep(&rest, ":\"'"));) {
            const char *path = path_join(arena, folder, path_last(name));
            if (*folder && string_equal(path_join(arena, ".", path), name))
                return true;
        }
    }
    return false;
}

static bool is_on_search_path(Arena *arena, const Step *step, const char *name) {
    LIST_EACH (variable, step->env)
        if (sets_path_to(arena, *variable, name))
            return true;
    LIST_EACH (word, step->argv)
        if (sets_path_to(arena, *word, name))
            return true;
    return false;
}

/* Whether the processes made the file or folder themselves, or found it further on in a search.
 * If `wanted` is given, what they found must be that file, or one that was made for the case. */
static bool was_made_up_for(Arena *arena, const Tracing *tracing, const TouchedFile *missed,
                            const char *wanted) {
    const Footprint *footprint = &tracing->footprint;
    const char *build_dir = tracing->recipe->build_dir;
    if (missed->was_made_later)
        return true;
    LIST_EACH (each, footprint->files) {
        const TouchedFile *file = *each;
        if (file->kinds & MAKING_TOUCHES && (path_within(missed->entry, file->entry) ||
                                             fnmatch(missed->entry, file->entry, 0) == 0))
            return true;
        if (file != missed && was_found_by(file, missed->last_log) &&
            string_equal(path_last(file->path), path_last(missed->path)) &&
            (!wanted || string_equal(file->real, path_absolute(arena, wanted)) ||
             file->kinds & MAKING_TOUCHES ||
             (build_dir && path_within(path_absolute(arena, build_dir), file->entry))))
            return true;
    }
    return false;
}

/* Whether the case needs the file of that name that the user has in `place`. */
static bool is_missed(Arena *arena, const InputWatch *watch, const Tracing *tracing,
                      const TouchedFile *file, const char *place, const char *name) {
    if (!name || !would_be_input(arena, watch, tracing->variant, file, place, name))
        return false;
    bool is_chosen = is_on_search_path(arena, &tracing->recipe->run, name);
    return !was_made_up_for(arena, tracing, file, is_chosen ? path_join(arena, place, name) : NULL);
}

/* Tools test a project for all sorts of hidden files and by-products. A new source or setting of a
 * build is part of the user's change. */
static bool was_wanted_as_data(const TouchedFile *file, const char *name) {
    return (file->kinds & READING_TOUCHES || !input_is_by_product(name)) &&
           !input_is_source(file->path) && !input_is_sought_above(file->path);
}

/* The first name that is more than a means to have git keep the folder, or NULL. */
static const char *first_content(const Strings *names) {
    LIST_EACH (name, *names)
        if (!string_matches(*name, ".*|README*"))
            return *name;
    return NULL;
}

/* The name of the data that the case did not find in the revision's copy, or NULL. Git often keeps
 * the folder for data, and ignores all that is in it. */
static const char *name_lacking_in_copy(Arena *arena, const TouchedFile *file, const char *copy,
                                        const char *repository) {
    const char *name = path_within(copy, file->entry);
    if (!name || !was_wanted_as_data(file, name))
        return NULL;
    if (file->found == FOUND_NOTHING)
        return name;
    if (file->found != FOUND_FOLDER || !set_has(file->kinds, TOUCH_READ))
        return NULL;
    Strings kept = folder_names(arena, file->entry);
    if (!kept.count || first_content(&kept))
        return NULL;
    Strings present = folder_names(arena, path_join(arena, repository, name));
    const char *content = first_content(&present);
    return content ? path_join(arena, name, content) : NULL;
}

/* A tracked file that a revision lacks is one of the differences that are being measured. */
static bool is_tracked(Arena *arena, const char *repository, const char *name) {
    const char *listed =
        git_answer(arena, repository, STRINGS("ls-files", "--recurse-submodules", "--", name));
    return listed && *listed;
}

const char *missed_file_mistake(Arena *arena, const InputWatch *watch, const Tracing *tracing) {
    if (tracing->footprint.unknown)
        return NULL;
    const Recipe *recipe = tracing->recipe;
    const char *repository = watch->context->sweep->repository;
    const char *empty = recipe->cwd ? NULL : path_absolute(arena, watch->launcher->work);
    const char *copy = recipe->source_dir ? path_absolute(arena, recipe->source_dir) : NULL;
    LIST_EACH (each, tracing->footprint.files) {
        const TouchedFile *file = *each;
        const char *name =
            empty && file->found == FOUND_NOTHING ? relative_name(arena, empty, file->entry) : NULL;
        if (is_missed(arena, watch, tracing, file, tracing->variant->process.home, name)) {
            const char *reason = arena_printf(arena, "it went on without %.200s", name);
            return arena_printf(arena, "%s, or list it in \"ignore\" if it is not needed",
                                with_advice(arena, reason, name));
        }
        name = copy ? name_lacking_in_copy(arena, file, copy, repository) : NULL;
        if (is_missed(arena, watch, tracing, file, repository, name) &&
            !is_tracked(arena, repository, name))
            return arena_printf(arena,
                                "it went on without %.200s, which git does not track; name it by "
                                "its full path, `git add` it if it is part of your change, or list "
                                "it in \"ignore\" if it is not needed",
                                name);
    }
    return NULL;
}

static bool was_loaded(const Footprint *footprint, const char *library) {
    LIST_EACH (file, footprint->files)
        if (touched_file_was_used(*file) &&
            string_equal(path_last((*file)->path), path_last(library)))
            return true;
    return false;
}

/* An inherited LD_PRELOAD is no part of the sweep, and a helper may miss what the program loads. */
const char *missed_preload_mistake(Arena *arena, const Tracing *tracing, const char *errors) {
    static const char before[] = "ld.so: object '", after[] = "' from LD_PRELOAD cannot be";
    const char *inherited = getenv("LD_PRELOAD");
    while (errors && (errors = strstr(errors, before))) {
        errors += strlen(before);
        const char *library = arena_copy(arena, errors, strcspn(errors, "'\n"));
        if (string_starts_with(errors + strlen(library), after) &&
            !(inherited && strstr(inherited, library)) && !was_loaded(&tracing->footprint, library))
            return arena_printf(arena,
                                "it went on without %.200s, which LD_PRELOAD names and the loader "
                                "could not load",
                                library);
    }
    return NULL;
}
