#include "config/document.h"

#include "config/syntax.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static uint32_t utf16_unit(const char *bytes, bool big_endian) {
    return (uint32_t)(unsigned char)bytes[!big_endian] << 8 | (unsigned char)bytes[big_endian];
}

/* A broken unit becomes invalid UTF-8, which the syntax check then reports with its place. */
static void add_utf16(Text *text, const char *bytes, size_t length, bool big_endian) {
    for (size_t at = 0; at + 1 < length; at += 2) {
        uint32_t code = utf16_unit(bytes + at, big_endian);
        uint32_t next = at + 3 < length ? utf16_unit(bytes + at + 2, big_endian) : 0;
        if (code >> 10 == 0x36 && next >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            at += 2;
        }
        text_add_code_point(text, code);
    }
    if (length % 2)
        text_add(text, "\xFF");
}

static void add_decoded(Text *text, const char *bytes, size_t length) {
    if (length >= 2 && (!memcmp(bytes, "\xFF\xFE", 2) || !memcmp(bytes, "\xFE\xFF", 2)))
        add_utf16(text, bytes + 2, length - 2, bytes[0] == '\xFE');
    else if (length >= 3 && !memcmp(bytes, "\xEF\xBB\xBF", 3))
        text_add_bytes(text, bytes + 3, length - 3);
    else
        text_add_bytes(text, bytes, length);
    text_add(text, "");
}

/* The syntax check listed the places in the order of this walk. */
static bool attach_places(Reader *reader, cJSON *item, const char *key, size_t *next) {
    key = item->string ? arena_string(&reader->sweep->arena, item->string) : key;
    item->valueint = (int)*next;
    reader->places.items[(*next)++].key = key;
    HashIndex seen = {0};
    bool ok = true;
    for (cJSON *child = item->child; child && ok; child = child->next) {
        ok = attach_places(reader, child, key, next);
        if (!ok || !child->string)
            continue;
        Hash name = hash_string(0, child->string);
        const cJSON *earlier = hash_index_get(&seen, name);
        if (earlier)
            ok = reader_fail_at_key(reader, child, "duplicate key; it is also on line %d",
                                    reader->places.items[earlier->valueint].key_line);
        hash_index_set(&seen, name, child);
    }
    hash_index_release(&seen);
    return ok;
}

cJSON *document_parse(Reader *reader, const char *file, const char *bytes, size_t length) {
    Text text = {0};
    add_decoded(&text, bytes, length);
    size_t next_place = reader->places.count;
    cJSON *root = NULL;
    if (syntax_make_strict(reader, file, &text)) {
        root = cJSON_ParseWithLengthOpts(text.bytes, text.length + 1, NULL, true);
        if (!root)
            error_format(reader->error, ERROR_USAGE, "%s:1:1: not valid JSON", file);
    }
    text_release(&text);
    if (root && !attach_places(reader, root, NULL, &next_place)) {
        cJSON_Delete(root);
        return NULL;
    }
    return root;
}

void document_claim(Reader *reader, cJSON *item, const char *origin, const char *key) {
    item->valueint = (int)reader->places.count;
    list_push(NULL, &reader->places, (Place){.file = origin, .key = key});
    for (cJSON *child = item->child; child; child = child->next)
        document_claim(reader, child, origin, key);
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

void reader_format(Reader *reader, const cJSON *item, bool at_key, const char *format, ...) {
    char message[sizeof reader->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    Text text = {0};
    add_placed(&text, &reader->places.items[item->valueint], at_key, message);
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
    Text help = {0};
    text_add_suggestion(&help, word, names);
    reader_format(reader, item, word == item->string, "unknown %s \"%.80s\"%s", what, word,
                  text_string(&help));
    text_release(&help);
}

void reader_warn(Reader *reader, const cJSON *item, const char *message) {
    Text text = {0};
    text_add(&text, "warning: ");
    add_placed(&text, &reader->places.items[item->valueint], true, message);
    list_push(&reader->sweep->arena, &reader->sweep->warnings,
              text_finish(&text, &reader->sweep->arena));
}
