#include "measure/revision_check.h"

#include "base/elf_file.h"
#include "base/file_copy.h"
#include "base/files.h"
#include "base/git.h"
#include "cases/build_tools.h"
#include "cases/folder_walk.h"
#include "cases/input_rules.h"
#include "cases/named_files.h"
#include "cases/resources.h"
#include "config/copy_paths.h"
#include "measure/data_pointers.h"
#include "measure/source_dates.h"

#include <elf.h>
#include <string.h>

typedef struct {
    Arena *arena;
    PresentFiles *files;
    const InputList *build;
    const Strings *sources;
    const char *repository, *folder, *copy; /* the last two are the case's; all without links */
    Strings named;                          /* the files that the variant names */
    HashIndex chosen;                       /* the same */
    HashIndex used;                         /* the files in its folder that the case used */
    HashIndex namesakes; /* the programs and other code there, by installed_name */
    HashIndex objects;   /* the names that its sources have once they are compiled */
    Strings linked;      /* what the copy's links lead to in the working tree */
    bool ran_own;        /* one of those programs, other than a script */
    bool used_own_code, used_own_program; /* as far as tracing can tell */
    bool used_own_binary;                 /* a program or library that is compiled */
    size_t own_code_end; /* the position in the footprint after the last of that code */
} Check;

static void check_release(Check *check) {
    hash_index_release(&check->chosen);
    hash_index_release(&check->used);
    hash_index_release(&check->namesakes);
    hash_index_release(&check->objects);
}

static bool is_among(const HashIndex *index, const char *path) {
    return hash_index_get(index, hash_string(0, path)) != NULL;
}

static bool is_program(const TouchedFile *file) {
    return set_has(file->kinds, TOUCH_RUN) || input_is_shared_library(file->real);
}

static bool is_code(const char *path) {
    return input_is_source(path) || input_is_module(path) || path_is_script(path) ||
           input_is_shared_library(path) ||
           string_matches(path_last(path), "*.a|*.o|*.mod|*.hh|*.hxx|*.inc|*.inl|*.pm|*.class");
}

static bool is_code_in_use(const TouchedFile *file) {
    return is_program(file) || is_code(file->real) || path_is_executable(file->real);
}

static bool is_archive(const char *path) {
    return string_ends_with(path, ".a");
}

static bool is_python_module(const char *path) {
    return input_is_module(path) && !input_is_shared_library(path);
}

/* The end of the path that stays the same when the file is installed: its last name, and for a
 * module of Python its packages too. */
static const char *installed_name(Arena *arena, const char *path) {
    const char *root = path_parent(arena, path);
    while (is_python_module(path) && root[1] && path_is_file(path_join(arena, root, "__init__.py")))
        root = path_parent(arena, root);
    return path + strlen(root) + (root[1] != 0);
}

static void find_chosen(Check *check, const Recipe *recipe) {
    Strings paths = recipe_named_files(recipe, check->arena);
    LIST_EACH (word, recipe->reads)
        LIST_EACH (file, (*word)->files)
            list_push(check->arena, &paths, file->path);
    /* A bare name says nothing of which program is meant. */
    LIST_EACH (path, paths) {
        bool is_bare = false;
        LIST_EACH (word, recipe->reads)
            is_bare |= (*word)->on_path && string_equal((*word)->path, *path);
        const char *real = path_absolute(check->arena, *path);
        if (!is_bare && hash_index_add(&check->chosen, hash_string(0, real)))
            list_push(check->arena, &check->named, real);
    }
}

/* Of main.c, make has main.o and CMake has main.c.o. */
static void add_object_names(Check *check, const char *name) {
    if (!input_is_source(name) || string_matches(name, "*.h|*.hpp|*.cuh|*.mk|Makefile"))
        return;
    int stem = (int)(strrchr(name, '.') - name);
    hash_index_add(&check->objects,
                   hash_string(0, arena_printf(check->arena, "%.*s.o", stem, name)));
    hash_index_add(&check->objects, hash_string(0, arena_printf(check->arena, "%s.o", name)));
}

static void add_if_linked(Check *check, const char *path) {
    if (!*link_target(check->arena, path))
        return;
    const char *real = path_absolute(check->arena, path);
    if (path_within(check->repository, real) && !path_within(check->folder, real))
        list_push(check->arena, &check->linked, real);
}

