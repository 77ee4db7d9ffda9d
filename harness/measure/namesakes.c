#include "measure/namesakes.h"

#include "base/files.h"
#include "cases/folder_walk.h"
#include "cases/input_rules.h"

#include <string.h>

/* In a build's folder, a line for each of its "build_files" that the build passed over: the name,
 * a tab, and the file that it read instead. */
static const char passed_over_note[] = ".passed-over";

/* The folders where a program may look for its files by itself: the config's, and its own. */
static Strings own_folders(Arena *arena, const Tracing *tracing) {
    Strings folders = {0};
    list_push(arena, &folders, tracing->variant->process.home);
    LIST_EACH (named, tracing->recipe->reads)
        if ((*named)->path && !(*named)->on_path)
            strings_add_once(arena, &folders, path_parent(arena, (*named)->path));
    return folders;
}

/* Whether the command gives the file's full path, by itself or within a line for a shell. */
static bool is_named(Arena *arena, const Step *step, const char *path) {
    LIST_EACH (word, step->argv)
        if (strstr(*word, path) ||
            (**word == '/' && string_equal(path_absolute(arena, *word), path)))
            return true;
    return false;
}

/* Whether it was read in the log of that number, or a later one. Python reads a source's .pyc in
 * place of it. */
static bool was_read(Arena *arena, const Footprint *footprint, const char *path, size_t log) {
    const char *name = path_last(path), *cache = NULL;
    if (string_ends_with(name, ".py"))
        cache = arena_printf(arena, "%s/__pycache__/%.*s", path_parent(arena, path),
                             (int)(strlen(name) - strlen("py")), name);
    LIST_EACH (each, footprint->files) {
        const TouchedFile *file = *each;
        if (file->found == FOUND_FILE && file->last_reading_log >= log &&
            (string_equal(file->real, path) || (cache && string_starts_with(file->real, cache))))
            return true;
    }
    return false;
}

/* Whether a variable leads to the file or folder, and does not offer the build's folder too. */
static bool is_in_env(Arena *arena, const Recipe *recipe, const char *path) {
    const char *before_another = arena_printf(arena, "%s:", path);
    LIST_EACH (variable, recipe->run.env)
        if ((string_ends_with(*variable, path) || strstr(*variable, before_another)) &&
            !strstr(*variable, recipe->build_dir))
            return true;
    return false;
}

/* Whether the config asks for a file below `place`, by its full path or that of a folder. */
static bool is_chosen(Arena *arena, const Recipe *recipe, const char *place, const char *path) {
    for (; strlen(path) > strlen(place); path = path_parent(arena, path))
        if (is_named(arena, &recipe->run, path) || is_in_env(arena, recipe, path))
            return true;
    return is_in_env(arena, recipe, place);
}

/* The relative name by which the processes came to the file, or NULL: one in the config, or one
 * that a program uses from its own folder. */
static const char *relative_name(Arena *arena, const Tracing *tracing, const TouchedFile *file) {
    LIST_EACH (named, tracing->recipe->reads)
        if (string_equal((*named)->path, file->path))
            return (*named)->on_path || *(*named)->word == '/' ? NULL : (*named)->word;
    Strings places = own_folders(arena, tracing);
    LIST_EACH (each, places) {
        const char *place = path_absolute(arena, *each), *name = path_within(place, file->entry);
        if (name && !is_chosen(arena, tracing->recipe, place, file->entry))
            return name;
    }
    return NULL;
}

static bool is_tail_of(const char *path, const char *tail) {
    return string_equal(path, tail) ||
           (string_ends_with(path, tail) && path[strlen(path) - strlen(tail) - 1] == '/');
}

static bool have_other_contents(const char *one, const char *other) {
    Hash first, second;
    Error ignored = {0};
    return hash_file(one, &first, &ignored) && hash_file(other, &second, &ignored) &&
           first != second;
}

