#include "config/catalogue.h"

#include "base/files.h"
#include "config/variant.h"

/* A list with one item per file. Several files may add to one workload. */
static cJSON *load_catalogues(Reader *reader, const char *kernels_dir) {
    Arena *arena = &reader->sweep->arena;
    Strings names;
    if (!folder_list(arena, kernels_dir, ".json", &names, reader->error))
        return NULL;
    cJSON *catalogues = cJSON_CreateArray();
    LIST_EACH (name, names) {
        const char *path = path_join(arena, kernels_dir, *name);
        Text text = {0};
        cJSON *catalogue = file_read(path, MAX_CONFIG_BYTES, &text, reader->error)
                               ? document_parse(reader, path, text_string(&text), text.length)
                               : NULL;
        text_release(&text);
        cJSON_AddItemToArray(catalogues, catalogue);
        if (catalogue && !json_string(catalogue, "workload"))
            reader_format(reader, catalogue, false, "a catalogue needs a \"workload\"");
        if (!json_string(catalogue, "workload")) {
            cJSON_Delete(catalogues);
            return NULL;
        }
    }
    return catalogues;
}

static const cJSON *first_variant(const cJSON *catalogue) {
    const cJSON *variants = json_member(catalogue, "variants");
    return variants ? variants->child : NULL;
}

/* Gives `object` a copy of each member of `source` that it lacks. */
static void fill_in(cJSON *object, const cJSON *source) {
    for (const cJSON *member = cJSON_IsObject(source) ? source->child : NULL; member;
         member = member->next)
        if (!json_member(object, member->string))
            cJSON_AddItemToObject(object, member->string, cJSON_Duplicate(member, true));
}

/* Completes `object`, which holds the user's overrides, as the built-in variant `builtin`. */
static void complete(cJSON *object, const cJSON *builtin, const cJSON *catalogues,
                     const char *workload) {
    fill_in(object, builtin);
    if (!json_member(object, "use"))
        cJSON_AddStringToObject(object, "use", json_string(builtin, "name"));
    cJSON *defaults = json_member(object, "defaults");
    if (!defaults)
        defaults = cJSON_AddObjectToObject(object, "defaults");
    if (!cJSON_IsObject(defaults))
        return;
    fill_in(defaults, json_member(builtin, "defaults"));
    for (const cJSON *catalogue = catalogues->child; catalogue; catalogue = catalogue->next)
        if (string_equal(json_string(catalogue, "workload"), workload))
            fill_in(defaults, json_member(catalogue, "defaults"));
}

static bool choose_workload(Reader *reader, const cJSON *config, const cJSON *catalogues,
                            const char **workload) {
    cJSON *item = json_member(config, "workload");
    if (item && !read_text(reader, item, workload))
        return false;
    Strings known = {0};
    for (const cJSON *catalogue = catalogues->child; catalogue; catalogue = catalogue->next) {
        strings_add_once(&reader->sweep->arena, &known, json_string(catalogue, "workload"));
        if (!item && json_flag(catalogue, "default"))
            *workload = json_string(catalogue, "workload");
    }
    return !item || strings_contain(&known, *workload) ||
           reader_unknown(reader, item, "workload", *workload, &known);
}

static bool resolve_variant(Reader *reader, cJSON *object, const cJSON *catalogues,
                            const char *workload) {
    cJSON *item = json_member(object, "use");
    const char *wanted;
    if (!item && !json_member(object, "command"))
        item = json_member(object, "name");
    if (!item)
        return true;
    /* Keys first, or a misspelt "command" would be reported as an unknown variant. */
    if (!variant_check_keys(reader, object) || !read_text(reader, item, &wanted))
        return false;
    Strings known = {0};
    for (const cJSON *catalogue = catalogues->child; catalogue; catalogue = catalogue->next) {
        if (!string_equal(json_string(catalogue, "workload"), workload))
            continue;
        for (const cJSON *builtin = first_variant(catalogue); builtin; builtin = builtin->next) {
            const char *name = json_string(builtin, "name");
            if (string_equal(name, wanted)) {
                complete(object, builtin, catalogues, workload);
                return true;
            }
            if (name)
                list_push(&reader->sweep->arena, &known, name);
        }
    }
    return reader_unknown(reader, item,
                          object->child->next ? "variant without a \"command\":" : "variant",
                          wanted, &known);
}

