/* Applies --set KEY=VALUE to a config before it is read. KEY is a top-level key or an axis. VALUE
 * is one value, several with commas between them, or JSON that begins with [ or {.
 * --measure=NAME sets the top-level key even if the user has an axis called "measure". */
#include "config/parts.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* The length of the first value in a list. A chunk stays with its word, as in "dynamic,4". */
static size_t value_length(const char *text, bool chunked) {
    size_t length = strcspn(text, ",");
    if (chunked && text[length] && isdigit((unsigned char)text[length + 1]))
        length += 1 + strcspn(text + length + 1, ",");
    return length;
}

static cJSON *split_at_commas(Arena *arena, const char *text, bool chunked) {
    if (!text[value_length(text, chunked)])
        return cJSON_CreateString(text);
    cJSON *list = cJSON_CreateArray();
    while (*text) {
        text += strspn(text, " ");
        size_t length = value_length(text, chunked);
        cJSON_AddItemToArray(list, cJSON_CreateString(arena_copy(arena, text, length)));
        text += length + (text[length] == ',');
    }
    return list;
}

static void place_all(Reader *reader, const cJSON *item, Place place) {
    reader_set_place(reader, item, place);
    for (const cJSON *child = item->child; child; child = child->next)
        place_all(reader, child, place);
}

/* The object that holds the user's own axis of this name, or NULL. */
static cJSON *holder_of_own_axis(const cJSON *config, const char *name) {
    cJSON *axes = json_member(config, "axes"), *tuning = json_member(config, "tuning");
    return json_member(axes, name) ? axes : json_member(tuning, name) ? tuning : NULL;
}

/* Whether the text spells a number as JSON would, and a double keeps all its digits. */
static bool spells_number(const char *text, double *number) {
    const char *digits = text + (*text == '-');
    return isdigit((unsigned char)digits[0]) &&
           !(digits[0] == '0' && isdigit((unsigned char)digits[1])) && !strpbrk(text, "dD") &&
           number_parse(text, number) && fabs(*number) < 0x1p53;
}

/* A word means what it would among the values that the config lists for the axis. It is the object
 * of that name if there is one, and a number if the config lists nothing but numbers. */
static cJSON *as_listed(Reader *reader, const cJSON *word, cJSON *listed) {
    bool numbers = true;
    EACH_OF_ONE_OR_MANY (entry, listed) {
        const cJSON *name = json_member(entry, "name");
        if (name && string_equal(scalar_text(reader, name), word->valuestring))
            return reader_copy(reader, entry);
        numbers = numbers && !name && !cJSON_IsString(entry);
    }
    double number;
    return reader_place_like(reader,
                             numbers && spells_number(word->valuestring, &number)
                                 ? cJSON_CreateNumber(number)
                                 : cJSON_CreateString(word->valuestring),
                             word);
}

/* Takes the place of `words`, which is one word or a list of them. */
static cJSON *all_as_listed(Reader *reader, cJSON *words, cJSON *listed) {
    cJSON *values = reader_place_like(reader, cJSON_CreateArray(), words);
    EACH_OF_ONE_OR_MANY (word, words)
        cJSON_AddItemToArray(values, as_listed(reader, word, listed));
    cJSON_Delete(words);
    return values;
}

static bool apply(Reader *reader, cJSON *config, const char *assignment) {
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment)
        return error_usage(reader->error, "--set %s: expected KEY=VALUE, such as threads=1,2,4",
                           assignment);
    bool is_option = string_starts_with(assignment, "--measure=");
    const char *key = is_option
                          ? "measure"
                          : arena_copy(&reader->arena, assignment, (size_t)(equals - assignment));
    const char *text = equals + 1;
    const char *origin =
        arena_printf(&reader->arena, "%s%.200s", is_option ? "" : "--set ", assignment);
    cJSON *holder = is_option ? NULL : holder_of_own_axis(config, key);
    int declared = holder || is_option ? -1 : axes_find(reader->sweep, key, &(Strings){0});
    const Axis *axis = declared < 0 ? NULL : &reader->sweep->axes.items[declared];
    bool is_json = *text == '[' || *text == '{';
    cJSON *value = is_json ? document_parse(reader, origin, text, strlen(text))
                           : split_at_commas(&reader->arena, text, axis && axis->chunked);
    if (!value)
        return false;
    place_all(reader, value, (Place){.file = origin, .key = key});
    if (holder && !is_json)
        value = all_as_listed(reader, value, json_member(holder, key));
    json_put(holder ? holder : config, axis ? axis->key : key, value);
    return true;
}

bool overrides_apply(Reader *reader, cJSON *config, const Strings *assignments,
                     OverrideStage stage) {
    LIST_EACH (assignment, *assignments) {
        bool early = string_starts_with(*assignment, "workload=") ||
                     string_starts_with(*assignment, "declared_axes=");
        if (early == (stage == BEFORE_DECLARATIONS) && !apply(reader, config, *assignment))
            return false;
    }
    return true;
}

static bool assigns_to(const char *assignment, const char *key) {
    return key && string_starts_with(assignment, key) && assignment[strlen(key)] == '=';
}

void overrides_mark_axes(Sweep *sweep, const Strings *assignments) {
    LIST_EACH (axis, sweep->axes)
        LIST_EACH (assignment, *assignments)
            if (assigns_to(*assignment, axis->name) || assigns_to(*assignment, axis->key))
                axis->overridden = true;
}