/* Advice if the file was used in place of `built`, a name in the build's folder that ends alike. */
static const char *stand_in_advice(Arena *arena, const Tracing *tracing, const TouchedFile *file,
                                   const char *built) {
    const char *name = relative_name(arena, tracing, file);
    const char *product = path_join(arena, tracing->recipe->build_dir, built);
    if (!name)
        return NULL;
    if (set_has(file->kinds, TOUCH_RUN) && path_is_executable(product))
        return arena_printf(arena,
                            "it ran %.200s in place of what its build made; name the program as "
                            "{build_dir}/%.200s",
                            file->entry, built);
    /* Files in unrelated folders often share a name, a plain copy is as good as its original, and
     * a .pyc is judged by its source. */
    if ((is_tail_of(built, name) || is_tail_of(file->entry, built)) &&
        !strstr(built, "__pycache__/") && was_read(arena, &tracing->footprint, file->real, 1) &&
        have_other_contents(file->real, product))
        return arena_printf(arena,
                            "it read %.200s in place of what its build made; move that file away, "
                            "or have it read {build_dir}/%.200s",
                            file->entry, built);
    return NULL;
}

static bool is_library(const TouchedFile *file) {
    return input_is_shared_library(file->real) || input_is_module(file->real);
}

static bool is_code(const TouchedFile *file) {
    return set_has(file->kinds, TOUCH_RUN) || is_library(file) || path_is_script(file->real);
}

/* A build often makes more than a case needs. So a product counts as passed over only if the case
 * used none that could take its part: no built code for a program, none of that name for a
 * library, and nothing at all for any other file. */
static bool is_served_by_build(const Footprint *footprint, const char *build_dir,
                               const TouchedFile *file) {
    LIST_EACH (each, footprint->files) {
        const TouchedFile *used = *each;
        if (used->found != FOUND_FILE || !path_within(build_dir, used->entry))
            continue;
        if (is_library(file) ? string_equal(path_last(used->path), path_last(file->path))
                             : !set_has(file->kinds, TOUCH_RUN) || is_code(used))
            return true;
    }
    return false;
}

/* Advice if a relative name led to a program, library or module of the user's, while the build's
 * own of that name went unused. */
static const char *passed_over_product(Arena *arena, const Tracing *tracing) {
    const Recipe *recipe = tracing->recipe;
    if (!recipe->build_dir || recipe->source_dir)
        return NULL;
    const char *build_dir = path_absolute(arena, recipe->build_dir);
    Strings built = folder_contents(arena, build_dir);
    HashIndex last_names SCOPED(hash_index_release) = {0};
    LIST_EACH (name, built)
        hash_index_add(&last_names, hash_string(0, path_last(*name)));
    LIST_EACH (file, tracing->footprint.files) {
        const char *last = path_last((*file)->path), *advice = NULL;
        if ((*file)->found != FOUND_FILE || !hash_index_get(&last_names, hash_string(0, last)) ||
            path_within(build_dir, (*file)->entry) ||
            is_served_by_build(&tracing->footprint, build_dir, *file))
            continue;
        LIST_EACH (name, built)
            if (!advice && string_equal(path_last(*name), last))
                advice = stand_in_advice(arena, tracing, *file, *name);
        if (advice)
            return advice;
    }
    return NULL;
}

/* The key that put the file into the working folder, if nothing has used it since; or NULL. */
static const char *maker_of_unused(Arena *arena, const Tracing *tracing, const char *folder,
                                   const char *name) {
    const char *path = path_join(arena, folder, name), *maker = NULL;
    LIST_EACH (file, tracing->recipe->run.files)
        if (path_within(file->name, name))
            maker = "files";
    if (!path_is_file(path))
        return NULL;
    LIST_EACH (each, tracing->footprint.files) {
        const TouchedFile *file = *each;
        if (!string_equal(file->entry, path))
            continue;
        if (file->last_log == tracing->footprint.logs || file->last_reading_log ||
            !(file->kinds & MAKING_TOUCHES))
            return NULL;
        maker = "prepare";
    }
    return maker;
}

