/* Writes out in full the variants that take keys from elsewhere: from a catalogue, from another
 * variant by `use`, or from "shared".
 *
 * Catalogues are JSON files beside the kernels. Each declares the axes of a workload, and lists its
 * built-in variants in the form that users write. Several files may add to one workload. */
#include "config/config.h"

#include "base/files.h"
#include "config/parts.h"

static const char *workload_of(const cJSON *catalogue) {
    return json_string(catalogue, "workload");
}

static const cJSON *first_variant(const cJSON *catalogue) {
    const cJSON *variants = json_member(catalogue, "variants");
    return cJSON_IsArray(variants) ? variants->child : NULL;
}

static bool load_all(Reader *reader, const char *kernels_dir) {
    Strings names;
    if (!folder_list(&reader->arena, kernels_dir, ".json", &names, reader->error))
        return false;
    LIST_EACH (name, names) {
        const char *path = path_join(&reader->arena, kernels_dir, *name);
        Text text SCOPED(text_release) = {0};
        cJSON *catalogue = file_read(path, MAX_CONFIG_BYTES, &text, reader->error)
                               ? document_parse(reader, path, text_string(&text), text.length)
                               : NULL;
        if (!catalogue)
            return false;
        list_push(&reader->arena, &reader->catalogues, catalogue);
        if (!workload_of(catalogue))
            return reader_fail(reader, catalogue, "a catalogue needs a \"workload\"");
    }
    return true;
}

static Documents with_workload(Reader *reader, const char *workload) {
    Documents chosen = {0};
    LIST_EACH (catalogue, reader->catalogues)
        if (string_equal(workload_of(*catalogue), workload))
            list_push(&reader->arena, &chosen, *catalogue);
    return chosen;
}

bool catalogues_load(Reader *reader, const cJSON *config, const char *kernels_dir) {
    cJSON *item = json_member(config, "workload");
    const char *workload = NULL;
    if (!load_all(reader, kernels_dir) || (item && !read_text(reader, item, &workload)))
        return false;
    Strings known = {0};
    LIST_EACH (catalogue, reader->catalogues) {
        strings_add_once(&reader->arena, &known, workload_of(*catalogue));
        if (!item && json_flag(*catalogue, "default"))
            workload = workload_of(*catalogue);
    }
    reader->of_workload = with_workload(reader, workload);
    return !item || reader->of_workload.count ||
           reader_unknown(reader, item, "workload", workload, &known);
}

static const cJSON *find_builtin(const Reader *reader, const char *name) {
    LIST_EACH (catalogue, reader->of_workload)
        for (const cJSON *builtin = first_variant(*catalogue); builtin; builtin = builtin->next)
            if (string_equal(json_string(builtin, "name"), name))
                return builtin;
    return NULL;
}

/* Completes `object`, which holds the user's overrides, as the built-in variant `builtin`. */
static void complete(Reader *reader, cJSON *object, const cJSON *builtin,
                     const Documents *of_workload) {
    reader_fill_in(reader, object, builtin);
    if (!json_member(object, "use"))
        cJSON_AddItemToObject(object, "use", reader_copy(reader, json_member(builtin, "name")));
    cJSON *defaults = json_member(object, "defaults");
    if (!defaults)
        defaults = reader_place_like(reader, cJSON_AddObjectToObject(object, "defaults"), object);
    if (!cJSON_IsObject(defaults))
        return;
    reader_fill_in(reader, defaults, json_member(builtin, "defaults"));
    LIST_EACH (catalogue, *of_workload)
        reader_fill_in(reader, defaults, json_member(*catalogue, "defaults"));
}

static void add_names(Reader *reader, const cJSON *first, Strings *names) {
    for (const cJSON *variant = first; variant; variant = variant->next)
        if (json_member(variant, "command") && json_string(variant, "name"))
            strings_add_once(&reader->arena, names, json_string(variant, "name"));
}