static void find_own(Check *check, const Footprint *footprint) {
    check->used_own_code = check->used_own_program = check->used_own_binary = footprint->unknown;
    LIST_EACH (file, footprint->files) {
        if (!path_within(check->folder, (*file)->real) || !touched_file_was_used(*file))
            continue;
        hash_index_add(&check->used, hash_string(0, (*file)->real));
        check->ran_own |= set_has((*file)->kinds, TOUCH_RUN) && !path_is_script((*file)->real);
        check->used_own_program |= is_program(*file);
        check->used_own_binary |= is_program(*file) && file_begins_like((*file)->real, ELFMAG "*");
        if (is_code_in_use(*file)) {
            check->used_own_code = true;
            check->own_code_end = (*file)->position + 1;
        }
    }
    Strings names = folder_contents(check->arena, check->folder);
    LIST_EACH (name, names) {
        const char *path = path_join(check->arena, check->folder, *name);
        add_if_linked(check, path);
        if (!is_code(path) && !path_is_executable(path))
            continue;
        add_object_names(check, path_last(path));
        Hash key = hash_string(0, installed_name(check->arena, path));
        const char *known = hash_index_get(&check->namesakes, key);
        if (!known || strlen(path) < strlen(known))
            hash_index_set(&check->namesakes, key, (void *)path);
    }
}

static const char *in_copy(const Check *check, const char *name) {
    const char *path = name ? path_join(check->arena, check->copy, name) : NULL;
    return path && path_is_file(path) ? path : NULL;
}

/* The revision's own form of a file in the user's working tree, or NULL. */
static const char *twin_of(const Check *check, const char *path) {
    return in_copy(check, path_within(check->repository, path));
}

/* A file that the variant names is meant to serve all revisions, if it drives their code. With only
 * data from the copy, it is itself what is timed. To a compiled program, such as an interpreter,
 * scripts and sources are data too. */
static bool is_driver(const Check *check, const char *path) {
    return is_among(&check->chosen, path) &&
           (file_begins_like(path, ELFMAG "*") ? check->used_own_program : check->used_own_code);
}

static const char *own_named_as(const Check *check, const char *path) {
    return hash_index_get(&check->namesakes, hash_string(0, installed_name(check->arena, path)));
}

/* A package at the top of the copy, or in a folder such as src/. Deeper ones are mostly stand-ins
 * for tests, or other people's. */
static const char *own_package_file(const Check *check, const char *path) {
    const char *name = installed_name(check->arena, path), *own = own_named_as(check, path);
    const char *within = own && strchr(name, '/') ? path_within(check->copy, own) : NULL;
    return within && (string_equal(within, name) || string_equal(strchr(within, '/') + 1, name))
               ? own
               : NULL;
}

/* The revision's own form of a program, library or Python package that is installed, or NULL. A
 * case that runs one of its own programs may well use the system's others as tools. */
static const char *namesake_of(const Check *check, const TouchedFile *file) {
    if (is_program(file)) {
        const char *own = own_named_as(check, file->path);
        bool is_tool = set_has(file->kinds, TOUCH_RUN) && check->ran_own;
        return own && !is_tool && (input_is_shared_library(own) || path_is_executable(own)) ? own
                                                                                            : NULL;
    }
    if (!is_python_module(file->real))
        return NULL;
    const char *packages = strstr(file->real, "-packages/");
    const char *name = packages ? strchr(packages, '/') + 1 : NULL, *own = in_copy(check, name);
    if (name && !own)
        own = in_copy(check, path_join(check->arena, "src", name));
    return own || is_among(&check->chosen, file->real) ? own : own_package_file(check, file->real);
}

static bool bytes_differ(const char *first, const char *second) {
    Hash contents[2];
    Error ignored;
    return hash_file(first, &contents[0], &ignored) && hash_file(second, &contents[1], &ignored) &&
           contents[0] != contents[1];
}

/* `own` may be NULL. */
static const char *replacement(const Check *check, const char *path, const char *own) {
    if (!own || is_among(&check->used, path_absolute(check->arena, own)) ||
        input_is_ignored(check->sources, check->files->home, path) || !bytes_differ(path, own))
        return NULL;
    const char *name = path_within(check->copy, own);
    return arena_printf(check->arena,
                        "it uses %s in place of the revision's own %s; lead it to {source_dir}, or "
                        "list the file in \"sources\" if all revisions are to share it",
                        path, name ? name : path_last(own));
}

/* A copy is kept with the results, which are mostly in the working tree. Cargo then finds that
 * tree's settings above the copy, and adds them to the revision's own. Those that git ignores
 * belong to no revision. */
static const char *settings_from_above(const Check *check, const char *path) {
    const char *name = path_within(check->repository, path), *own = in_copy(check, name);
    if (!name || !input_is_sought_above(path) || !path_is_file(path) ||
        !path_within(check->repository, check->copy) || is_among(&check->chosen, path) ||
        input_is_ignored(check->sources, check->files->home, path) ||
        (own && !bytes_differ(path, own)) ||
        git_answer(check->arena, check->repository, STRINGS("check-ignore", "--", name)))
        return NULL;
    return arena_printf(check->arena,
                        "it takes the working tree's %s, since the revision's copy lies within "
                        "that tree; give --dir a folder outside the repository, or list the file "
                        "in \"sources\" if all revisions are to share it",
                        name);
}

