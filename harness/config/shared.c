#include "config/shared.h"

#include "config/variant.h"

/* A key that holds an object, such as "env" or "metrics", is merged member by member. */
static void inherit(Reader *reader, cJSON *variant, const cJSON *source) {
    for (const cJSON *member = source->child; member; member = member->next)
        if (cJSON_IsObject(json_member(variant, member->string)))
            reader_fill_in(reader, json_member(variant, member->string), member);
    reader_fill_in(reader, variant, source);
}

/* A null has done its work once it has kept an inherited key out. */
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
static bool resolve_use(Reader *reader, cJSON *variant, const cJSON *config,
                        const Catalogues *catalogues) {
    const char *name = json_string(variant, "use");
    const cJSON *used =
        own_variant_named(json_member(config, "variants"), json_member(config, "shared"), name);
    if (!used)
        return false;
    if (catalogues_find(catalogues, name)) {
        reader_warn(reader, json_member(variant, "use"),
                    "this means the built-in variant; to use your own, give that another name");
        return false;
    }
    cJSON_DeleteItemFromObjectCaseSensitive(variant, "use");
    inherit(reader, variant, used);
    return true;
}

static bool check_shared(Reader *reader, const cJSON *shared) {
    if (!variant_check_keys(reader, shared))
        return false;
    const cJSON *own_key =
        json_member(shared, "name") ? json_member(shared, "name") : json_member(shared, "use");
    return !own_key || reader_fail_at_key(reader, own_key, "variants cannot share this key");
}

bool shared_resolve(Reader *reader, cJSON *config, const Catalogues *catalogues) {
    cJSON *variants = json_member(config, "variants"), *shared = json_member(config, "shared");
    if (!variants)
        return true;
    if (shared && !check_shared(reader, shared))
        return false;
    for (bool progress = true; progress;) {
        progress = false;
        EACH_OF_ONE_OR_MANY (variant, variants)
            progress = resolve_use(reader, variant, config, catalogues) || progress;
    }
    bool any = false;
    EACH_OF_ONE_OR_MANY (variant, variants) {
        if (!is_own(variant, shared))
            continue;
        any = true;
        if (shared)
            inherit(reader, variant, shared);
        drop_nulls(variant, 2);
    }
    if (shared && !any)
        reader_warn(reader, shared, "this is for variants of your own, and there are none");
    cJSON_DeleteItemFromObjectCaseSensitive(config, "shared");
    return true;
}
