#include "cases/recipe.h"

#include "base/files.h"
#include "cases/input_rules.h"
#include "cases/placement.h"
#include "cases/rank_places.h"
#include "cases/resources.h"
#include "cases/tool_variables.h"
#include "config/template.h"
#include "model/revision.h"

#include <elf.h>
#include <string.h>

typedef struct {
    CaseContext *context;
    const Variant *variant;
    Arena *arena;
    Recipe *recipe;
    Scope real;          /* for the process */
    Scope portable;      /* for the key: the folders stay placeholders */
    bool runs_in_build;  /* the working folder is under {build_dir} */
    bool runs_in_source; /* it is in the revision's copy, so no relative word is the user's file */
    const char *search_path; /* where the step's programs are looked for; NULL if it is inherited */
} Walk;

static Walk walk_begin(CaseContext *context, const Variant *variant, const Case *sweep_case,
                       Arena *arena, Recipe *recipe) {
    *recipe = (Recipe){.key.machine = context->machine};
    return (Walk){.context = context,
                  .variant = variant,
                  .arena = arena,
                  .recipe = recipe,
                  .real = {context->sweep, sweep_case, variant->process.home, "{build_dir}"},
                  .portable = {context->sweep, sweep_case, "{config_dir}", "{build_dir}"}};
}

/* The form for the key differs from `real` only where the template names a folder. */
static const char *portable_form(Walk *walk, const char *template, const char *real) {
    return strstr(template, "_dir}") ? template_string(walk->arena, template, &walk->portable)
                                     : real;
}

static const char *fill(Walk *walk, const char *template, Hash *part) {
    const char *real = template_string(walk->arena, template, &walk->real);
    *part = hash_string(*part, portable_form(walk, template, real));
    return real;
}

/* The folder is kept, since equal scripts in two folders can start different programs. */
static const char *path_from_config(Walk *walk, const char *template) {
    const char *path = template_string(walk->arena, template, &walk->portable);
    if (string_starts_with(path, "{config_dir}/"))
        path += strlen("{config_dir}/");
    while (string_starts_with(path, "./"))
        path += 2;
    return path;
}

static void take_found(Walk *walk, WordFiles *found) {
    Hash *part = found->on_path ? &walk->recipe->key.tools : &walk->recipe->key.program;
    *part = hash_word(*part, found->content);
    list_push(walk->arena, &walk->recipe->reads, found);
}

static bool is_compiled_program(const char *path) {
    return !strchr(path_last(path), '.') && file_begins_like(path, ELFMAG "*");
}

/* A word such as the script of `sh -c` can name the user's files in its middle. */
static void take_files_within(Walk *walk, const char *template, WordRole role) {
    for (const char *at = template; (at = strstr(at, "{config_dir}/")); at++) {
        const char *path = arena_copy(walk->arena, at, strcspn(at, " \t\n\"';|&<>(),:"));
        WordFiles *found =
            programs_find(&walk->context->programs, walk->variant,
                          template_string(walk->arena, path, &walk->real), role, NULL);
        /* A program that a build's script names is mostly its product, and tracing finds any other.
         */
        if (found->files.count && !found->problem &&
            (role != WORD_BUILD_ARGUMENT || !is_compiled_program(found->path)))
            take_found(walk, found);
    }
}

/* With a working folder of the user's, a program or script is looked for there first. */
static WordFiles *find_word(Walk *walk, const char *word, WordRole role) {
    Programs *programs = &walk->context->programs;
    if (walk->runs_in_source && *word != '/' && (role != WORD_PROGRAM || strchr(word, '/')) &&
        (role == WORD_PROGRAM || role == WORD_ARGUMENT || role == WORD_BUILD_ARGUMENT))
        return NULL;
    bool is_path = role == WORD_PROGRAM && strchr(word, '/') && *word != '/';
    if (walk->runs_in_build && is_path &&
        !path_is_file(path_join(walk->arena, walk->variant->process.home, word)))
        return NULL;
    if (walk->recipe->cwd && !walk->runs_in_build && (is_path || role == WORD_ARGUMENT)) {
        WordFiles *found = programs_find(
            programs, walk->variant, path_join(walk->arena, walk->recipe->cwd, word), role, NULL);
        if (found->path)
            return found;
    }
    return programs_find(programs, walk->variant, word, role, walk->search_path);
}

/* Returns the file's absolute path, or the filled word if it is no file of the user's. */
static const char *take_word(Walk *walk, const char *template, WordRole role) {
    Recipe *recipe = walk->recipe;
    const char *word = template_string(walk->arena, template, &walk->real);
    WordFiles *found = NULL;
    if (!template_names_build(template))
        found = find_word(walk, word, role);
    if (found && found->problem && !recipe->problem)
        recipe->problem = found->problem;
    if (!found || !found->path) {
        recipe->key.arguments =
            hash_string(recipe->key.arguments, portable_form(walk, template, word));
        if (role == WORD_ARGUMENT || role == WORD_BUILD_ARGUMENT)
            take_files_within(walk, template, role);
        return word;
    }
    if (role != WORD_SOURCES)
        recipe->key.arguments =
            hash_string(recipe->key.arguments, path_from_config(walk, template));
    take_found(walk, found);
    return found->path;
}