static bool resolve_variant(Reader *reader, cJSON *object, const cJSON *variants) {
    cJSON *item = json_member(object, "use");
    const char *wanted;
    if (!item && !json_member(object, "command"))
        item = json_member(object, "name");
    if (!item)
        return true;
    /* The keys come first, or a misspelt "command" would be reported as an unknown variant. */
    if (!variant_check_keys(reader, object) || !read_text(reader, item, &wanted))
        return false;
    const cJSON *builtin = find_builtin(reader, wanted);
    if (builtin) {
        complete(reader, object, builtin, &reader->of_workload);
        return true;
    }
    Strings known = {0};
    LIST_EACH (catalogue, reader->of_workload)
        add_names(reader, first_variant(*catalogue), &known);
    if (json_member(object, "use"))
        add_names(reader, variants->child, &known);
    return reader_unknown(reader, item,
                          object->child->next && !json_member(object, "use")
                              ? "variant without a \"command\":"
                              : "variant",
                          wanted, &known);
}

static void add_limits(Reader *reader, cJSON *variants) {
    LIST_EACH (catalogue, reader->catalogues) {
        Documents of_workload = with_workload(reader, workload_of(*catalogue));
        for (const cJSON *builtin = first_variant(*catalogue); builtin; builtin = builtin->next) {
            if (!json_member(builtin, "limit") || !json_string(builtin, "name"))
                continue;
            cJSON *object = reader_place_like(reader, cJSON_CreateObject(), builtin);
            complete(reader, object, builtin, &of_workload);
            cJSON_AddItemToArray(variants, object);
        }
    }
}

/* Makes "variants" a list of objects, whether it was one value or held bare names. */
static cJSON *normalise_variants(Reader *reader, cJSON *config) {
    cJSON *given = cJSON_DetachItemFromObjectCaseSensitive(config, "variants");
    cJSON *variants = reader_place_like(reader, cJSON_AddArrayToObject(config, "variants"), given);
    EACH_OF_ONE_OR_MANY (member, given) {
        cJSON *object = reader_copy(reader, member);
        if (cJSON_IsString(member)) {
            cJSON *name = object;
            object = reader_place_like(reader, cJSON_CreateObject(), member);
            cJSON_AddItemToObject(object, "name", name);
        }
        cJSON_AddItemToArray(variants, object);
    }
    cJSON_Delete(given);
    return variants;
}

static const char *config_of_workload(Reader *reader, const char *workload, Arena *arena) {
    cJSON *config = cJSON_CreateObject();
    json_add_string(config, "workload", workload);
    cJSON *names = cJSON_AddArrayToObject(config, "variants");
    Documents of_workload = with_workload(reader, workload);
    LIST_EACH (catalogue, of_workload)
        for (const cJSON *builtin = first_variant(*catalogue); builtin; builtin = builtin->next)
            cJSON_AddItemToArray(names, cJSON_Duplicate(json_member(builtin, "name"), true));
    Text text = {0};
    json_print(&text, config, false);
    cJSON_Delete(config);
    return text_finish(&text, arena);
}

bool catalogue_configs(Arena *arena, const char *kernels_dir, NamedTexts *configs, Error *error) {
    Sweep scratch SCOPED(sweep_release) = {0};
    Reader reader SCOPED(reader_release) = {.sweep = &scratch, .error = error};
    if (!load_all(&reader, kernels_dir))
        return false;
    Strings workloads = {0};
    LIST_EACH (catalogue, reader.catalogues)
        strings_add_once(arena, &workloads, arena_string(arena, workload_of(*catalogue)));
    LIST_EACH (workload, workloads)
        list_push(arena, configs,
                  (NamedText){*workload, config_of_workload(&reader, *workload, arena)});
    return true;
}

/* A metric replaces the inherited one whole, since another program may print in another way. Its
 * author may as well have meant to change only the pattern, and no figure would show that. */
static void warn_of_lost_keys(Reader *reader, const cJSON *metric, const cJSON *inherited) {
    static const NamedText defaults[] = {{"match", "last"}, {"unit", "s"}, {"scale", "1"}};
    for (size_t i = 0; json_member(metric, "regex") && i < COUNT_OF(defaults); i++) {
        const char *key = defaults[i].name;
        const cJSON *lost = json_member(metric, key) ? NULL : json_member(inherited, key);
        const char *value = lost ? scalar_text(reader, lost) : NULL;
        if (value && !string_equal(value, defaults[i].value))
            reader_warn(reader, metric,
                        arena_printf(&reader->arena,
                                     "this replaces the inherited metric whole, so it is read "
                                     "without \"%s\": \"%s\"; repeat that here, or write \"%s\": "
                                     "null if it does not apply",
                                     key, value, key));
    }
}

