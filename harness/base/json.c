#include "base/json.h"

#include <math.h>
#include <string.h>

/* Unlike cJSON's own, this looks at the first letter before it calls strcmp, which was a quarter
 * of the time that it takes to read a large record. */
cJSON *json_member(const cJSON *object, const char *key) {
    cJSON *member = object && (object->type & cJSON_Object) ? object->child : NULL;
    while (member && (member->string[0] != key[0] || strcmp(member->string, key) != 0))
        member = member->next;
    return member;
}

const char *json_string(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(json_member(object, key));
}

double json_number(const cJSON *object, const char *key) {
    const cJSON *item = json_member(object, key);
    return item && cJSON_IsNumber(item) && isfinite(item->valuedouble) ? item->valuedouble : NAN;
}

bool json_flag(const cJSON *object, const char *key) {
    return cJSON_IsTrue(json_member(object, key));
}

cJSON *json_exact(double number) {
    return isfinite(number) ? cJSON_CreateRaw(number_text(number).string) : cJSON_CreateNull();
}

void json_add_string(cJSON *object, const char *key, const char *string) {
    if (!string)
        return;
    Text valid SCOPED(text_release) = {0};
    text_add_valid_utf8(&valid, string, strlen(string));
    cJSON_AddStringToObject(object, key, text_string(&valid));
}

void json_add_number(cJSON *object, const char *key, double number) {
    if (!isnan(number))
        cJSON_AddItemToObject(object, key, json_exact(number));
}

void json_add_flag(cJSON *object, const char *key, bool flag) {
    if (flag)
        cJSON_AddTrueToObject(object, key);
}

void json_add_hash(cJSON *object, const char *key, Hash hash) {
    cJSON_AddStringToObject(object, key, hash_text(hash).string);
}

static Arena *parse_arena;

static void *allocate_for_parse(size_t size) {
    return arena_uncleared(parse_arena, size);
}

static void leave_to_arena(void *block) {
    (void)block;
}

/* A line of the record has dozens of small parts, and malloc and free were a fifth of its cost. */
const cJSON *json_parse_into(Arena *arena, const char *text, size_t length) {
    if (memchr(text, '\0', length))
        return NULL;
    parse_arena = arena;
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_parse, leave_to_arena});
    const cJSON *root = cJSON_ParseWithLengthOpts(text, length + 1, NULL, true);
    cJSON_InitHooks(NULL);
    parse_arena = NULL;
    return root;
}

void json_print(Text *text, const cJSON *item, bool indented) {
    char *printed = indented ? cJSON_Print(item) : cJSON_PrintUnformatted(item);
    text_add(text, printed ? printed : "null");
    text_add_char(text, '\n');
    cJSON_free(printed);
}

void json_put(cJSON *object, const char *key, cJSON *item) {
    if (json_member(object, key))
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, item);
    else
        cJSON_AddItemToObject(object, key, item);
}

void json_make_numbers_exact(cJSON *item) {
    for (cJSON *child = item->child; child; child = child->next)
        json_make_numbers_exact(child);
    if (cJSON_IsNumber(item) && isfinite(item->valuedouble)) {
        ShortText exact = number_text(item->valuedouble);
        item->valuestring = memcpy(cJSON_malloc(sizeof exact), &exact, sizeof exact);
        item->type = cJSON_Raw;
    }
}