static const char *take_literal(Walk *walk, const char *template) {
    return fill(walk, template, &walk->recipe->key.arguments);
}

static bool is_written(const Step *step, const char *name) {
    LIST_EACH (file, step->files)
        if (string_equal(file->name, string_starts_with(name, "./") ? name + 2 : name))
            return true;
    return false;
}

static void take_files(Walk *walk, const InputFiles *files, Step *step) {
    Hash *arguments = &walk->recipe->key.arguments;
    LIST_EACH (given, *files) {
        InputFile file = {.name = given->name};
        *arguments = hash_string(*arguments, file.name);
        if (given->text)
            file.text = take_literal(walk, given->text);
        else
            file.path = take_word(walk, given->path, WORD_COPY);
        LIST_EACH (replacement, given->replacements) {
            *arguments = hash_string(*arguments, replacement->find);
            list_push(walk->arena, &file.replacements,
                      (Replacement){replacement->find, take_literal(walk, replacement->with)});
        }
        list_push(walk->arena, &step->files, file);
    }
}

/* A program that is one of the step's own files need not be anywhere else. */
static const char *take_program(Walk *walk, const char *template, const Step *step) {
    const char *problem = walk->recipe->problem, *word = take_word(walk, template, WORD_PROGRAM);
    if (!is_written(step, word))
        return word;
    walk->recipe->problem = problem;
    return strchr(word, '/') ? word : arena_printf(walk->arena, "./%s", word);
}

static void take_command(Walk *walk, const Strings *command, size_t program, WordRole role,
                         Step *step) {
    for (size_t i = 0; i < command->count; i++) {
        const char *template = command->items[i], *word;
        if (i == 0 || i == program)
            word = take_program(walk, template, step);
        else if (is_written(step, template) || string_equal(command->items[i - 1], "-o") ||
                 (role == WORD_BUILD_ARGUMENT && !strpbrk(template, "./")))
            word = take_literal(walk, template);
        else
            word = take_word(walk, template, role);
        list_push(walk->arena, &step->argv, word);
    }
}

/* Such commands copy and remove files, so a bare name must not come to mean the user's original, as
 * it would in ["rm", "job.py"]. Only an interpreter's script is looked for beside the config. */
static void take_hook(Walk *walk, const char *name, const Strings *command, Step *step) {
    if (!command->count)
        return;
    walk->recipe->key.arguments = hash_string(walk->recipe->key.arguments, name);
    step->env = walk->recipe->run.env;
    step->env.capacity = step->env.count;
    for (size_t i = 0; i < command->count; i++) {
        const char *template = command->items[i], *word;
        bool is_script = i == 1 && program_is_interpreter(command->items[0]) &&
                         !is_written(&walk->recipe->run, template);
        if (i == 0)
            word = take_word(walk, template, WORD_PROGRAM);
        else if (is_script || strstr(template, "{config_dir}"))
            word = take_word(walk, template, WORD_ARGUMENT);
        else
            word = take_literal(walk, template);
        list_push(walk->arena, &step->argv, word);
    }
}

static void take_cwd(Walk *walk) {
    Recipe *recipe = walk->recipe;
    const char *template = walk->variant->process.cwd;
    if (!template)
        return;
    recipe->key.arguments = hash_string(recipe->key.arguments, "cwd");
    recipe->cwd = path_join(walk->arena, walk->variant->process.home, take_literal(walk, template));
    walk->runs_in_build = template_names_build(template);
    walk->runs_in_source = strstr(template, "{source_dir}") != NULL;
    if (!walk->runs_in_build && !path_is_folder(recipe->cwd) && !recipe->problem)
        recipe->problem =
            arena_printf(walk->arena, "cannot find the working folder %s", recipe->cwd);
}

/* The digests are summed, so that the order of the variables does not matter. */
static void take_variable(Walk *walk, const char *name, const char *template, Step *step) {
    Hash digest = hash_string(0, name);
    const char *value = fill(walk, template, &digest);
    walk->recipe->key.environment += digest;
    strings_printf(walk->arena, &step->env, "%s=%s", name, value);
}

typedef enum { FOR_SAMPLE, FOR_BUILD, FOR_QUERY } EnvUse;

/* A build is not given every variable that varies, or each thread count would have its own. */
static bool is_given(const Walk *walk, EnvUse use, const char *name, const char *template) {
    Mentions mentions = {0};
    Error ignored;
    if (use == FOR_QUERY || (use == FOR_BUILD && !variable_steers_compilers(name)))
        template_check(walk->context->sweep, template, &mentions, &ignored);
    return !mentions.axes && !mentions.build_dir;
}

