#include "config/config.h"

#include "base/files.h"
#include "config/parts.h"
#include "model/observed.h"

#include <ctype.h>
#include <elf.h>
#include <limits.h>
#include <math.h>
#include <string.h>

enum { MAX_NAME_BYTES = 200, MAX_KEPT_OUTPUT = 8 << 20, MAX_EXCEPTIONS = 100 };

/* The top-level settings that need nothing else to be known. */
typedef struct {
    VariantDefaults variant;
    const char *name, *description;
    SweepSampling sampling;
    SlurmSettings slurm;
} TopLevel;

static bool is_folder_name(const char *name) {
    for (const char *at = name; *at; at++)
        if (iscntrl((unsigned char)*at) || *at == '/')
            return false;
    return *name && *name != '.' && strlen(name) <= MAX_NAME_BYTES;
}

static bool read_name(Reader *reader, cJSON *item, void *field) {
    return read_text(reader, item, field) &&
           (is_folder_name(*(const char **)field) ||
            reader_expected(
                reader, item,
                "a name for one folder under results/: no /, no leading dot, at most 200 bytes"));
}

static bool read_seed(Reader *reader, cJSON *item, void *field) {
    return read_whole(reader, item, 0, INT_MAX, field);
}

static bool read_precision(Reader *reader, cJSON *item, void *field) {
    return read_fraction(reader, item, field) &&
           (*(double *)field > 0 || reader_expected(reader, item, "a percentage above 0"));
}

static bool read_keep_output(Reader *reader, cJSON *item, void *field) {
    double bytes;
    if (!scalar_size(item, &bytes) || bytes < 1024 || bytes > MAX_KEPT_OUTPUT)
        return reader_expected(reader, item, "a size from \"1K\" to the limit of \"8M\"");
    *(size_t *)field = (size_t)bytes;
    return true;
}

static bool read_slurm(Reader *reader, cJSON *item, void *field) {
    static const Setting table[] = {
        {"partition", read_text, offsetof(SlurmSettings, partition)},
        {"account", read_text, offsetof(SlurmSettings, account)},
        {"time", read_text, offsetof(SlurmSettings, time)},
        {"cpus", read_count, offsetof(SlurmSettings, cpus)},
        {"node_cores", read_count, offsetof(SlurmSettings, node_cores)},
        {"gpus", read_count_or_0, offsetof(SlurmSettings, gpus)},
        {"gpu_type", read_text, offsetof(SlurmSettings, gpu_type)},
        {"exclusive", read_flag, offsetof(SlurmSettings, exclusive)},
        {"setup", read_texts, offsetof(SlurmSettings, setup)},
        {"max_parallel", read_count, offsetof(SlurmSettings, max_parallel)},
        {"array_limit", read_count, offsetof(SlurmSettings, array_limit)},
        {"options", read_texts, offsetof(SlurmSettings, options)},
        {0},
    };
    if (!settings_read(reader, item, table, field))
        return false;
    cJSON *options = json_member(item, "options");
    EACH_OF_ONE_OR_MANY (option, options) /* sbatch would run any other word as the script */
        if (!cJSON_IsString(option) || !string_starts_with(option->valuestring, "--") ||
            !option->valuestring[2])
            return reader_expected(reader, option, "a long sbatch option such as \"--mem=8G\"");
    return true;
}

#define COMMON(member) offsetof(TopLevel, variant.common.member)
static const Setting top_table[] = {
    {"$schema", NULL, 0},
    {"name", read_name, offsetof(TopLevel, name)},
    {"description", read_any_text, offsetof(TopLevel, description)},
    {"workload", NULL, 0},
    {"variants", NULL, 0},
    {"baseline", NULL, 0},
    {"baseline_match", NULL, 0},
    {"measure", NULL, 0},
    {"suite", NULL, 0},
    {"revisions", NULL, 0},
    {"repository", NULL, 0},
    {"declared_axes", NULL, 0},
    {"axes", NULL, 0},
    {"tuning", NULL, 0},
    {"derive", NULL, 0},
    {"where", NULL, 0},
    {"shared", NULL, 0},
    {"exceptions", NULL, 0},
    {"limits", NULL, 0},
    {"scaling", NULL, 0},
    {"scaling_axis", NULL, 0},
    {"grow", NULL, 0},
    {"repeats", read_count, COMMON(repeats)},
    {"warmups", read_count_or_0, COMMON(warmups)},
    {"timeout", read_duration, COMMON(process.timeout_s)},
    {"tolerance", read_fraction, COMMON(output.tolerance)},
    {"absolute_tolerance", read_distance, COMMON(output.absolute_tolerance)},
    {"placement", read_placement, COMMON(process.placement)},
    {"observe", read_observers, COMMON(observers)},
    {"write_output", read_flag, offsetof(TopLevel, variant.write_output)},
    {"precision", read_precision, offsetof(TopLevel, sampling.precision)},
    {"paired", read_flag, offsetof(TopLevel, sampling.paired)},
    {"max_repeats", read_count, offsetof(TopLevel, sampling.max_repeats)},
    {"controls", read_flag, offsetof(TopLevel, sampling.controls)},
    {"wait_for_quiet", read_duration, offsetof(TopLevel, sampling.wait_for_quiet_s)},
    {"seed", read_seed, offsetof(TopLevel, sampling.seed)},
    {"keep_output", read_keep_output, offsetof(TopLevel, sampling.keep_output)},
    {"figures", NULL, 0},
    {"slurm", read_slurm, offsetof(TopLevel, slurm)},
    {0},
};

