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

/* How a variant's processes are started, before the placeholders are filled. */
typedef struct {
    Hash digest;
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

static void add_word(Text *text, const char *word) {
    text_printf(text, "%s\n", word ? word : "");
}

static void add_words(Text *text, const Strings *words) {
    text_printf(text, "%zu\n", words->count);
    LIST_EACH (word, *words)
        add_word(text, *word);
}

static void add_files(Text *text, const InputFiles *files) {
    text_printf(text, "%zu\n", files->count);
    LIST_EACH (file, *files) {
        add_word(text, file->name);
        add_word(text, file->text ? file->text : file->path);
        LIST_EACH (replacement, file->replacements)
            text_printf(text, "%s\n%s\n", replacement->find, replacement->with);
    }
}

/* The digests are summed, so that the order of the variables does not matter. */
static Hash add_variables(Text *text, const NamedTexts *variables) {
    Hash digest = 0;
    LIST_EACH (variable, *variables) {
        add_word(text, variable->value);
        digest += hash_string(hash_string(0, variable->name), variable->value);
    }
    return digest;
}

/* Takes what cases/recipe.c puts into a key. */
static Hash add_templates(Text *text, Arena *arena, const Sweep *sweep, const Variant *variant) {
    const VariantProcess *process = &variant->process;
    add_words(text, &process->command);
    add_words(text, &process->build);
    add_words(text, &process->sources);
    add_words(text, &process->prepare);
    add_words(text, &process->cleanup);
    add_files(text, &process->files);
    add_files(text, &process->build_files);
    add_word(text, process->cwd);
    add_word(text, process->stdin_path);
    Hash digest = hash_word(hash_string(0, text->bytes), (uint64_t)process->stack_bytes);
    NamedTexts openmp = openmp_variables(sweep, variant, arena);
    return hash_word(digest, process->discards_stdout) + add_variables(text, &process->env) +
           add_variables(text, &openmp);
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
    Text text SCOPED(text_release) = {0};
    templates->digest = add_templates(&text, arena, sweep, variant);
    Strings names = placeholder_names(arena, sweep);
    LIST_EACH (each, names) {
        Placeholder found;
        if (placeholder_find(sweep, *each, strlen(*each), &found) &&
            (found.part == PART_LINKED || set_has(axes_derived(sweep), found.axis)) &&
            strstr(text.bytes, arena_printf(arena, "{%s}", *each)))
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

static Hash add_file_word(Hash digest, const char *template, const Scope *scope) {
    Arena arena SCOPED(arena_release) = {0};
    return template ? hash_string(digest, template_string(&arena, template, scope)) : digest;
}

/* An argument names a file in the key only if it looks like a path or a script. Where a bare name
 * is looked for too, as in a build or a working folder, only numbers and flags cannot. */
static Hash add_command(Hash digest, const Strings *command, size_t program, bool has_bare_names,
                        const Scope *scope) {
    Arena arena SCOPED(arena_release) = {0};
    for (size_t i = 0; i < command->count; i++) {
        const char *word = template_string(&arena, command->items[i], scope);
        double number;
        if (i == 0 || i == program || strchr(word, '/') || path_is_script(word) ||
            (has_bare_names && *word != '-' && !number_parse(word, &number)))
            digest = hash_string(digest, word);
    }
    return digest;
}

Hash config_file_words(PastConfigs *configs, const Run *run, const char *variant,
                       const NamedTexts *values) {
    PastConfig *config = config_of(configs, run);
    const Templates *templates = templates_of(configs, config, variant);
    const Case *stored = templates ? space_unlisted_case(&config->space, variant, values) : NULL;
    if (!stored)
        return 0;
    const VariantProcess *process = &stored->variant->process;
    Scope scope = {&config->sweep, stored, "{config_dir}", "{build_dir}"};
    Hash digest = hash_string(templates->digest, variant);
    bool has_cwd = process->cwd != NULL;
    digest = add_command(digest, &process->command, process->program, has_cwd, &scope);
    digest = add_command(digest, &process->prepare, 0, has_cwd, &scope);
    digest = add_command(digest, &process->cleanup, 0, has_cwd, &scope);
    digest = add_command(digest, &process->build, 0, true, &scope);
    LIST_EACH (source, process->sources)
        digest = add_file_word(digest, *source, &scope);
    LIST_EACH (file, process->files)
        digest = add_file_word(digest, file->path, &scope);
    LIST_EACH (file, process->build_files)
        digest = add_file_word(digest, file->path, &scope);
    digest = add_file_word(digest, process->cwd, &scope);
    digest = add_file_word(digest, process->stdin_path, &scope);
    return process->has_source ? hash_string(digest, case_revision(&config->sweep, stored)->text)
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