static void take_declared_env(Walk *walk, EnvUse use, Step *step) {
    LIST_EACH (variable, walk->variant->process.env)
        if (is_given(walk, use, variable->name, variable->value))
            take_variable(walk, variable->name, variable->value, step);
}

/* The PATH that the step is given, with its relative folders taken from where it runs. Those of the
 * build are left out, since a key must be the same before and after it. */
static const char *declared_search_path(const Walk *walk, EnvUse use) {
    const char *template = variant_variable(walk->variant, "PATH");
    if (!template || !is_given(walk, use, "PATH", template))
        return NULL;
    Arena *arena = walk->arena;
    bool has_users_folder = walk->recipe->cwd && !walk->runs_in_build;
    const char *start = has_users_folder ? walk->recipe->cwd : walk->variant->process.home;
    Text folders = {0};
    for (char *rest = arena_string(arena, template), *part; (part = strsep(&rest, ":"));) {
        char *filled = template_names_build(part)
                           ? NULL
                           : arena_string(arena, template_string(arena, part, &walk->real));
        for (const char *folder; (folder = strsep(&filled, ":"));)
            text_add_item(&folders, ":", path_join(arena, start, folder));
    }
    return folders.length ? text_finish(&folders, arena) : NULL;
}

/* It goes with the tools, since a job's script may export another than the login shell. */
static void take_exported_team_size(Walk *walk, Step *step) {
    const char *size = getenv("OMP_NUM_THREADS");
    if (!size || !*size || variable_in(&step->env, "OMP_NUM_THREADS"))
        return;
    strings_printf(walk->arena, &step->env, "OMP_NUM_THREADS=%s", size);
    walk->recipe->key.tools = hash_string(walk->recipe->key.tools, size);
}

static void take_openmp_env(Walk *walk, Step *step) {
    NamedTexts variables = openmp_variables(walk->context->sweep, walk->variant, walk->arena);
    LIST_EACH (variable, variables)
        take_variable(walk, variable->name, variable->value, step);
}

Hash key_recipe_digest(const CaseKey *key) {
    return hash_word(hash_word(key->program, key->arguments), key->environment);
}

bool keys_share_recipe(const CaseKey *a, const CaseKey *b) {
    return key_recipe_digest(a) == key_recipe_digest(b);
}

Hash key_digest(const CaseKey *key) {
    Hash digest = hash_word(hash_word(key->program, key->tools), key->arguments);
    return hash_word(hash_word(digest, key->environment), key->machine);
}

/* A commit's hash stands for all its files. */
static void take_revision(Walk *walk) {
    Recipe *recipe = walk->recipe;
    recipe->revision = case_revision(walk->real.sweep, walk->real.sweep_case)->text;
    recipe->source_dir = template_string(walk->arena, "{source_dir}", &walk->real);
    recipe->builds_in_source = walk->variant->process.builds_in_source;
    recipe->key.program = string_equal(recipe->revision, WORKING_TREE)
                              ? hash_word(recipe->key.program, walk->context->working_tree)
                              : hash_string(recipe->key.program, recipe->revision);
    recipe->key.arguments = hash_word(recipe->key.arguments, recipe->builds_in_source);
}

static void take_build(Walk *walk) {
    const Variant *variant = walk->variant;
    Step *build = &walk->recipe->build;
    LIST_EACH (source, variant->process.sources)
        take_word(walk, *source, WORD_SOURCES);
    if (variant->process.has_source)
        take_revision(walk);
    if (!variant->process.build.count)
        return;
    take_files(walk, &variant->process.build_files, build);
    walk->runs_in_source = variant->process.builds_in_source;
    walk->search_path = declared_search_path(walk, FOR_BUILD);
    take_command(walk, &variant->process.build, 0, WORD_BUILD_ARGUMENT, build);
    walk->runs_in_source = false;
    take_declared_env(walk, FOR_BUILD, build);
}

/* A new `version`, like --fresh, tells of a change in something that the build may have read. */
static ShortText build_name(const CaseContext *context, const Variant *variant,
                            const CaseKey *key) {
    Hash name = key_digest(key);
    const Hash *const changes[] = {context->versions, context->rebuilds};
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        if (changes[i] && changes[i][variant->position])
            name = hash_word(name, changes[i][variant->position]);
    return hash_text(name);
}

PresentFiles *context_files(CaseContext *context) {
    PresentFiles *files = &context->programs.files;
    if (!files->home)
        files->home =
            path_absolute(&files->arena, path_parent(&files->arena, context->sweep->path));
    return files;
}

