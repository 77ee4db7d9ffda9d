#include "results/past_configs.h"

#include "base/files.h"
#include "base/number.h"
#include "cases/cases.h"
#include "cases/space.h"
#include "cases/tool_variables.h"
#include "config/config.h"
#include "config/template.h"
#include "model/revision.h"
#include "results/machine_name.h"

#include <string.h>

typedef struct PastConfig {
    Sweep sweep;
    Space space;
    bool is_read;
} PastConfig;

/* An argument names a file in the key only if it looks like a path or a script. Where a bare name
 * is looked for too, as in a build or a working folder, only numbers and flags cannot. */
typedef enum { NO_FILE, FILE_IF_PATH, FILE_IF_NAME, ALWAYS_FILE } WordUse;

typedef struct {
    const char *template;
    WordUse use;
} Word;

/* How a variant's processes are started, before the placeholders are filled. */
typedef struct {
    Hash digest;
    LIST(Word) words;
    Strings unstored; /* the derived and linked values that it mentions; no `case` line has them */
} Templates;

/* Runs that share a config mostly share its text too. */
static PastConfig *config_of(PastConfigs *configs, const Run *run) {
    Hash text = hash_word(0, (uintptr_t)run->config);
    PastConfig *config = hash_index_get(&configs->by_text, text);
    if (config)
        return config;
    config = arena_new(&configs->arena, PastConfig);
    hash_index_set(&configs->by_text, text, config);
    list_push(&configs->arena, &configs->all, config);
    Error ignored;
    config->is_read =
        run->config &&
        config_parse(&config->sweep, &(ConfigOrigin){.path = run->file}, run->config,
                     strlen(run->config), &ignored) &&
        space_open(&config->space, &config->sweep, run->machine.cores, run->machine.cpus, &ignored);
    return config;
}

static void add_word(Templates *all, Arena *arena, const char *template, WordUse use) {
    all->digest = hash_string(all->digest, template ? template : "");
    if (template)
        list_push(arena, &all->words, (Word){template, use});
}

static void add_command(Templates *all, Arena *arena, const Strings *command, size_t program,
                        WordUse use) {
    all->digest = hash_word(all->digest, command->count);
    for (size_t i = 0; i < command->count; i++)
        add_word(all, arena, command->items[i], i == 0 || i == program ? ALWAYS_FILE : use);
}

static void add_files(Templates *all, Arena *arena, const InputFiles *files) {
    all->digest = hash_word(all->digest, files->count);
    LIST_EACH (file, *files) {
        add_word(all, arena, file->name, NO_FILE);
        add_word(all, arena, file->text ? file->text : file->path,
                 file->text ? NO_FILE : ALWAYS_FILE);
        LIST_EACH (replacement, file->replacements) {
            add_word(all, arena, replacement->find, NO_FILE);
            add_word(all, arena, replacement->with, NO_FILE);
        }
    }
}

/* The digests are summed, so that the order of the variables does not matter. */
static void add_variables(Templates *all, Arena *arena, NamedTexts variables) {
    LIST_EACH (variable, variables) {
        list_push(arena, &all->words, (Word){variable->value, NO_FILE});
        all->digest += hash_string(hash_string(0, variable->name), variable->value);
    }
}

/* Takes what cases/recipe.c puts into a key. */
static void add_settings(Templates *all, Arena *arena, const Sweep *sweep, const Variant *variant) {
    const VariantProcess *process = &variant->process;
    WordUse argument = process->cwd ? FILE_IF_NAME : FILE_IF_PATH;
    add_command(all, arena, &process->command, process->program, argument);
    add_command(all, arena, &process->build, 0, FILE_IF_NAME);
    add_command(all, arena, &process->sources, 0, ALWAYS_FILE);
    add_command(all, arena, &process->prepare, 0, argument);
    add_command(all, arena, &process->cleanup, 0, argument);
    add_files(all, arena, &process->files);
    add_files(all, arena, &process->build_files);
    add_word(all, arena, process->cwd, ALWAYS_FILE);
    add_word(all, arena, process->stdin_path, ALWAYS_FILE);
    all->digest =
        hash_word(hash_word(all->digest, (uint64_t)process->stack_bytes), process->discards_stdout);
    add_variables(all, arena, process->env);
    add_variables(all, arena, openmp_variables(sweep, variant, arena));
}

static bool mentions(const Templates *templates, const char *placeholder) {
    LIST_EACH (word, templates->words)
        if (strstr(word->template, placeholder))
            return true;
    return false;
}