/* A key that holds an object, such as "env" or "metrics", is merged member by member. */
static void inherit(Reader *reader, cJSON *variant, const cJSON *source) {
    const cJSON *metrics = json_member(variant, "metrics");
    for (const cJSON *own = cJSON_IsObject(metrics) ? metrics->child : NULL; own; own = own->next)
        warn_of_lost_keys(reader, own, json_member(json_member(source, "metrics"), own->string));
    for (const cJSON *member = source->child; member; member = member->next)
        if (cJSON_IsObject(json_member(variant, member->string)))
            reader_fill_in(reader, json_member(variant, member->string), member);
    reader_fill_in(reader, variant, source);
}

/* A null only keeps an inherited key out, so it is removed afterwards. */
static void drop_nulls(cJSON *object, int depth) {
    for (cJSON *member = object->child, *next; member; member = next) {
        next = member->next;
        if (cJSON_IsNull(member))
            cJSON_Delete(cJSON_DetachItemViaPointer(object, member));
        else if (depth > 1 && cJSON_IsObject(member))
            drop_nulls(member, depth - 1);
    }
}

static bool is_own(const cJSON *variant, const cJSON *shared) {
    return cJSON_IsObject(variant) && !json_member(variant, "use") &&
           (json_member(variant, "command") || json_member(shared, "command"));
}

static const cJSON *own_variant_named(cJSON *variants, const cJSON *shared, const char *name) {
    EACH_OF_ONE_OR_MANY (variant, variants)
        if (name && is_own(variant, shared) && string_equal(json_string(variant, "name"), name))
            return variant;
    return NULL;
}

/* Returns whether the variant has become one of the user's own, which others can use in turn. */
static bool resolve_use(Reader *reader, cJSON *variant, const cJSON *config) {
    const char *name = json_string(variant, "use");
    const cJSON *used =
        own_variant_named(json_member(config, "variants"), json_member(config, "shared"), name);
    if (!used)
        return false;
    if (find_builtin(reader, name)) {
        reader_warn(reader, json_member(variant, "use"),
                    "this means the built-in variant; to use your own, give that another name");
        return false;
    }
    cJSON_DeleteItemFromObjectCaseSensitive(variant, "use");
    inherit(reader, variant, used);
    return true;
}

/* Writes each of the user's variants out in full, and removes "shared" and their "use". */
static bool resolve_own_variants(Reader *reader, cJSON *config) {
    cJSON *variants = json_member(config, "variants"), *shared = json_member(config, "shared");
    if (shared && !variant_check_keys(reader, shared))
        return false;
    const cJSON *own_key = json_member(shared, json_member(shared, "name") ? "name" : "use");
    if (own_key)
        return reader_fail_at_key(reader, own_key, "variants cannot share this key");
    for (bool progress = true; progress;) {
        progress = false;
        EACH_OF_ONE_OR_MANY (variant, variants)
            progress = resolve_use(reader, variant, config) || progress;
    }
    bool any = false;
    EACH_OF_ONE_OR_MANY (variant, variants) {
        if (!is_own(variant, shared))
            continue;
        any = true;
        if (shared)
            inherit(reader, variant, shared);
        drop_nulls(variant, 2);
        if (cJSON_IsObject(json_member(variant, "metrics")))
            drop_nulls(json_member(variant, "metrics"), 2);
    }
    if (shared && !any)
        reader_warn(reader, shared, "this is for variants of your own, and there are none");
    cJSON_DeleteItemFromObjectCaseSensitive(config, "shared");
    return true;
}

bool catalogues_resolve(Reader *reader, cJSON *config) {
    if (!resolve_own_variants(reader, config))
        return false;
    cJSON *variants = normalise_variants(reader, config), *item = json_member(config, "limits");
    bool limits = false;
    if (item && !read_flag(reader, item, &limits))
        return false;
    for (cJSON *object = variants->child; object; object = object->next)
        if (!resolve_variant(reader, object, variants))
            return false;
    if (limits)
        add_limits(reader, variants);
    return true;
}