void recipe_for_case(CaseContext *context, const Case *sweep_case, Arena *arena, Recipe *recipe) {
    const Variant *variant = sweep_case->variant;
    Walk walk = walk_begin(context, variant, sweep_case, arena, recipe);
    take_build(&walk);
    if ((variant->process.build.count || variant->process.has_source) && context->builds_dir) {
        /* The folder is named for the build's key, and the build mentions it. So walk it again. */
        walk.real.build_dir = path_join(arena, context->builds_dir,
                                        build_name(context, variant, &recipe->key).string);
        *recipe = (Recipe){.key.machine = context->machine, .build_dir = walk.real.build_dir};
        take_build(&walk);
    }
    take_cwd(&walk);
    walk.search_path = declared_search_path(&walk, FOR_SAMPLE);
    take_files(&walk, &variant->process.files, &recipe->run);
    take_command(&walk, &variant->process.command, variant->process.program, WORD_ARGUMENT,
                 &recipe->run);
    take_declared_env(&walk, FOR_SAMPLE, &recipe->run);
    take_openmp_env(&walk, &recipe->run);
    take_exported_team_size(&walk, &recipe->run);
    keep_products_in_copy(recipe->source_dir, arena, &recipe->build.env);
    keep_products_in_copy(recipe->source_dir, arena, &recipe->run.env);
    if (context->topology)
        placement_apply(context->sweep, sweep_case, context->topology, arena, &recipe->run.argv,
                        &recipe->run.env);
    take_hook(&walk, "prepare", &variant->process.prepare, &recipe->prepare);
    take_hook(&walk, "cleanup", &variant->process.cleanup, &recipe->cleanup);
    if (variant->process.stdin_path) {
        recipe->key.arguments = hash_string(recipe->key.arguments, "<");
        recipe->stdin_path = is_written(&recipe->run, variant->process.stdin_path)
                                 ? take_literal(&walk, variant->process.stdin_path)
                                 : take_word(&walk, variant->process.stdin_path, WORD_INPUT);
    }
    if (variant->process.discards_stdout)
        recipe->key.arguments = hash_string(recipe->key.arguments, ">");
    recipe->key.arguments =
        hash_word(recipe->key.arguments, (uint64_t)variant->process.stack_bytes);
    recipe->key.tools =
        hash_word(recipe->key.tools, context->versions ? context->versions[variant->position] : 0);
    recipe->key.tools += inherited_rank_places(variant);
    recipe->key.whole = key_digest(&recipe->key);
}

void recipe_for_query(CaseContext *context, const Variant *variant, const Strings *command,
                      Arena *arena, Recipe *recipe) {
    Walk walk = walk_begin(context, variant, NULL, arena, recipe);
    walk.search_path = declared_search_path(&walk, FOR_QUERY);
    take_command(&walk, command, 0, WORD_ARGUMENT, &recipe->run);
    take_declared_env(&walk, FOR_QUERY, &recipe->run);
}

/* The words are looked up afresh, since a file may also have come to be there. */
const char *recipe_product_in_key(CaseContext *context, const Case *sweep_case,
                                  const Recipe *recipe) {
    Programs *programs = &context->programs;
    const Strings *products = &programs->files.products;
    if (!products->count)
        return NULL;
    Arena kept_arena = programs->arena;
    HashIndex kept_words = programs->by_word;
    programs->arena = (Arena){0};
    programs->by_word = (HashIndex){0};
    Recipe afresh;
    recipe_for_case(context, sweep_case, &programs->arena, &afresh);
    hash_index_release(&programs->by_word);
    arena_release(&programs->arena);
    programs->arena = kept_arena;
    programs->by_word = kept_words;
    if (afresh.key.whole == recipe->key.whole)
        return NULL;
    LIST_EACH (word, recipe->reads)
        LIST_EACH (file, (*word)->files)
            if (present_is_product(&programs->files, file->path))
                return file->path;
    return products->items[products->count - 1];
}

Hash key_of_twin(Hash whole) {
    return hash_string(whole, "twin");
}

CaseKey *case_keys(CaseContext *context, bool *runnable) {
    const Sweep *sweep = context->sweep;
    CaseKey *keys = memory_zeroed(sweep->cases.count, sizeof *keys);
    HashIndex last_twin SCOPED(hash_index_release) = {0};
    SWEEP_EACH_CASE (sweep_case, sweep) {
        Arena arena SCOPED(arena_release) = {0};
        Recipe recipe;
        recipe_for_case(context, sweep_case, &arena, &recipe);
        CaseKey *key = &keys[sweep_case->position];
        const CaseKey *twin = hash_index_get(&last_twin, recipe.key.whole);
        *key = recipe.key;
        if (twin)
            key->whole = key_of_twin(twin->whole);
        hash_index_set(&last_twin, recipe.key.whole, key);
        if (runnable)
            runnable[sweep_case->position] = !recipe.problem;
    }
    return keys;
}