bool config_has_key(const char *key) {
    return settings_have_key(top_table, key);
}

/* The top level has the keys of the table above, and one for each declared axis. */
static bool read_top_keys(Reader *reader, cJSON *config, TopLevel *top) {
    Setting *table = arena_array(&reader->arena, MAX_AXES + COUNT_OF(top_table), sizeof *table),
            *next = table;
    LIST_EACH (axis, reader->sweep->axes) {
        if (config_has_key(axis->key))
            return reader_fail_at_key(
                reader, json_member(json_member(config, "declared_axes"), axis->name),
                "a config has the key \"%s\" already; give this axis another \"key\"", axis->key);
        next++->key = axis->key;
    }
    memcpy(next, top_table, sizeof top_table);
    return settings_read(reader, config, table, top);
}

static const char *file_stem(Arena *arena, const char *path) {
    const char *name = path_last(path), *dot = strrchr(name, '.');
    Text stem = {0};
    text_add_valid_utf8(&stem, name, dot ? (size_t)(dot - name) : strlen(name));
    return text_finish(&stem, arena);
}

static bool read_top_level(Reader *reader, cJSON *config, const char *path,
                           VariantDefaults *defaults) {
    Sweep *sweep = reader->sweep;
    TopLevel top = {
        .variant.common = {.warmups = 1, .process.timeout_s = 3600, .output.tolerance = 1e-9},
        .sampling = {.max_repeats = 100, .controls = true, .seed = 1, .keep_output = 64 << 10},
        .slurm.gpus = -1};
    if (!read_top_keys(reader, config, &top))
        return false;
    if (!top.name) {
        top.name = file_stem(&sweep->arena, path);
        if (!is_folder_name(top.name))
            return reader_fail(reader, config,
                               "the file's name cannot name a results folder; add a \"name\"");
        cJSON_AddStringToObject(config, "name", top.name);
    }
    sweep->name = top.name;
    sweep->description = top.description;
    sweep->sampling = top.sampling;
    sweep->slurm = top.slurm;
    *defaults = top.variant;
    return true;
}

/* A stored config has its built-in variants written out already. */
static bool resolve_variants(Reader *reader, cJSON *config) {
    const cJSON *variants = json_member(config, "variants");
    if (cJSON_IsArray(variants) && !variants->child)
        return reader_expected(reader, variants, "at least one variant");
    if (reader->config_dir && cJSON_GetArraySize(variants) > MAX_VARIANTS)
        return reader_fail(reader, variants, "too many variants: the limit is %d", MAX_VARIANTS);
    return !variants || !reader->config_dir || catalogues_resolve(reader, config);
}

static bool read_variants(Reader *reader, cJSON *config, const VariantDefaults *defaults,
                          const char *kernels_dir) {
    Sweep *sweep = reader->sweep;
    cJSON *variants = json_member(config, "variants");
    if (!variants)
        return reader_fail(
            reader, config,
            "expected a \"variants\" list; `sweepbench list` names the built-in ones");
    EACH_OF_ONE_OR_MANY (object, variants)
        if (!variant_read(reader, object, defaults,
                          json_member(object, "use") ? arena_string(&sweep->arena, kernels_dir)
                                                     : NULL))
            return false;
    metrics_finish_rules(sweep);
    cJSON *baseline = json_member(config, "baseline");
    const char *name = sweep->variants.items[0]->name;
    if (baseline && !read_text(reader, baseline, &name))
        return false;
    return sweep_need_variant(sweep, name, &sweep->baseline, reader->error) ||
           reader_fail(reader, baseline, "%s", reader->error->message);
}

static bool read_conditions(Reader *reader, const cJSON *config) {
    Variant **variant = reader->sweep->variants.items;
    cJSON *variants = json_member(config, "variants");
    EACH_OF_ONE_OR_MANY (object, variants)
        if (!conditions_read(reader, json_member(object, "where"), &(*variant++)->space.conditions))
            return false;
    return conditions_read(reader, json_member(config, "where"), &reader->sweep->conditions);
}

