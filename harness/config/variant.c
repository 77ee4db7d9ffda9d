/* Reads one variant of a config. */
#include "config/parts.h"

#include "config/expression.h"
#include "config/template.h"
#include "model/observed.h"
#include "tracer_file.h"

#include <ctype.h>
#include <string.h>

/* A variant, with the parts of its command that are joined after reading. */
typedef struct {
    Variant variant;
    Strings launcher, output_args, gpu_ranges;
} VariantParts;

static bool read_words(Reader *reader, cJSON *item, void *field) {
    if (!cJSON_IsArray(item) || !item->child)
        return reader_expected(reader, item,
                               "a list of words such as [\"./prog\", \"{n}\"] (there is no shell)");
    for (cJSON *member = item->child; member; member = member->next) {
        const char *word;
        if (!(member == item->child ? read_text : read_any_text)(reader, member, &word))
            return false;
        list_push(&reader->sweep->arena, (Strings *)field, word);
    }
    return true;
}

/* A shell's operator gets only a warning, since `expr` and the like take one as an argument. */
static bool read_command(Reader *reader, cJSON *item, void *field) {
    if (!read_words(reader, item, field))
        return false;
    Strings operators = STRINGS("<", ">", ">>", "2>", "2>&1", "&>", "|", "||", "&&", "&");
    for (const cJSON *word = item->child; word; word = word->next)
        if (cJSON_IsString(word) && strings_contain(&operators, word->valuestring))
            reader_warn(reader, word,
                        arena_printf(&reader->arena,
                                     "there is no shell, so %s is passed as an argument; use "
                                     "%s[\"sh\", \"-c\", \"...\"]",
                                     word->valuestring,
                                     *word->valuestring == '<' ? "\"stdin\", or " : ""));
    return true;
}

static bool read_exit_codes(Reader *reader, cJSON *item, void *field) {
    if (cJSON_IsArray(item) && !item->child)
        return reader_expected(reader, item, "at least one exit status");
    EACH_OF_ONE_OR_MANY (member, item) {
        int code;
        if (!read_whole(reader, member, 0, 255, &code))
            return false;
        list_push(&reader->sweep->arena, (ExitCodes *)field, code);
    }
    return true;
}

/* The loader fills in $ORIGIN, $LIB and $PLATFORM itself. */
static bool has_unexpanded_path(Arena *arena, const char *name, const char *value) {
    char *rest = arena_string(arena, value);
    for (const char *part; (part = strsep(&rest, ":"));) {
        if (string_matches(part, "$ORIGIN|$LIB|$PLATFORM|$ORIGIN/*|$LIB/*|$PLATFORM/*"))
            continue;
        if (string_matches(part, "~/*|$HOME|$PWD") ||
            (*part == '$' && isupper((unsigned char)part[1]) && strchr(part, '/')) ||
            (*part == '$' && string_equal(part + 1, name)))
            return true;
    }
    return false;
}

/* A search passes over a folder that does not exist, and finds the system's library instead. */
static void warn_of_unexpanded_paths(Reader *reader, const cJSON *env) {
    for (const cJSON *member = env->child; member; member = member->next)
        if (cJSON_IsString(member) &&
            has_unexpanded_path(&reader->arena, member->string, member->valuestring))
            reader_warn(reader, member,
                        "there is no shell, so $NAME and ~ stay as they are; write the full path, "
                        "or begin it with {config_dir}");
}

static bool read_env(Reader *reader, cJSON *item, void *field) {
    if (!read_named_texts(reader, item, "an object such as {\"OMP_NUM_THREADS\": \"{threads}\"}",
                          field))
        return false;
    for (cJSON *member = item->child; member; member = member->next)
        if (!*member->string || strchr(member->string, '='))
            return reader_fail_at_key(reader, member,
                                      "expected the name of an environment variable");
    warn_of_unexpanded_paths(reader, item);
    return true;
}