/* Data of the working tree may serve all revisions, but a path within the copy promises the
 * revision's own. */
static const char *data_behind_link(const Check *check, const char *path) {
    LIST_EACH (target, check->linked) {
        if (!string_equal(*target, path) && !path_within(*target, path))
            continue;
        const char *mistake = replacement(check, path, twin_of(check, path));
        return mistake ? arena_printf(check->arena, "a link in its copy is not relative, so %s",
                                      mistake)
                       : NULL;
    }
    return NULL;
}

static const char *mistake_in_data(const Check *check, const char *path) {
    const char *mistake = data_behind_link(check, path);
    return mistake ? mistake : settings_from_above(check, path);
}

static bool build_wrote(const Check *check, const TouchedFile *file) {
    for (size_t i = 0; check->build && i < check->build->inputs.count; i++) {
        const Input *input = &check->build->inputs.items[i];
        if (input->kind == INPUT_WRITTEN && string_equal(input->path, file->real))
            return true;
    }
    return false;
}

/* An editable install leaves a small file that has the path of a copy. */
static bool leads_to_a_copy(const Check *check, const char *path) {
    const char *text = string_matches(path_last(path), "*.pth|*.egg-link|__editable__*")
                           ? file_text(check->arena, path)
                           : NULL;
    return text && strstr(text, path_parent(check->arena, check->folder));
}

/* A build may well put its dependencies outside the copy, but not the revision's own code. */
static bool was_installed(const Check *check, const TouchedFile *file) {
    if (is_program(file))
        return build_wrote(check, file);
    return (is_code(file->real) && own_named_as(check, file->real) && build_wrote(check, file)) ||
           (leads_to_a_copy(check, file->real) && build_wrote(check, file));
}

/* A command such as `cargo run` builds too. Libraries that a command makes are mostly a JIT's,
 * which names them for their content. */
static bool is_shared_product(const Check *check, const TouchedFile *file) {
    if (was_installed(check, file))
        return true;
    return set_has(file->kinds, TOUCH_RUN) &&
           !input_is_incidental(check->files->home, file->real) &&
           (set_has(file->kinds, TOUCH_WRITE) || present_is_product(check->files, file->real) ||
            (set_has(file->kinds, TOUCH_NAME) && string_equal(file->entry, file->real)));
}

/* A script that only starts the program does not stand for a revision whose sources have yet to be
 * compiled. Code that is first used after the program has started may be what that runs. */
static bool may_serve_own_code(const Check *check, const TouchedFile *program) {
    return check->used_own_code && (check->used_own_binary || !check->objects.count ||
                                    check->own_code_end > program->position);
}

/* A program in the working tree that the copy lacks is a tool only if it serves the copy's code, or
 * came with an environment. */
static bool was_built_by_hand(const Check *check, const TouchedFile *file) {
    return !may_serve_own_code(check, file) && set_has(file->kinds, TOUCH_RUN) &&
           path_within(check->repository, file->real) && file_begins_like(file->real, ELFMAG "*") &&
           !path_is_of_environment(check->arena, check->repository, file->real) &&
           !input_is_ignored(check->sources, check->files->home, file->real);
}

static const char *mistake_in_run(const Check *check, const TouchedFile *file) {
    if (path_within(check->folder, file->real) || !touched_file_was_used(file))
        return NULL;
    if (is_shared_product(check, file)) {
        /* This process may be a warm-up, and the next may find nothing left to build. */
        present_add_product(check->files, file->real);
        return arena_printf(check->arena,
                            "every revision's build writes %s, so all would run the same program; "
                            "build it inside the revision's copy",
                            file->real);
    }
    if (!is_program(file) && !is_code(file->real))
        return mistake_in_data(check, file->real);
    const char *twin = twin_of(check, file->real);
    if (twin && is_driver(check, file->real))
        return NULL;
    const char *own = twin ? twin : namesake_of(check, file);
    if (!own && was_built_by_hand(check, file))
        return arena_printf(
            check->arena,
            "it runs %s, which no revision has; build it in {source_dir} and run it "
            "from there, or list the file in \"sources\" if all revisions are to "
            "share it",
            file->real);
    return replacement(check, file->real, own);
}

/* The build of one revision can find those of another up to date, and link them. */
static bool is_shared_object(const Check *check, const Input *input) {
    return input->kind == INPUT_WRITTEN && is_among(&check->objects, path_last(input->path)) &&
           path_is_file(input->path) &&
           !input_is_ignored(check->sources, check->files->home, input->path);
}

