#include "config/time_config.h"

#include "base/files.h"
#include "base/git.h"
#include "config/copy_paths.h"
#include "config/names.h"
#include "config/parts.h"
#include "config/shell_line.h"
#include "config/typed_text.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    Arena *arena;
    const TimeRequest *request;
    NamedTexts set;
    Strings placeholders; /* the names that stand for something; other braces are the command's */
    cJSON *config, *shared;
    CopyPaths copies;
} Draft;

static const char *value_set_for(const Draft *draft, const char *keys) {
    const char *value = NULL;
    LIST_EACH (setting, draft->set)
        if (string_matches(setting->name, keys))
            value = setting->value;
    return value;
}

static size_t count_mentions(const Strings *lines, const char *name) {
    size_t count = 0;
    LIST_EACH (line, *lines) {
        const char *at = *line;
        while (*at && !typed_placeholder_length(*line, at, STRINGS(name)))
            at++;
        count += *at != '\0';
    }
    return count;
}

static cJSON *as_template(const Draft *draft, const char *text) {
    return cJSON_CreateString(typed_as_template(draft->arena, text, draft->placeholders));
}

static cJSON *as_command(const Draft *draft, Strings words) {
    cJSON *command = cJSON_CreateArray();
    LIST_EACH (word, words)
        cJSON_AddItemToArray(command, as_template(draft, *word));
    return command;
}

static cJSON *as_untimed_command(const Draft *draft, const char *line) {
    return as_command(draft, shell_line_command(draft->arena, line));
}

static cJSON *object_in(cJSON *parent, const char *key) {
    cJSON *object = json_member(parent, key);
    return object ? object : cJSON_AddObjectToObject(parent, key);
}

/* Any key that a line names as a placeholder becomes an axis. It is a tuning axis if some command
 * lacks it, since only cases on one problem are compared. */
static bool add_own_axis(Draft *draft, const char *name, const Strings *lines) {
    const Strings *commands = &draft->request->commands;
    if (string_equal(name, "threads") || !name_is_identifier(name) || !count_mentions(lines, name))
        return false;
    size_t users = count_mentions(commands, name);
    /* The override puts its values in the place of this one, and keeps them text as this is. */
    json_put(object_in(draft->config, users && users < commands->count ? "tuning" : "axes"), name,
             cJSON_CreateString(""));
    return true;
}

static void add_placeholders_of(Draft *draft, NamedText setting) {
    static const NamedText standard[] = {
        {"threads", "threads"},     {"resolutions", "resolution"}, {"resolutions", "width"},
        {"resolutions", "height"},  {"regions", "region"},         {"sizes", "size"},
        {"schedules", "schedule"},  {"block_sizes", "block_size"}, {"block_sizes", "block_x"},
        {"block_sizes", "block_y"}, {"grid_sizes", "grid_size"},   {"grid_sizes", "grid_x"},
        {"grid_sizes", "grid_y"},   {"revisions", "source_dir"}};
    for (size_t i = 0; i < COUNT_OF(standard); i++)
        if (string_equal(standard[i].name, setting.name))
            list_push(draft->arena, &draft->placeholders, standard[i].value);
    const cJSON *object = string_matches(setting.name, "axes|tuning|derive|declared_axes")
                              ? json_parse_into(draft->arena, setting.value, strlen(setting.value))
                              : NULL;
    for (const cJSON *member = cJSON_IsObject(object) ? object->child : NULL; member;
         member = member->next)
        list_push(draft->arena, &draft->placeholders, member->string);
}

static cJSON *as_list(Arena *arena, const char *text) {
    cJSON *list = cJSON_CreateArray();
    for (char *rest = arena_string(arena, text); rest && *rest;) {
        rest += strspn(rest, " ");
        cJSON_AddItemToArray(list, cJSON_CreateString(strsep(&rest, ",")));
    }
    return list;
}

static bool add_variant_key(Draft *draft, NamedText setting, Error *error) {
    const char *key = setting.name, *text = setting.value;
    cJSON *value = *text == '[' || *text == '{' ? cJSON_Parse(text) : NULL;
    if (!cJSON_IsObject(value) && string_matches(key, "env|metrics|files|shared")) {
        cJSON_Delete(value);
        return error_usage(error, "--set %s: expected JSON, such as %s={\"NAME\": ...}", key, key);
    }
    if (value && string_equal(key, "shared")) {
        for (const cJSON *member = value->child; member; member = member->next)
            json_put(draft->shared, member->string, cJSON_Duplicate(member, true));
        cJSON_Delete(value);
        return true;
    }
    Strings words;
    if (!value && string_equal(key, "launcher") && shell_line_split(draft->arena, text, &words))
        value = as_command(draft, words);
    if (!value)
        value = string_matches(key, "prepare|cleanup")      ? as_untimed_command(draft, text)
                : string_matches(key, "exit_codes|sources") ? as_list(draft->arena, text)
                                                            : cJSON_CreateString(text);
    json_put(draft->shared, key, value);
    return true;
}