static bool read_stack(Reader *reader, cJSON *item, void *field) {
    double bytes = -1;
    if (!string_equal(cJSON_GetStringValue(item), "unlimited") &&
        (!scalar_size(item, &bytes) || bytes < 65536 || bytes > 1e18))
        return reader_expected(reader, item,
                               "\"unlimited\", or a size from \"64K\" up, such as \"512M\"");
    *(int64_t *)field = (int64_t)bytes;
    return true;
}

bool read_placement(Reader *reader, cJSON *item, void *field) {
    static const char *const choices[] = {"spread", "close", "none", NULL};
    return read_choice(reader, item, choices, field);
}

static bool read_leftovers(Reader *reader, cJSON *item, void *field) {
    static const char *const choices[] = {"fail", "kill", NULL};
    return read_choice(reader, item, choices, field);
}

static bool read_ranks(Reader *reader, cJSON *item, void *field) {
    int count;
    if (cJSON_IsString(item) && strchr(item->valuestring, '{'))
        return read_text(reader, item, field);
    if (!read_count(reader, item, &count))
        return false;
    *(const char **)field = arena_printf(&reader->sweep->arena, "%d", count);
    return true;
}

static bool read_device(Reader *reader, cJSON *item, void *field) {
    return read_either(reader, item, "cpu", "gpu", field);
}

static bool read_gpu_start(Reader *reader, cJSON *item, void *field) {
    return read_either(reader, item, "cold", "warm", field);
}

static bool read_stdout(Reader *reader, cJSON *item, void *field) {
    return read_either(reader, item, "keep", "discard", field);
}

static bool read_verify(Reader *reader, cJSON *item, void *field) {
    return read_either(reader, item, "checksum", "value", field);
}

static bool read_limit(Reader *reader, cJSON *item, void *field) {
    bool bytes;
    bool ok = read_either(reader, item, "flops", "bytes", &bytes);
    *(LimitKind *)field = bytes ? LIMIT_BYTES : LIMIT_FLOPS;
    return ok;
}

static bool read_defaults(Reader *reader, cJSON *item, void *field) {
    if (!axes_read_by_key(reader, item, (Strings){0}, field))
        return false;
    LIST_EACH (axis, reader->sweep->axes)
        if (axis->derived_from && json_member(item, axis->name))
            return reader_fail_at_key(reader, json_member(item, axis->name),
                                      "this is derived, so give the axes behind it");
    return true;
}

static bool read_fixed(Reader *reader, cJSON *item, void *field) {
    const GivenValues *fixed = field;
    if (!read_defaults(reader, item, field))
        return false;
    for (size_t i = 0; i < reader->sweep->axes.count; i++)
        if (fixed[i].count > 1)
            return reader_fail(reader, item,
                               "expected one value for %s, the one that the program has built in",
                               reader->sweep->axes.items[i].name);
    return true;
}

/* Adds the observer that the item names, which must be among the `offered`, to a set. */
static bool read_observer(Reader *reader, const cJSON *item, unsigned offered, unsigned *set) {
    const char *names[OBSERVER_KINDS + 1] = {0};
    ObserverKind kinds[OBSERVER_KINDS] = {0};
    int count = 0, chosen = 0;
    for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++) {
        if (set_has(offered, kind)) {
            names[count] = observer_table[kind].name;
            kinds[count++] = kind;
        }
    }
    if (!read_choice(reader, item, names, &chosen))
        return false;
    *set |= 1u << kinds[chosen];
    return true;
}

bool read_observers(Reader *reader, cJSON *item, void *field) {
    *(unsigned *)field = 0;
    EACH_OF_ONE_OR_MANY (name, item)
        if (!read_observer(reader, name, ~0u, field))
            return false;
    return true;
}

static bool read_kernel_from(Reader *reader, cJSON *item, void *field) {
    unsigned timers = 0;
    OBSERVED_EACH (id)
        if (builtin_metrics[id].stands_for == METRIC_KERNEL)
            timers |= 1u << builtin_metrics[id].observer;
    *(unsigned *)field = 0;
    return read_observer(reader, item, timers, field);
}

