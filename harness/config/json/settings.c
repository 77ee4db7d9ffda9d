#include "config/json/settings.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_WARNINGS = 50 };

void reader_release(Reader *reader) {
    LIST_EACH (catalogue, reader->catalogues)
        cJSON_Delete(*catalogue);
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
    Text text SCOPED(text_release) = {0};
    add_placed(&text, reader_place(reader, item), at_key, message);
    error_format(reader->error, ERROR_USAGE, "%s", text.bytes);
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
    reader_format(reader, item, word == item->string, "unknown %s \"%.80s\"%s", what, word,
                  suggestion_for(&reader->arena, word, names));
}

void reader_warn(Reader *reader, const cJSON *item, const char *message) {
    Text text SCOPED(text_release) = {0};
    text_add(&text, "warning: ");
    add_placed(&text, reader_place(reader, item), true, message);
    /* A config can have thousands of values with the same flaw. */
    if (reader->sweep->warnings.count < MAX_WARNINGS)
        strings_add_once(&reader->sweep->arena, &reader->sweep->warnings,
                         arena_string(&reader->sweep->arena, text.bytes));
}

bool settings_check_keys(Reader *reader, const cJSON *object, const Setting *table) {
    if (!cJSON_IsObject(object))
        return reader_expected(reader, object, "an object in { }");
    Strings keys = {0};
    for (const Setting *setting = table; setting->key; setting++)
        list_push(&reader->sweep->arena, &keys, setting->key);
    for (const cJSON *member = object->child; member; member = member->next)
        if (!strings_contain(&keys, member->string))
            return reader_unknown(reader, member, "key", member->string, &keys);
    return true;
}

bool settings_read(Reader *reader, cJSON *object, const Setting *table, void *target) {
    if (!settings_check_keys(reader, object, table))
        return false;
    for (const Setting *setting = table; setting->key; setting++) {
        cJSON *member = json_member(object, setting->key);
        if (member && setting->read &&
            !setting->read(reader, member, (char *)target + setting->offset))
            return false;
    }
    return true;
}

const char *scalar_text(Reader *reader, const cJSON *item) {
    if (cJSON_IsString(item))
        return arena_string(&reader->sweep->arena, item->valuestring);
    if (cJSON_IsNumber(item) && isfinite(item->valuedouble))
        return arena_string(&reader->sweep->arena, number_text(item->valuedouble).string);
    return cJSON_IsTrue(item) ? "true" : cJSON_IsFalse(item) ? "false" : NULL;
}

bool scalar_number(const cJSON *item, double *number) {
    if (cJSON_IsString(item))
        return number_parse(item->valuestring, number);
    *number = item->valuedouble;
    return cJSON_IsNumber(item) && isfinite(*number);
}

bool scalar_size(const cJSON *item, double *bytes) {
    return cJSON_IsString(item) ? size_parse(item->valuestring, bytes) : scalar_number(item, bytes);
}

bool read_whole(Reader *reader, const cJSON *item, int least, int most, int *number) {
    double value;
    if (!scalar_number(item, &value) || value != floor(value) || value < least || value > most)
        return reader_expected(
            reader, item,
            arena_printf(&reader->arena, "a whole number from %d to %d", least, most));
    *number = (int)value;
    return true;
}

bool read_choice(Reader *reader, const cJSON *item, const char *const *choices, void *field) {
    int *choice = field;
    const char *word = scalar_text(reader, item);
    if (!word)
        return reader_expected(
            reader, item, arena_printf(&reader->sweep->arena, "a word such as \"%s\"", choices[0]));
    Strings names = {0};
    for (*choice = 0; choices[*choice]; ++*choice) {
        if (string_equal(word, choices[*choice]))
            return true;
        list_push(&reader->sweep->arena, &names, choices[*choice]);
    }
    return reader_unknown(reader, item, "value", word, &names);
}

bool read_either(Reader *reader, const cJSON *item, const char *no, const char *yes, bool *flag) {
    const char *const choices[] = {no, yes, NULL};
    int choice = 0;
    bool ok = read_choice(reader, item, choices, &choice);
    *flag = choice == 1;
    return ok;
}

bool read_named_texts(Reader *reader, const cJSON *item, const char *expected, NamedTexts *texts) {
    if (!cJSON_IsObject(item))
        return reader_expected(reader, item, expected);
    for (cJSON *member = item->child; member; member = member->next) {
        NamedText text = {.name = arena_string(&reader->sweep->arena, member->string)};
        if (!read_any_text(reader, member, &text.value))
            return false;
        list_push(&reader->sweep->arena, texts, text);
    }
    return true;
}

bool check_digits_kept(Reader *reader, const cJSON *item) {
    const char *typed = reader_place(reader, item)->typed;
    if (typed)
        reader_warn(reader, item,
                    arena_printf(&reader->arena,
                                 "%s is passed on as %s; put it in quotes to keep it as it is",
                                 typed, number_text(item->valuedouble).string));
    return !cJSON_IsNumber(item) || fabs(item->valuedouble) < 0x1p53 ||
           reader_fail(reader, item, "a number this large would lose digits; put it in quotes");
}

bool read_any_text(Reader *reader, cJSON *item, void *field) {
    const char **text = field;
    if (!check_digits_kept(reader, item))
        return false;
    *text = scalar_text(reader, item);
    return *text || reader_expected(reader, item, "text");
}

bool read_text(Reader *reader, cJSON *item, void *field) {
    const char **text = field;
    *text = scalar_text(reader, item);
    return (*text && **text) || reader_expected(reader, item, "text");
}

bool read_texts(Reader *reader, cJSON *item, void *field) {
    EACH_OF_ONE_OR_MANY (member, item) {
        const char *text;
        if (!read_text(reader, member, &text))
            return false;
        list_push(&reader->sweep->arena, (Strings *)field, text);
    }
    return true;
}

bool read_flag(Reader *reader, cJSON *item, void *field) {
    const char *word = scalar_text(reader, item);
    *(bool *)field = string_equal(word, "true");
    return *(bool *)field || string_equal(word, "false") ||
           reader_expected(reader, item, "true or false");
}

bool read_number(Reader *reader, cJSON *item, void *field) {
    return scalar_size(item, field) || reader_expected(reader, item, "a number");
}

bool read_distance(Reader *reader, cJSON *item, void *field) {
    return read_number(reader, item, field) &&
           (*(double *)field >= 0 || reader_expected(reader, item, "a number from 0 up"));
}

bool read_count(Reader *reader, cJSON *item, void *field) {
    return read_whole(reader, item, 1, MAX_REPEATS, field);
}

bool read_count_or_0(Reader *reader, cJSON *item, void *field) {
    return read_whole(reader, item, 0, MAX_REPEATS, field);
}

bool read_duration(Reader *reader, cJSON *item, void *field) {
    const char *text = scalar_text(reader, item);
    return (text && duration_parse(text, field)) ||
           reader_expected(
               reader, item,
               "seconds above 0, or a time such as \"90s\", \"10m\", \"8h\" or \"08:00:00\"");
}

bool read_fraction(Reader *reader, cJSON *item, void *field) {
    const char *text = scalar_text(reader, item);
    return (text && fraction_parse(text, field)) ||
           reader_expected(reader, item, "a percentage such as \"1%\", or a fraction below 1");
}

bool settings_have_key(const Setting *table, const char *key) {
    while (table->key && !string_equal(table->key, key))
        table++;
    return table->key != NULL;
}