static const char *mistake_in_build(const Check *check, const Input *input) {
    if (is_shared_object(check, input))
        return arena_printf(check->arena,
                            "every revision's build writes %s, so one can link another's code; "
                            "build it inside the revision's copy, or list the file in \"sources\" "
                            "if all revisions are to share it",
                            input->path);
    if (input->kind >= INPUT_FOLDER)
        return NULL;
    const char *path = path_absolute(check->arena, input->path);
    if (!is_code(input->path))
        return mistake_in_data(check, path);
    if (is_among(&check->chosen, path))
        return NULL;
    const char *own = twin_of(check, path);
    if (!own && is_archive(path))
        own = own_named_as(check, path);
    return replacement(check, path, own);
}

static bool any_has(const Strings *words, const char *text) {
    LIST_EACH (word, *words)
        if (strstr(*word, text))
            return true;
    return false;
}

static bool any_is_from(const InputFiles *files, const char *folder) {
    LIST_EACH (file, *files) {
        if (strstr(file->text ? file->text : file->path, folder))
            return true;
        LIST_EACH (swap, file->replacements)
            if (strstr(swap->with, folder))
                return true;
    }
    return false;
}

bool revision_is_bypassed(Arena *arena, const Recipe *recipe, const Footprint *footprint) {
    if (!recipe->source_dir || footprint->unknown)
        return false;
    const char *copy = path_absolute(arena, recipe->source_dir),
               *folder = path_absolute(arena, recipe->build_dir);
    bool has_compiled = false;
    LIST_EACH (each, footprint->files) {
        const TouchedFile *file = *each;
        if (path_within(copy, file->real) && file->was_sought_first && file->found == FOUND_FILE)
            return false;
        has_compiled |= path_within(folder, file->real) && file_is_compiled(file->real);
    }
    return has_compiled;
}

/* Whether the revision's code may have gone into the case by any way. */
static bool may_use_copys_code(const Check *check, const Recipe *recipe,
                               const Footprint *footprint) {
    const char *copy = recipe->source_dir;
    bool is_bypassed = check->build && check->build->bypasses_copy;
    bool is_offered = (recipe->builds_in_source && recipe->build.argv.count) ||
                      any_has(&recipe->build.argv, copy) || any_has(&recipe->build.env, copy);
    if ((is_offered && !is_bypassed) || any_is_from(&recipe->build.files, copy) ||
        any_has(&recipe->prepare.argv, copy) || any_is_from(&recipe->run.files, copy))
        return true;
    LIST_EACH (each, footprint->files) {
        const TouchedFile *file = *each;
        if (!path_within(check->copy, file->real) || !touched_file_was_used(file) ||
            !is_code_in_use(file))
            continue;
        /* A program that was made in the copy is the revision's only by what went into it. */
        bool was_made =
            set_has(file->kinds, TOUCH_WRITE) || (is_bypassed && recipe->builds_in_source);
        if (!was_made || !set_has(file->kinds, TOUCH_RUN) || !file_is_compiled(file->real))
            return true;
    }
    return false;
}

/* Named sources are no driver either, if the program that is built from them has only data from the
 * copy. */
static const char *mistake_in_named_sources(const Check *check, const Recipe *recipe,
                                            const Footprint *footprint) {
    if (!check->ran_own || may_use_copys_code(check, recipe, footprint))
        return NULL;
    LIST_EACH (path, check->named) {
        const char *mistake =
            is_code(*path) ? replacement(check, *path, twin_of(check, *path)) : NULL;
        if (mistake)
            return mistake;
    }
    return NULL;
}

const char *revision_mistake(Arena *arena, CaseContext *context, const Variant *variant,
                             const Recipe *recipe, const Footprint *footprint,
                             const InputList *build) {
    if (!recipe->source_dir)
        return NULL;
    Check check SCOPED(check_release) = {arena,
                                         context_files(context),
                                         build,
                                         &variant->process.sources,
                                         path_absolute(arena, context->sweep->repository),
                                         path_absolute(arena, recipe->build_dir),
                                         .copy = path_absolute(arena, recipe->source_dir)};
    find_chosen(&check, recipe);
    find_own(&check, footprint);
    const char *mistake = revision_missing_data(arena, context, variant, recipe, footprint);
    LIST_EACH (file, footprint->files)
        mistake = mistake ? mistake : mistake_in_run(&check, *file);
    for (size_t i = 0; !mistake && build && i < build->inputs.count; i++)
        mistake = mistake_in_build(&check, &build->inputs.items[i]);
    bool was_all_seen = !footprint->unknown && !variant_has_ranks(variant);
    if (!mistake && was_all_seen)
        mistake = mistake_in_named_sources(&check, recipe, footprint);
    if (mistake || check.used.count || !was_all_seen || !recipe->cwd ||
        !strstr(recipe->cwd, recipe->source_dir))
        return mistake;
    return "it reads no file of the revision's copy, so every revision would run the same program; "
           "name the program by its path in the repository";
}