#define AT(member) offsetof(VariantParts, variant.member)
static const Setting variant_table[] = {
    {"name", read_text, AT(name)},
    {"use", NULL, 0},
    {"description", read_any_text, AT(description)},
    {"launcher", read_words, offsetof(VariantParts, launcher)},
    {"command", read_command, AT(process.command)},
    {"output_args", read_words, offsetof(VariantParts, output_args)},
    {"env", read_env, AT(process.env)},
    {"prepare", read_command, AT(process.prepare)},
    {"cleanup", read_command, AT(process.cleanup)},
    {"cwd", read_text, AT(process.cwd)},
    {"exit_codes", read_exit_codes, AT(output.exit_codes)},
    {"build", read_command, AT(process.build)},
    {"build_files", read_input_files, AT(process.build_files)},
    {"sources", read_texts, AT(process.sources)},
    {"ignore", read_texts, AT(process.ignore)},
    {"files", read_input_files, AT(process.files)},
    {"stdin", read_text, AT(process.stdin_path)},
    {"stdout", read_stdout, AT(process.discards_stdout)},
    {"stack", read_stack, AT(process.stack_bytes)},
    {"leftovers", read_leftovers, AT(process.leftovers)},
    {"metrics", read_metrics, 0},
    {"expect", read_regexes, AT(output.expect)},
    {"reject", read_regexes, AT(output.reject)},
    {"verify", read_verify, AT(output.verify_by_value)},
    {"tolerance", read_fraction, AT(output.tolerance)},
    {"absolute_tolerance", read_distance, AT(output.absolute_tolerance)},
    {"repeats", read_count, AT(repeats)},
    {"warmups", read_count_or_0, AT(warmups)},
    {"timeout", read_duration, AT(process.timeout_s)},
    {"placement", read_placement, AT(process.placement)},
    {"ranks", read_ranks, AT(process.ranks)},
    {"observe", read_observers, AT(observers)},
    {"kernel_from", read_kernel_from, AT(kernel_from)},
    {"gpu_range", read_texts, offsetof(VariantParts, gpu_ranges)},
    {"device", read_device, AT(gpu)},
    {"gpu_start", read_gpu_start, AT(starts_warm)},
    {"skips_work", read_flag, AT(skips_work)},
    {"less_precise", read_flag, AT(less_precise)},
    {"limit", read_limit, AT(limit)},
    {"preview", read_text, AT(process.preview)},
    {"defaults", read_defaults, AT(space.defaults)},
    {"fixed", read_fixed, AT(space.fixed)},
    {"where", NULL, 0},
    {"version", read_words, AT(process.version)},
    {"check", read_words, AT(process.check)},
    {"if_missing", read_text, AT(process.if_missing)},
    {0},
};

bool variant_has_key(const char *key) {
    return settings_have_key(variant_table, key);
}

bool variant_check_keys(Reader *reader, const cJSON *object) {
    return settings_check_keys(reader, object, variant_table);
}

static bool note_template(Reader *reader, const cJSON *item, const char *template, Variant *variant,
                          Mentions *mentions) {
    Sweep *sweep = reader->sweep;
    if (!template_check(sweep, template, mentions, reader->error))
        return reader_fail(reader, item, "%s", reader->error->message);
    if (mentions->build_dir && !variant->process.build.count)
        return reader_fail(reader, item, "{build_dir} needs a \"build\" command");
    uint32_t axes = axes_with_derived(sweep, mentions->axes);
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const Axis *axis = &sweep->axes.items[i];
        if (set_has(axes, i) && !axis->derived_from && !variant_given(sweep, variant, i)->count)
            return reader_fail(reader, item, "{%s} has no values: add \"%s\" to the config",
                               axis->name, axis->key);
    }
    return true;
}

