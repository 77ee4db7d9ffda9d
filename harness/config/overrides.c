#include "config/overrides.h"

#include "config/axes.h"

#include <string.h>

static cJSON *split_at_commas(Arena *arena, const char *text) {
    if (!strchr(text, ','))
        return cJSON_CreateString(text);
    cJSON *list = cJSON_CreateArray();
    while (*text) {
        text += strspn(text, " ");
        size_t length = strcspn(text, ",");
        cJSON_AddItemToArray(list, cJSON_CreateString(arena_copy(arena, text, length)));
        text += length + (text[length] == ',');
    }
    return list;
}

bool override_apply(Reader *reader, cJSON *config, const char *assignment) {
    Arena *arena = &reader->sweep->arena;
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment)
        return error_usage(reader->error, "--set %s: expected KEY=VALUE, such as threads=1,2,4",
                           assignment);
    const char *key = arena_copy(arena, assignment, (size_t)(equals - assignment)),
               *text = equals + 1;
    const char *origin = arena_printf(arena, "--set %.200s", assignment);
    cJSON *value = *text == '[' || *text == '{' ? document_parse(reader, origin, text, strlen(text))
                                                : split_at_commas(arena, text);
    if (!value)
        return false;
    document_claim(reader, value, origin, key);

    cJSON *owner = config;
    if (json_member(json_member(config, "axes"), key))
        owner = json_member(config, "axes");
    else if (json_member(json_member(config, "tuning"), key))
        owner = json_member(config, "tuning");
    else if (axis_builtin_key(key))
        key = axis_builtin_key(key);
    /* In place, so that the order of the user's axes, and with it of the columns, is kept. */
    if (json_member(owner, key))
        cJSON_ReplaceItemInObjectCaseSensitive(owner, key, value);
    else
        cJSON_AddItemToObject(owner, key, value);
    return true;
}