static bool read_exception(Reader *reader, cJSON *item) {
    Sweep *sweep = reader->sweep;
    Exception exception = {0};
    if (sweep->exceptions.count == MAX_EXCEPTIONS)
        return reader_fail(reader, item, "too many exceptions: the limit is %d", MAX_EXCEPTIONS);
    if (!axes_read_by_key(reader, item, STRINGS("variants", "repeats"), exception.values))
        return false;
    cJSON *repeats = json_member(item, "repeats"), *variants = json_member(item, "variants");
    if (!repeats)
        return reader_fail(reader, item, "an exception needs \"repeats\"; 0 leaves its cases out");
    if (!read_count_or_0(reader, repeats, &exception.repeats))
        return false;
    /* A name that is not in the sweep is kept, so that `--set variants=...` can narrow one. */
    if (variants && !read_texts(reader, variants, &exception.variants))
        return false;
    LIST_EACH (name, exception.variants) {
        const Variant *variant;
        if (!sweep_need_variant(sweep, *name, &variant, reader->error))
            reader_warn(reader, variants, reader->error->message);
    }
    list_push(&sweep->arena, &sweep->exceptions, exception);
    return true;
}

/* The order matters. The workload declares axes, which add keys to the top level. Built-in
 * variants claim some of their names, and the user's axes may take the rest. Variants then mention
 * axes, and only the axes that they use are left for exceptions and scaling to name. */
static bool read_config(Reader *reader, cJSON *config, const ConfigOrigin *origin) {
    if (!cJSON_IsObject(config))
        return reader_expected(reader, config, "an object in { }");
    VariantDefaults defaults;
    if (!overrides_apply(reader, config, &origin->overrides, BEFORE_DECLARATIONS) ||
        (origin->kernels_dir && !catalogues_load(reader, config, origin->kernels_dir)) ||
        !declarations_read(reader, config) ||
        !overrides_apply(reader, config, &origin->overrides, AFTER_DECLARATIONS) ||
        !read_top_level(reader, config, origin->path, &defaults) ||
        !resolve_variants(reader, config) || !axes_read(reader, config) ||
        !derived_axes_read(reader, config) ||
        !read_variants(reader, config, &defaults, origin->kernels_dir) ||
        !revisions_check_use(reader, config) || !read_conditions(reader, config))
        return false;
    sweep_add_observed_metrics(reader->sweep);
    axes_drop_unused(reader, config);
    overrides_mark_axes(reader->sweep, &origin->overrides);
    cJSON *exceptions = json_member(config, "exceptions");
    EACH_OF_ONE_OR_MANY (exception, exceptions)
        if (!read_exception(reader, exception))
            return false;
    return study_read(reader, config) && figures_read(reader, config);
}

bool config_parse(Sweep *sweep, const ConfigOrigin *origin, const char *text, size_t length,
                  Error *error) {
    *sweep = sweep_empty();
    Reader reader SCOPED(reader_release) = {
        .sweep = sweep, .error = error, .fills_revisions = origin->fills_revisions};
    if (origin->kernels_dir) {
        sweep->path = arena_string(&sweep->arena, origin->path);
        sweep->config_file =
            (ConfigFile){path_absolute(&sweep->arena, origin->path), hash_bytes(0, text, length)};
        reader.config_dir = path_absolute(&sweep->arena, path_parent(&sweep->arena, origin->path));
    }
    cJSON *config = document_parse(&reader, origin->path, text, length);
    bool ok = config && read_config(&reader, config, origin);
    if (ok) {
        /* Slurm's settings are not stored: their set-up lines can hold secrets. */
        cJSON_DeleteItemFromObjectCaseSensitive(config, "slurm");
        json_make_numbers_exact(config);
        Text standalone = {0};
        json_print(&standalone, config, false);
        sweep->standalone = text_finish(&standalone, &sweep->arena);
    }
    cJSON_Delete(config);
    return ok;
}

bool config_load(Sweep *sweep, const ConfigOrigin *origin, Error *error) {
    *sweep = (Sweep){0};
    /* Its mode does not tell, since on some file systems every file can be executed. */
    if (file_begins_like(origin->path, "#!*|" ELFMAG "*"))
        return error_usage(error,
                           "%s is a program, not a config; `sweepbench time` times a command, and "
                           "`sweepbench init` writes a config around one",
                           origin->path);
    Text text SCOPED(text_release) = {0};
    bool ok = file_read(origin->path, MAX_CONFIG_BYTES, &text, error) &&
              config_parse(sweep, origin, text_string(&text), text.length, error);
    error->kind = ERROR_USAGE;
    return ok;
}

bool config_file_is_edited(const ConfigFile *file) {
    Text text SCOPED(text_release) = {0};
    Error unread;
    return file->path && path_is_file(file->path) &&
           file_read(file->path, MAX_CONFIG_BYTES, &text, &unread) &&
           hash_bytes(0, text_string(&text), text.length) != file->hash;
}

/* "limits" adds its variants again when the config is read. */
void config_write(Text *out, const char *standalone, bool with_declarations) {
    cJSON *config = cJSON_Parse(standalone), *variants = json_member(config, "variants");
    for (cJSON *variant = variants ? variants->child : NULL, *next; variant; variant = next) {
        next = variant->next;
        if (json_flag(config, "limits") && json_member(variant, "limit"))
            cJSON_Delete(cJSON_DetachItemViaPointer(variants, variant));
    }
    if (!with_declarations)
        cJSON_DeleteItemFromObjectCaseSensitive(config, "declared_axes");
    json_make_numbers_exact(config);
    json_print(out, config, true);
    cJSON_Delete(config);
}