static bool take_settings(Draft *draft, Strings *overrides, Error *error) {
    Arena *arena = draft->arena;
    Strings lines = {0};
    LIST_EACH (command, draft->request->commands)
        list_push(arena, &lines, *command);
    if (draft->request->build)
        list_push(arena, &lines, draft->request->build);
    LIST_EACH (assignment, draft->request->set) {
        char *value = arena_string(arena, *assignment), *key = strsep(&value, "=");
        list_push(arena, &draft->set, (NamedText){key, value ? value : ""});
        list_push(arena, &lines, *assignment);
    }
    LIST_EACH (setting, draft->set) {
        add_placeholders_of(draft, *setting);
        if (add_own_axis(draft, setting->name, &lines))
            list_push(arena, &draft->placeholders, setting->name);
    }
    for (size_t i = 0; i < draft->set.count; i++) {
        const char *key = draft->set.items[i].name;
        bool is_for_variants =
            string_equal(key, "shared") || (variant_has_key(key) && !config_has_key(key));
        if (!is_for_variants || strings_contain(&draft->placeholders, key))
            list_push(arena, overrides, draft->request->set.items[i]);
        else if (!add_variant_key(draft, draft->set.items[i], error))
            return false;
    }
    return true;
}

/* Values are pasted into a line, so "-O2 -g" is two words and an empty value is none. */
static bool values_need_shell(const Draft *draft) {
    LIST_EACH (setting, draft->set) {
        if (!count_mentions(&draft->request->commands, setting->name) || *setting->value == '[' ||
            *setting->value == '{')
            continue;
        for (char *rest = arena_string(draft->arena, setting->value); rest;)
            if (shell_alters(strsep(&rest, ",")))
                return true;
    }
    return false;
}

/* If one command needs a shell, all get it, so that each pays for the same start. */
static const char *choose_shell(const Draft *draft) {
    bool is_needed = values_need_shell(draft);
    LIST_EACH (line, draft->request->commands) {
        Strings words;
        is_needed = is_needed || !shell_line_split(draft->arena, *line, &words);
    }
    return is_needed ? shell_for_lines(draft->arena) : NULL;
}

static Strings words_to_run(const Draft *draft, const char *line, const char *shell) {
    if (shell)
        return shell_line_command(draft->arena, line_for_copy(&draft->copies, line, false));
    Strings words;
    shell_line_split(draft->arena, line, &words);
    const char *on_path =
        strchr(words.items[0], '/') ? NULL : path_search(draft->arena, words.items[0], NULL);
    if (path_in_copy(&draft->copies, on_path))
        words.items[0] = on_path;
    LIST_EACH (word, words)
        *word = word_for_copy(&draft->copies, *word, word == words.items, false);
    return words;
}

static void add_variants(Draft *draft, const char *shell) {
    cJSON *variants = cJSON_AddArrayToObject(draft->config, "variants");
    Strings names = {0};
    LIST_EACH (line, draft->request->commands) {
        const char *typed = arena_one_line(draft->arena, *line, strlen(*line)), *name = typed;
        for (int number = 2; strings_contain(&names, name); number++)
            name = arena_printf(draft->arena, "%s (%d)", typed, number);
        list_push(draft->arena, &names, name);
        cJSON *variant = cJSON_CreateObject();
        json_add_string(variant, "name", name);
        json_put(variant, "command", as_command(draft, words_to_run(draft, *line, shell)));
        cJSON_AddItemToArray(variants, variant);
    }
}

static void add_default(cJSON *object, const char *key, cJSON *value) {
    if (json_member(object, key))
        cJSON_Delete(value);
    else
        json_put(object, key, value);
}

/* At a shell the commands would have the exported settings of OpenMP, which samples do not inherit.
 */
static void add_environment(Draft *draft) {
    if (value_set_for(draft, "threads") && !count_mentions(&draft->request->commands, "threads"))
        add_default(object_in(draft->shared, "env"), "OMP_NUM_THREADS",
                    cJSON_CreateString("{threads}"));
    for (char **variable = environ; *variable; variable++) {
        char *value = arena_string(draft->arena, *variable), *name = strsep(&value, "=");
        if (value && string_matches(name, "OMP_*|GOMP_*|KMP_*") &&
            !string_equal(name, "OMP_NUM_THREADS"))
            add_default(object_in(draft->shared, "env"), name, as_template(draft, value));
    }
}

/* Each folder of the repository on the search path gets the copy's before it. */
static void add_search_path(Draft *draft, const char *variable) {
    Text path SCOPED(text_release) = {0};
    bool differs = false;
    for (char *rest = arena_string(draft->arena, getenv(variable)); rest;) {
        const char *folder = strsep(&rest, ":"), *copy = path_in_copy(&draft->copies, folder);
        if (copy)
            text_add_item(&path, ":", copy);
        text_add_item(&path, ":", folder);
        differs = differs || copy;
    }
    if (differs)
        add_default(object_in(draft->shared, "env"), variable,
                    as_template(draft, text_string(&path)));
}