/* With n = 10, "${n}" becomes "$10", which a shell fills in without complaint. */
static void warn_of_dollar(Reader *reader, const cJSON *item) {
    const char *dollar = item->valuestring;
    while ((dollar = strstr(dollar, "${")) && dollar[2] == '{')
        dollar++;
    if (dollar)
        reader_warn(reader, item,
                    "the $ before a placeholder stays; write {NAME} for an axis, or ${{NAME}} for "
                    "a shell's variable");
}

/* Checks every string under `item` as a template. */
static bool note_mentions(Reader *reader, const cJSON *item, Variant *variant, Mentions *mentions) {
    for (const cJSON *child = item ? item->child : NULL; child; child = child->next)
        if (!note_mentions(reader, child, variant, mentions))
            return false;
    if (!item || !cJSON_IsString(item))
        return true;
    warn_of_dollar(reader, item);
    return note_template(reader, item, item->valuestring, variant, mentions);
}

/* A regular expression has braces of its own, so only its placeholders are checked. */
static bool note_regex_mentions(Reader *reader, cJSON *regexes, Variant *variant,
                                Mentions *mentions) {
    EACH_OF_ONE_OR_MANY (item, regexes)
        if (cJSON_IsString(item) &&
            !note_template(reader, item,
                           regex_placeholders(&reader->sweep->arena, item->valuestring), variant,
                           mentions))
            return false;
    return true;
}

/* Also sets the axes that the variant uses. */
static bool check_placeholders(Reader *reader, const cJSON *object, Variant *variant) {
    static const char *const of_sample[] = {"launcher", "command", "env",  "files",
                                            "prepare",  "cwd",     "stdin"};
    static const char *const with_axes[] = {"output_args", "build",   "build_files",
                                            "sources",     "cleanup", "ranks"};
    static const char *const without_axes[] = {"version", "check"};
    Mentions mentions = {0};
    for (size_t i = 0; i < COUNT_OF(of_sample); i++)
        if (!note_mentions(reader, json_member(object, of_sample[i]), variant, &mentions))
            return false;
    bool build_is_unused =
        variant->process.build.count && !mentions.build_dir && !mentions.source_dir;
    for (size_t i = 0; i < COUNT_OF(with_axes); i++)
        if (!note_mentions(reader, json_member(object, with_axes[i]), variant, &mentions))
            return false;
    variant->beyond_x = axes_with_sources_beyond_x(reader->sweep, mentions.beyond_x);
    const cJSON *metrics = json_member(object, "metrics");
    for (const cJSON *metric = metrics ? metrics->child : NULL; metric; metric = metric->next)
        if (!note_mentions(reader, json_member(metric, "scale"), variant, &mentions) ||
            !note_regex_mentions(reader, json_member(metric, "regex"), variant, &mentions))
            return false;
    LIST_EACH (formula, variant->output.formulas)
        if (!note_template(reader, metrics, formula_placeholders(formula->expression), variant,
                           &mentions))
            return false;
    if (!note_regex_mentions(reader, json_member(object, "expect"), variant, &mentions) ||
        !note_regex_mentions(reader, json_member(object, "reject"), variant, &mentions))
        return false;
    for (size_t i = 0; i < reader->sweep->axes.count; i++)
        mentions.axes |= (uint32_t)variant->space.fixed[i].count << i;
    variant->mentioned = mentions.axes;
    variant->axes = axes_with_derived(reader->sweep, mentions.axes);
    variant->process.has_source = mentions.source_dir;
    variant->process.builds_in_source = mentions.source_dir && !mentions.build_dir;
    LIST_EACH (word, variant->process.build)
        variant->process.builds_in_source &= !template_names_build(*word);
    variant->process.builds_in_source &= !variant->process.build_files.count;
    for (size_t i = 0; i < COUNT_OF(without_axes); i++) {
        const cJSON *item = json_member(object, without_axes[i]);
        mentions = (Mentions){0};
        if (!note_mentions(reader, item, variant, &mentions))
            return false;
        if (mentions.axes || mentions.build_dir)
            return reader_fail(reader, item, "only {config_dir} can be used here");
    }
    /* Builds are cached, so one that writes elsewhere would leave all cases the last program. */
    return !build_is_unused ||
           reader_fail_at_key(reader, json_member(object, "build"),
                              "the command does not use what this builds; leave the program in "
                              "{build_dir}, and run it as \"{build_dir}/PROGRAM\"");
}