/* Gives NULL if the config has no such variant. */
static const Templates *templates_of(PastConfigs *configs, const PastConfig *config,
                                     const char *name) {
    const Sweep *sweep = &config->sweep;
    Hash question = hash_string(hash_word(0, (uintptr_t)config), name);
    Templates *templates = hash_index_get(&configs->variants, question);
    const Variant *variant = config->is_read && !templates ? sweep_find_variant(sweep, name) : NULL;
    if (!variant)
        return templates;
    Arena *arena = &configs->arena;
    hash_index_set(&configs->variants, question, templates = arena_new(arena, Templates));
    add_settings(templates, arena, sweep, variant);
    Strings names = placeholder_names(arena, sweep);
    LIST_EACH (each, names) {
        Placeholder found;
        if (placeholder_find(sweep, *each, strlen(*each), &found) &&
            (found.part == PART_LINKED || set_has(axes_derived(sweep), found.axis)) &&
            mentions(templates, arena_printf(arena, "{%s}", *each)))
            list_push(arena, &templates->unstored, *each);
    }
    return templates;
}

/* The same case with the derived and linked values of that config, or NULL. */
static const Case *case_in(PastConfig *config, const Sweep *sweep, const Case *sweep_case) {
    NamedText texts[MAX_AXES];
    NamedTexts values = {.items = texts};
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (sweep_case->values[axis] && !set_has(axes_derived(sweep), axis) &&
            (int)axis != sweep_machine_axis(sweep))
            texts[values.count++] =
                (NamedText){sweep->axes.items[axis].name, sweep_case->values[axis]->text};
    return config->is_read ? space_unlisted_case(&config->space, sweep_case->variant->name, &values)
                           : NULL;
}

/* It is empty where it is not known, as for what was linked to a value that a config has dropped.
 */
static const char *value_in(const Scope *scope, const char *name) {
    Placeholder found;
    bool is_known = scope->sweep_case &&
                    placeholder_find(scope->sweep, name, strlen(name), &found) && found.axis >= 0 &&
                    scope->sweep_case->values[found.axis];
    const char *text = is_known ? placeholder_value(&found, scope->sweep_case).text : NULL;
    return text ? text : "";
}

/* The value in the newest config that knows it. The case's own config ends the search. */
static const char *last_value(PastConfigs *configs, const RunChain *runs, const Sweep *sweep,
                              const Case *sweep_case, const char *name) {
    const char *value = "";
    for (; runs && !*value; runs = runs->older) {
        PastConfig *config = config_of(configs, runs->run);
        value = value_in(
            &(Scope){.sweep = &config->sweep, .sweep_case = case_in(config, sweep, sweep_case)},
            name);
    }
    return value;
}

bool config_edited_since(PastConfigs *configs, const Run *then, const RunChain *runs,
                         const Sweep *sweep, const Case *sweep_case) {
    const char *variant = sweep_case->variant->name;
    PastConfig *own = config_of(configs, then), *newest = config_of(configs, runs->run);
    const Templates *before = templates_of(configs, own, variant), *after = NULL;
    if (!before)
        return false;
    for (const RunChain *each = runs; each && !after; each = each->older)
        after = templates_of(configs, config_of(configs, each->run), variant);
    if (after && before->digest != after->digest)
        return true;
    if (!before->unstored.count)
        return false;
    /* A report shows the sweep's values, so they must be the ones that were run. Side by side they
     * are the first source's, and each machine is held to its own. */
    bool is_joint = sweep_machine_axis(sweep) >= 0;
    if (is_joint ? own == newest : string_equal(then->config, sweep->standalone))
        return false;
    Scope old = {.sweep = &own->sweep, .sweep_case = case_in(own, sweep, sweep_case)};
    Scope shown = {.sweep = sweep, .sweep_case = is_joint ? NULL : sweep_case};
    LIST_EACH (name, before->unstored) {
        const char *was = value_in(&old, *name), *is = value_in(&shown, *name);
        if (*was &&
            !string_equal(was, *is ? is : last_value(configs, runs, sweep, sweep_case, *name)))
            return true;
    }
    return false;
}

static bool may_name_file(const char *text, WordUse use) {
    double number;
    return use == ALWAYS_FILE || strchr(text, '/') || path_is_script(text) ||
           (use == FILE_IF_NAME && *text != '-' && !number_parse(text, &number));
}

Hash config_file_words(PastConfigs *configs, const Run *run, const char *variant,
                       const NamedTexts *values) {
    PastConfig *config = config_of(configs, run);
    const Templates *templates = templates_of(configs, config, variant);
    const Case *stored = templates ? space_unlisted_case(&config->space, variant, values) : NULL;
    if (!stored)
        return 0;
    Arena arena SCOPED(arena_release) = {0};
    Scope scope = {&config->sweep, stored, "{config_dir}", "{build_dir}"};
    Hash digest = hash_string(templates->digest, variant);
    LIST_EACH (word, templates->words) {
        if (word->use == NO_FILE)
            continue;
        const char *text = template_string(&arena, word->template, &scope);
        if (may_name_file(text, word->use))
            digest = hash_string(digest, text);
    }
    return stored->variant->process.has_source
               ? hash_string(digest, case_revision(&config->sweep, stored)->text)
               : digest;
}

void past_configs_release(PastConfigs *configs) {
    LIST_EACH (config, configs->all) {
        space_release(&(*config)->space);
        sweep_release(&(*config)->sweep);
    }
    hash_index_release(&configs->by_text);
    hash_index_release(&configs->variants);
    arena_release(&configs->arena);
}
