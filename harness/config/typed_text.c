#include "config/typed_text.h"

#include "config/names.h"

#include <string.h>

size_t typed_placeholder_length(const char *text, const char *at, Strings names) {
    if (*at != '{' || (at > text && at[-1] == '$'))
        return 0;
    size_t name = strcspn(at + 1, ".}"), whole = strcspn(at + 1, "{}, ");
    LIST_EACH (known, names)
        if (at[1 + whole] == '}' && strlen(*known) == name && !strncmp(*known, at + 1, name))
            return whole + 2;
    return 0;
}

const char *typed_as_template(Arena *arena, const char *text, Strings names) {
    Text template = {0};
    for (const char *at = text; *at;) {
        size_t length = typed_placeholder_length(text, at, names);
        if (!length && (*at == '{' || *at == '}'))
            text_add_char(&template, *at);
        text_add_bytes(&template, at, MAX(length, 1));
        at += MAX(length, 1);
    }
    return text_finish(&template, arena);
}

Strings typed_names(Arena *arena, const char *text) {
    Strings names = {0};
    for (const char *at = text; (at = strchr(at, '{')); at++) {
        const char *name = arena_copy(arena, at + 1, strcspn(at + 1, "}"));
        if (name_is_identifier(name) && typed_placeholder_length(text, at, STRINGS(name)))
            strings_add_once(arena, &names, name);
    }
    return names;
}