/* Advice if a file that was put into the working folder went unused while a namesake of the user's
 * was read, as by a script that goes to its own folder. Every case would then have one input. */
static const char *passed_over_file(Arena *arena, const Tracing *tracing, const char *folder) {
    const Footprint *footprint = &tracing->footprint;
    if (!tracing->recipe->run.files.count && !tracing->recipe->prepare.argv.count)
        return NULL;
    Strings places = own_folders(arena, tracing);
    LIST_EACH (each, places) {
        const char *place = path_absolute(arena, *each);
        LIST_EACH (file, footprint->files) {
            const char *name =
                (*file)->found == FOUND_FILE ? path_within(place, (*file)->entry) : NULL;
            const char *maker = name ? maker_of_unused(arena, tracing, folder, name) : NULL;
            /* `prepare` may well have read the namesake to make its file. */
            if (maker && !is_chosen(arena, tracing->recipe, place, (*file)->entry) &&
                was_read(arena, footprint, (*file)->real,
                         string_equal(maker, "prepare") ? footprint->logs : 1) &&
                have_other_contents((*file)->real, path_join(arena, folder, name)))
                return arena_printf(arena,
                                    "it read %.200s in place of the %.200s from \"%s\"; have it "
                                    "read the one in its working folder",
                                    (*file)->entry, name, maker);
        }
    }
    return NULL;
}

static bool is_as_given(Arena *arena, const InputFile *given, const char *path) {
    return given->text ? string_equal(file_text(arena, path), given->text)
                       : !given->replacements.count && !have_other_contents(given->path, path);
}

/* What the trace shows of one of the "files", if it was changed before it was read; or NULL. */
static const TouchedFile *changed_unread(Arena *arena, const Tracing *tracing,
                                         const InputFile *given, const char *path) {
    const TouchedFile *own = footprint_file(&tracing->footprint, path);
    return own && own->kinds & MAKING_TOUCHES && !own->was_read_first && path_is_file(path) &&
                   !is_as_given(arena, given, path)
               ? own
               : NULL;
}

/* Advice if one of the "files" was replaced unread by a namesake, as when "prepare" copies a folder
 * over it. One that "prepare" names is meant. */
static const char *overwritten_file(Arena *arena, const Tracing *tracing, const char *folder) {
    LIST_EACH (given, tracing->recipe->run.files) {
        const char *path = path_join(arena, folder, given->name);
        const TouchedFile *own = changed_unread(arena, tracing, given, path);
        if (!own)
            continue;
        LIST_EACH (file, tracing->footprint.files)
            if (*file != own && string_equal(path_last((*file)->path), path_last(path)) &&
                (*file)->was_read_first && path_is_file((*file)->real) &&
                !path_within(folder, (*file)->real) &&
                !is_named(arena, &tracing->recipe->prepare, (*file)->entry) &&
                !have_other_contents((*file)->real, path))
                return arena_printf(
                    arena,
                    "the %.200s from \"files\" was overwritten by a copy of %.200s; "
                    "have \"files\" copy that folder instead",
                    given->name, (*file)->entry);
    }
    return NULL;
}

/* A file that was only added to still has its say. */
static bool begins_as_given(const InputFile *given, const char *path) {
    Arena texts SCOPED(arena_release) = {0};
    const char *was = given->text ? given->text : file_text(&texts, given->path);
    const char *now = file_text(&texts, path);
    return was && now && string_starts_with(now, was);
}

const char *namesake_doubt(Arena *arena, const Tracing *tracing, const char *folder) {
    size_t command_log = tracing->footprint.logs;
    LIST_EACH (given, tracing->recipe->run.files) {
        const char *path = path_join(arena, path_absolute(arena, folder), given->name);
        const TouchedFile *own = changed_unread(arena, tracing, given, path);
        if (own && own->first_log < command_log && own->last_reading_log == command_log &&
            !begins_as_given(given, path))
            return arena_printf(arena,
                                "\"prepare\" replaces the %.200s from \"files\" without reading "
                                "it; if that is meant, take it out of \"files\"",
                                given->name);
    }
    return NULL;
}

