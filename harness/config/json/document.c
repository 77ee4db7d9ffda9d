#include "config/json/document.h"

#include "config/json/syntax.h"

#include <iconv.h>
#include <string.h>

static bool add_utf16(Text *text, const char *bytes, size_t length) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (converter == (iconv_t)-1) /* NOLINT(performance-no-int-to-ptr) */
        return false;
    size_t room = 2 * length;
    char *converted = memory_zeroed(room, 1), *end = converted;
    bool ok = iconv(converter, (char **)&bytes, &length, &end, &room) != (size_t)-1;
    text_add_bytes(text, converted, (size_t)(end - converted));
    free(converted);
    iconv_close(converter);
    return ok;
}

static bool add_as_utf8(Text *text, const char *bytes, size_t length) {
    if (length >= 2 && (!memcmp(bytes, "\xFF\xFE", 2) || !memcmp(bytes, "\xFE\xFF", 2)))
        return add_utf16(text, bytes, length);
    size_t mark = length >= 3 && !memcmp(bytes, "\xEF\xBB\xBF", 3) ? 3 : 0;
    text_add_bytes(text, bytes + mark, length - mark);
    return true;
}

/* The syntax check listed the places in the order of this walk, and `*next` steps through them. */
static bool attach_places(Reader *reader, cJSON *item, const char *key, const Place **next) {
    Place place = *(*next)++;
    place.key = item->string ? arena_string(&reader->arena, item->string) : key;
    reader_set_place(reader, item, place);
    HashIndex seen = {0};
    bool ok = true;
    for (cJSON *child = item->child; child && ok; child = child->next) {
        ok = attach_places(reader, child, place.key, next);
        if (!ok || !child->string)
            continue;
        Hash name = hash_string(0, child->string);
        const cJSON *earlier = hash_index_get(&seen, name);
        if (earlier)
            ok = reader_fail_at_key(reader, child, "duplicate key; it is also on line %d",
                                    reader_place(reader, earlier)->key_line);
        hash_index_set(&seen, name, child);
    }
    hash_index_release(&seen);
    return ok;
}

static cJSON *parse_strict(Reader *reader, const char *file, const Text *text,
                           const Place *places) {
    cJSON *root = cJSON_ParseWithLengthOpts(text->bytes, text->length + 1, NULL, true);
    if (!root)
        error_format(reader->error, ERROR_USAGE, "%s:1:1: not valid JSON", file);
    else if (attach_places(reader, root, NULL, &places))
        return root;
    cJSON_Delete(root);
    return NULL;
}

cJSON *document_parse(Reader *reader, const char *file, const char *bytes, size_t length) {
    Text text = {0};
    Places places = {0};
    text_add(&text, "");
    bool ok =
        (add_as_utf8(&text, bytes, length) ||
         error_usage(reader->error, "%s: cannot be read as UTF-16; save it as UTF-8", file)) &&
        syntax_make_strict(reader, file, &text, &places);
    cJSON *root = ok ? parse_strict(reader, file, &text, places.items) : NULL;
    free(places.items);
    text_release(&text);
    return root;
}