static void join_command(Arena *arena, VariantParts *parts, bool write_output) {
    Strings command = parts->launcher;
    parts->variant.process.program = command.count;
    LIST_EACH (word, parts->variant.process.command)
        list_push(arena, &command, *word);
    if (write_output)
        LIST_EACH (word, parts->output_args)
            list_push(arena, &command, *word);
    parts->variant.process.command = command;
}

enum { DEFAULT_REPEATS = 10 };

/* A formula for a key of the result line stays with what the program printed: `flops` may be its
 * rate times its own time. */
static void mark_observed_formulas(Variant *variant) {
    LIST_EACH (formula, variant->output.formulas) {
        MetricIds named = formula_metrics(formula->expression);
        LIST_EACH (id, named)
            formula->is_observed |=
                formula->metric >= BUILTIN_METRICS && rests_on_kernel_from(variant, *id);
    }
}

bool variant_read(Reader *reader, cJSON *object, const VariantDefaults *defaults,
                  const char *kernels_dir) {
    Sweep *sweep = reader->sweep;
    VariantParts *parts = arena_new(&sweep->arena, VariantParts);
    Variant *variant = &parts->variant;
    *variant = defaults->common;
    if (!settings_read(reader, object, variant_table, parts))
        return false;
    if (!variant->name || !variant->process.command.count)
        return reader_fail(reader, object, "a variant needs a \"name\" and a \"command\"");
    if (sweep_find_variant(sweep, variant->name))
        return reader_fail(reader, object, "two variants are named \"%s\"", variant->name);
    if (variant->process.build_files.count && !variant->process.build.count)
        return reader_fail_at_key(reader, json_member(object, "build_files"),
                                  "this needs a \"build\" command");
    /* The names go into the environment, and so into the key: other ranges give other figures. */
    if (parts->gpu_ranges.count) {
        const char *names = strings_joined(&sweep->arena, &parts->gpu_ranges, "\n");
        variant->observers |= 1u << OBSERVER_GPU;
        list_push(&sweep->arena, &variant->process.env, (NamedText){GPU_RANGE_VARIABLE, names});
    }
    /* "shared" may offer a warm start to a variant that says it has no use for the card. */
    variant->gpu |= json_member(object, "gpu_start") && !json_member(object, "device");
    variant->starts_warm &= variant->gpu;
    /* As with the ranges, warm and cold samples must never be pooled. */
    if (variant->starts_warm)
        list_push(&sweep->arena, &variant->process.env,
                  (NamedText){"SWEEPBENCH_GPU_START", "warm"});
    if (!check_placeholders(reader, object, variant))
        return false;
    const VariantOutput *output = &variant->output;
    variant->process.discards_stdout &=
        !output->metric_rules.count && !output->expect.count && !output->reject.count;
    variant->least_repeats = variant->repeats;
    variant->repeats = variant->repeats ? variant->repeats : DEFAULT_REPEATS;
    join_command(&sweep->arena, parts, defaults->write_output);
    variant->process.home = kernels_dir          ? kernels_dir
                            : reader->config_dir ? reader->config_dir
                                                 : ".";
    variant->observers = variant->limit ? 0 : variant->observers | variant->kernel_from;
    mark_observed_formulas(variant);
    variant->position = sweep->variants.count;
    list_push(&sweep->arena, &sweep->variants, variant);
    return true;
}