static bool was_used(Arena *arena, const Footprint *footprint, const char *path) {
    LIST_EACH (file, footprint->files)
        if ((*file)->kinds & MAKING_TOUCHES && string_equal((*file)->entry, path))
            return true;
    return was_read(arena, footprint, path, 1);
}

/* The user's file that the build read and did not name, while it left `given` unused; or NULL. A
 * compiler looks beside a source for its headers before it follows any -I. */
static const char *stand_in_for(Arena *arena, const Tracing *tracing, const InputFile *given) {
    const Recipe *recipe = tracing->recipe;
    const char *build_dir = path_absolute(arena, recipe->build_dir);
    const char *path = path_join(arena, build_dir, given->name);
    if (was_used(arena, &tracing->footprint, path_absolute(arena, path)))
        return NULL;
    const char *home = path_absolute(arena, tracing->variant->process.home);
    const char *original = given->path ? path_absolute(arena, given->path) : NULL;
    const char *ending = path_join(arena, "/", given->name);
    LIST_EACH (each, tracing->footprint.files) {
        const TouchedFile *file = *each;
        if ((string_ends_with(file->entry, ending) || string_equal(file->real, original)) &&
            file->kinds & READING_TOUCHES && !(file->kinds & MAKING_TOUCHES) &&
            (path_within(home, file->real) || !input_is_of_system(file->real)) &&
            !is_named(arena, &recipe->build, file->entry) && have_other_contents(file->real, path))
            return file->entry;
    }
    return NULL;
}

bool namesakes_note_build(const Tracing *tracing, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    Text note SCOPED(text_release) = {0};
    LIST_EACH (given, tracing->recipe->build.files) {
        const char *other =
            tracing->footprint.unknown ? NULL : stand_in_for(&arena, tracing, given);
        if (other)
            text_printf(&note, "%s\t%s\n", given->name, other);
    }
    return !note.length ||
           file_replace(path_join(&arena, tracing->recipe->build_dir, passed_over_note), &note,
                        error);
}

/* Whether the file is the case's input, or is copied for it, which no trace shows. */
static bool is_handed_over(Arena *arena, const Recipe *recipe, const char *path) {
    LIST_EACH (file, recipe->run.files)
        if (file->path && path_within(path_absolute(arena, file->path), path))
            return true;
    return recipe->stdin_path && string_equal(path_absolute(arena, recipe->stdin_path), path);
}

/* Advice if the case has no use either for a file that its build passed over. */
static const char *passed_over_build_file(Arena *arena, const Tracing *tracing) {
    const Recipe *recipe = tracing->recipe;
    if (!recipe->build.files.count)
        return NULL;
    char *rest = file_text(arena, path_join(arena, recipe->build_dir, passed_over_note));
    for (char *other; (other = strsep(&rest, "\n")) && *other;) {
        const char *name = strsep(&other, "\t");
        const char *path = path_absolute(arena, path_join(arena, recipe->build_dir, name));
        if (other && !was_used(arena, &tracing->footprint, path) &&
            !is_handed_over(arena, recipe, path))
            return arena_printf(
                arena,
                "its build read %.200s in place of the %.200s from \"build_files\"; "
                "copy the other sources too and build the copies, or give it \"build_files\": null",
                other, name);
    }
    return NULL;
}

const char *namesake_mistake(Arena *arena, const Tracing *tracing, const char *folder) {
    if (tracing->footprint.unknown)
        return NULL;
    const char *advice = passed_over_product(arena, tracing);
    advice = advice ? advice : passed_over_build_file(arena, tracing);
    folder = path_absolute(arena, folder);
    advice = advice ? advice : overwritten_file(arena, tracing, folder);
    return advice ? advice : passed_over_file(arena, tracing, folder);
}
