#include "config/json/reader.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_WARNINGS = 50 };

void reader_release(Reader *reader) {
    hash_index_release(&reader->places);
    arena_release(&reader->arena);
}

const Place *reader_place(const Reader *reader, const cJSON *item) {
    static const Place whole_config = {.file = "the config"};
    const Place *place = hash_index_get(&reader->places, hash_word(0, (uintptr_t)item));
    return place ? place : &whole_config;
}

void reader_set_place(Reader *reader, const cJSON *item, Place place) {
    Place *kept = arena_new(&reader->arena, Place);
    *kept = place;
    hash_index_set(&reader->places, hash_word(0, (uintptr_t)item), kept);
}

cJSON *reader_place_like(Reader *reader, cJSON *item, const cJSON *model) {
    reader_set_place(reader, item, *reader_place(reader, model));
    return item;
}

cJSON *reader_copy(Reader *reader, const cJSON *item) {
    cJSON *copy = reader_place_like(reader, cJSON_Duplicate(item, false), item);
    /* A copied member keeps its key, so this serves objects as well as lists. */
    for (const cJSON *child = item->child; child; child = child->next)
        cJSON_AddItemToArray(copy, reader_copy(reader, child));
    return copy;
}

void reader_fill_in(Reader *reader, cJSON *object, const cJSON *source) {
    for (const cJSON *member = cJSON_IsObject(source) ? source->child : NULL; member;
         member = member->next)
        if (!json_member(object, member->string))
            cJSON_AddItemToObject(object, member->string, reader_copy(reader, member));
}

static void add_placed(Text *text, const Place *place, bool at_key, const char *message) {
    at_key = at_key && place->key_line;
    text_add_one_line(text, place->file);
    if (place->line)
        text_printf(text, ":%d:%d", at_key ? place->key_line : place->line,
                    at_key ? place->key_column : place->column);
    if (place->key) {
        char key[80];
        snprintf(key, sizeof key, "%s", place->key);
        text_add(text, ": ");
        text_add_one_line(text, key);
    }
    text_add(text, ": ");
    text_add_one_line(text, message);
}

const char *reader_place_text(Reader *reader, const cJSON *item) {
    Text text = {0};
    add_placed(&text, reader_place(reader, item), false, "");
    return text_finish(&text, &reader->sweep->arena);
}

void reader_format(Reader *reader, const cJSON *item, bool at_key, const char *format, ...) {
    char message[sizeof reader->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    Text text = {0};
    add_placed(&text, reader_place(reader, item), at_key, message);
    error_format(reader->error, ERROR_USAGE, "%s", text.bytes);
    text_release(&text);
}

void reader_format_expected(Reader *reader, const cJSON *item, const char *what) {
    const char *found = cJSON_IsTrue(item) ? "true" : cJSON_IsFalse(item) ? "false" : "null";
    if (cJSON_IsArray(item))
        found = item->child ? "a list" : "an empty list";
    else if (cJSON_IsObject(item))
        found = "an object";
    else if (cJSON_IsString(item))
        found = arena_printf(&reader->sweep->arena, "\"%.80s\"", item->valuestring);
    else if (cJSON_IsNumber(item))
        found = arena_string(&reader->sweep->arena, number_text(item->valuedouble).string);
    reader_format(reader, item, false, "expected %s, found %s", what, found);
}

void reader_format_unknown(Reader *reader, const cJSON *item, const char *what, const char *word,
                           const Strings *names) {
    Arena arena = {0};
    reader_format(reader, item, word == item->string, "unknown %s \"%.80s\"%s", what, word,
                  suggestion_for(&arena, word, names));
    arena_release(&arena);
}

void reader_warn(Reader *reader, const cJSON *item, const char *message) {
    Text text = {0};
    text_add(&text, "warning: ");
    add_placed(&text, reader_place(reader, item), true, message);
    /* A config can have thousands of values with the same flaw. */
    if (reader->sweep->warnings.count < MAX_WARNINGS)
        strings_add_once(&reader->sweep->arena, &reader->sweep->warnings,
                         arena_string(&reader->sweep->arena, text.bytes));
    text_release(&text);
}