static void add_limits(cJSON *variants, const cJSON *catalogues) {
    for (const cJSON *catalogue = catalogues->child; catalogue; catalogue = catalogue->next) {
        for (const cJSON *builtin = first_variant(catalogue); builtin; builtin = builtin->next) {
            if (!json_member(builtin, "limit") || !json_string(builtin, "name"))
                continue;
            cJSON *object = cJSON_CreateObject();
            object->valueint = builtin->valueint;
            complete(object, builtin, catalogues, json_string(catalogue, "workload"));
            cJSON_AddItemToArray(variants, object);
        }
    }
}

/* Makes "variants" a list of objects, whether it was one value or held bare names. */
static cJSON *normalise_variants(cJSON *config) {
    cJSON *given = cJSON_DetachItemFromObjectCaseSensitive(config, "variants");
    cJSON *variants = cJSON_AddArrayToObject(config, "variants");
    variants->valueint = given->valueint;
    EACH_OF_ONE_OR_MANY (member, given) {
        cJSON *object = cJSON_Duplicate(member, true);
        if (cJSON_IsString(member)) {
            cJSON *name = object;
            object = cJSON_CreateObject();
            object->valueint = member->valueint;
            cJSON_AddItemToObject(object, "name", name);
        }
        cJSON_AddItemToArray(variants, object);
    }
    cJSON_Delete(given);
    return variants;
}

bool catalogue_resolve(Reader *reader, cJSON *config, const char *kernels_dir) {
    cJSON *catalogues = load_catalogues(reader, kernels_dir);
    if (!catalogues)
        return false;
    cJSON *variants = normalise_variants(config), *limits_item = json_member(config, "limits");
    const char *workload = NULL;
    bool limits = false;
    bool ok = choose_workload(reader, config, catalogues, &workload) &&
              (!limits_item || read_flag(reader, limits_item, &limits));
    for (cJSON *object = variants->child; object && ok; object = object->next)
        ok = resolve_variant(reader, object, catalogues, workload);
    if (ok && limits)
        add_limits(variants, catalogues);
    cJSON_Delete(catalogues);
    return ok;
}

bool catalogue_configs(Arena *arena, const char *kernels_dir, NamedTexts *configs, Error *error) {
    Sweep scratch = {0};
    Reader reader = {.sweep = &scratch, .error = error};
    cJSON *catalogues = load_catalogues(&reader, kernels_dir), *by_workload = cJSON_CreateObject();
    for (const cJSON *catalogue = catalogues ? catalogues->child : NULL; catalogue;
         catalogue = catalogue->next) {
        const char *workload = json_string(catalogue, "workload");
        cJSON *config = json_member(by_workload, workload);
        if (!config) {
            config = cJSON_AddObjectToObject(by_workload, workload);
            json_add_string(config, "workload", workload);
            cJSON_AddArrayToObject(config, "variants");
        }
        for (const cJSON *builtin = first_variant(catalogue); builtin; builtin = builtin->next)
            cJSON_AddItemToArray(json_member(config, "variants"),
                                 cJSON_Duplicate(json_member(builtin, "name"), true));
    }
    for (const cJSON *config = by_workload->child; config; config = config->next) {
        Text text = {0};
        json_print(&text, config, false);
        list_push(arena, configs,
                  (NamedText){arena_string(arena, config->string), text_finish(&text, arena)});
    }
    bool ok = catalogues != NULL;
    cJSON_Delete(by_workload);
    cJSON_Delete(catalogues);
    free(reader.places.items);
    sweep_release(&scratch);
    return ok;
}