/* In a revision's copy, the commands and the build run where the working folder would be. */
static bool add_folder(Draft *draft, Error *error) {
    const char *build = draft->request->build;
    if (!value_set_for(draft, "revisions")) {
        add_default(draft->shared, "cwd", cJSON_CreateString("."));
        return !build || error_usage(error, "--build runs in a copy of each revision, so it needs "
                                            "--revisions; \".\" is the working tree");
    }
    Repository repository = {.prefix = ""};
    if (!value_set_for(draft, "repository") &&
        !repository_find(draft->arena, ".", &repository, error))
        return error_usage(error, "--revisions: %s", error->message);
    draft->copies = (CopyPaths){draft->arena, .top = repository.top};
    cJSON *sources = json_member(draft->shared, "sources");
    EACH_OF_ONE_OR_MANY (source, sources)
        if (cJSON_IsString(source))
            list_push(draft->arena, &draft->copies.sources, source->valuestring);
    Strings variables = STRINGS("PATH", "LD_LIBRARY_PATH", "PYTHONPATH");
    LIST_EACH (variable, variables)
        add_search_path(draft, *variable);
    add_default(
        draft->shared, "cwd",
        as_template(draft, arena_printf(draft->arena, "{source_dir}/%s", repository.prefix)));
    build = build ? line_for_copy(&draft->copies, build, true) : NULL;
    /* A build that names the copy starts outside it. */
    bool starts_outside = build && strstr(build, "{source_dir}");
    if (starts_outside || (build && *repository.prefix)) {
        Text line = {0};
        Text folder SCOPED(text_release) = {0};
        text_add(&folder, starts_outside ? "'{source_dir}'/" : "./");
        text_add_shell_word(&folder, repository.prefix);
        /* No commit has an untracked folder, such as the build/ that `cmake ..` is typed in. */
        if (*repository.prefix &&
            !git_answer(draft->arena, repository.top,
                        STRINGS("ls-files", "--error-unmatch", "--", repository.prefix)))
            text_printf(&line, "mkdir -p %s && ", text_string(&folder));
        text_printf(&line, "cd %s || exit; %s", text_string(&folder), build);
        build = text_finish(&line, draft->arena);
    }
    if (build)
        json_put(draft->shared, "build", as_untimed_command(draft, build));
    return true;
}

static void add_sampling(Draft *draft) {
    const TimeRequest *request = draft->request;
    json_add_flag(draft->config, "paired", true);
    if (!value_set_for(draft, "repeats"))
        json_add_string(draft->config, "precision", "2%");
    json_add_number(draft->config, "max_repeats", 1000);
    if (request->kernel)
        json_add_string(object_in(object_in(draft->shared, "metrics"), "kernel"), "regex",
                        request->kernel);
    if (request->input)
        add_default(
            draft->shared, "stdin",
            cJSON_CreateString(typed_as_template(draft->arena, request->input, (Strings){0})));
    add_default(draft->shared, "stdout", cJSON_CreateString("discard"));
}

static void add_unfilled(const Draft *draft, const char *line, Strings *unfilled) {
    Strings names = typed_names(draft->arena, line);
    LIST_EACH (name, names)
        if (!strings_contain(&draft->placeholders, *name))
            strings_add_once(draft->arena, unfilled, *name);
}

bool time_config_write(Arena *arena, const TimeRequest *request, TimeConfig *config, Error *error) {
    Draft draft = {arena, request, .config = cJSON_CreateObject(), .copies.arena = arena};
    *config = (TimeConfig){0};
    draft.shared = cJSON_AddObjectToObject(draft.config, "shared");
    list_push(arena, &draft.placeholders, "config_dir");
    bool ok = take_settings(&draft, &config->overrides, error) && add_folder(&draft, error);
    if (ok) {
        config->shell = choose_shell(&draft);
        config->states_effort = value_set_for(&draft, "precision|repeats|max_repeats") != NULL;
        add_variants(&draft, config->shell);
        LIST_EACH (line, request->commands)
            add_unfilled(&draft, *line, &config->unfilled);
        add_unfilled(&draft, request->build ? request->build : "", &config->unfilled);
        /* A shell's reports are recognized only in English. */
        if (config->shell)
            add_default(object_in(draft.shared, "env"), "LANGUAGE", cJSON_CreateString("en"));
        config->revisions = value_set_for(&draft, "revisions");
        add_environment(&draft);
        add_sampling(&draft);
        Text text = {0};
        json_print(&text, draft.config, false);
        config->text = text_finish(&text, arena);
    }
    cJSON_Delete(draft.config);
    return ok;
}

const char *time_config_to_save(Arena *arena, const TimeConfig *config, const char *standalone) {
    const char *typed = config->revisions;
    cJSON *names = !typed                 ? NULL
                   : strchr("[{", *typed) ? cJSON_Parse(typed)
                                          : as_list(arena, typed);
    if (!names)
        return standalone;
    cJSON *saved = cJSON_Parse(standalone);
    Text text = {0};
    json_put(saved, "revisions", names);
    json_make_numbers_exact(saved);
    json_print(&text, saved, false);
    cJSON_Delete(saved);
    return text_finish(&text, arena);
}
