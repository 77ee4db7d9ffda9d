#include "record/input_lines.h"

#include <ctype.h>
#include <string.h>

static const char *const kind_names[INPUT_KINDS] = {[INPUT_FILE] = "file",
                                                    [INPUT_PROGRAM] = "program",
                                                    [INPUT_PATH_LIBRARY] = "path-library",
                                                    [INPUT_LIBRARY] = "library",
                                                    [INPUT_C_LIBRARY] = "c-library",
                                                    [INPUT_FOLDER] = "folder",
                                                    [INPUT_VARIABLES] = "variables",
                                                    [INPUT_BUILT] = "built",
                                                    [INPUT_REWRITTEN] = "rewritten",
                                                    [INPUT_WRITTEN] = "written"};

/* A file's name need not be UTF-8, and must come back as it was. */
static void add_bytes(cJSON *object, const char *key, const char *path) {
    Text text = {0};
    for (size_t left = strlen(path), length; left; path += length, left -= length) {
        length = *path == '%' ? 0 : utf8_length(path, left);
        if (length)
            text_add_bytes(&text, path, length);
        else
            text_printf(&text, "%%%02x", (unsigned char)*path);
        length += !length;
    }
    json_add_string(object, key, text_string(&text));
    text_release(&text);
}

static const char *parse_bytes(const char *text, Arena *arena) {
    if (!text)
        return NULL;
    char *path = arena_string(arena, text), *end = path;
    for (; *text; text++) {
        *end++ = *text;
        if (*text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            end[-1] = (char)strtol((char[]){text[1], text[2], 0}, NULL, 16);
            text += 2;
        }
    }
    *end = 0;
    return path;
}

static const char *parse_path(const char *text, Arena *arena) {
    return text && *text == '/' ? parse_bytes(text, arena) : NULL;
}

static cJSON *format_input(const Input *input) {
    cJSON *object = cJSON_CreateObject();
    add_bytes(object, kind_names[input->kind], input->path);
    if (input->content != CONTENT_ABSENT)
        json_add_hash(object, "hash", input->content);
    if (input->about)
        add_bytes(object, "about", input->about);
    json_add_flag(object, "build", input->of_build);
    return object;
}

/* A damaged one has no path. */
static Input parse_input(const cJSON *object, Arena *arena) {
    Input input = {.about = parse_bytes(json_string(object, "about"), arena),
                   .of_build = json_flag(object, "build")};
    hash_parse(json_string(object, "hash"), &input.content);
    while (input.kind < INPUT_KINDS && !json_member(object, kind_names[input.kind]))
        input.kind++;
    if (input.kind < INPUT_KINDS &&
        (input.about || (input.kind != INPUT_FOLDER && input.kind != INPUT_VARIABLES)))
        input.path = parse_path(json_string(object, kind_names[input.kind]), arena);
    return input;
}

static size_t number_of(InputTable *table, const Input *input, cJSON *news) {
    size_t *number = hash_index_get(&table->numbers, input_digest(input));
    if (!number) {
        number = arena_new(&table->arena, size_t);
        *number = table->numbers.count;
        hash_index_set(&table->numbers, input_digest(input), number);
        cJSON_AddItemToArray(news, format_input(input));
    }
    return *number;
}

static char *format_ranges(InputTable *table, const InputList *list, cJSON *news) {
    Text ranges = {0};
    for (size_t at = 0; at < list->inputs.count;) {
        size_t first = number_of(table, &list->inputs.items[at++], news), last = first;
        while (at < list->inputs.count &&
               number_of(table, &list->inputs.items[at], news) == last + 1) {
            at++;
            last++;
        }
        text_printf(&ranges, "%s%zu", ranges.length ? "," : "", first);
        if (last > first)
            text_printf(&ranges, "-%zu", last);
    }
    return text_finish(&ranges, &table->arena);
}

cJSON *input_list_format(InputTable *table, const InputList *list) {
    cJSON *object = cJSON_CreateObject(), *news = cJSON_CreateArray();
    size_t known = table->numbers.count;
    Hash address = hash_word(0, (uintptr_t)list);
    if (!hash_index_get(&table->lists, address))
        hash_index_set(&table->lists, address, format_ranges(table, list, news));
    add_bytes(object, "home", list->home);
    json_add_string(object, "files", hash_index_get(&table->lists, address));
    json_add_string(object, "unknown", list->unknown);
    json_add_flag(object, "partial", list->is_partial);
    json_add_flag(object, "empty_folder", list->lists_empty_folder);
    json_add_flag(object, "bypasses_copy", list->bypasses_copy);
    if (news->child) {
        json_add_number(object, "first_new", (double)known);
        cJSON_AddItemToObject(object, "new", news);
    } else {
        cJSON_Delete(news);
    }
    return object;
}

/* No list has a file twice, which bounds what a damaged line can ask for. */
static bool parse_ranges(const InputTable *table, const char *ranges, InputList *list,
                         Arena *arena) {
    while (isdigit((unsigned char)*ranges)) {
        char *end;
        size_t first = strtoul(ranges, &end, 10);
        size_t last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
        for (size_t number = first; number <= last; number++) {
            if (number >= table->inputs.count || list->inputs.count == table->inputs.count ||
                !table->inputs.items[number].path)
                return false;
            list_push(arena, &list->inputs, table->inputs.items[number]);
        }
        ranges = end + (*end == ',');
    }
    return !*ranges;
}

const InputList *input_list_parse(InputTable *table, const cJSON *object, Arena *arena) {
    const cJSON *news = json_member(object, "new");
    if (cJSON_IsArray(news) && json_number(object, "first_new") == (double)table->inputs.count)
        for (const cJSON *each = news->child; each; each = each->next)
            list_push(&table->arena, &table->inputs, parse_input(each, arena));
    const char *home = json_string(object, "home"), *ranges = json_string(object, "files");
    const char *unknown = json_string(object, "unknown");
    bool is_partial = json_flag(object, "partial");
    bool lists_empty_folder = json_flag(object, "empty_folder");
    bool bypasses_copy = json_flag(object, "bypasses_copy");
    Hash digest = hash_string(hash_string(hash_string(is_partial, home), ranges), unknown);
    digest = hash_word(hash_word(digest, lists_empty_folder), bypasses_copy);
    InputList *list = hash_index_get(&table->lists, digest);
    if (list || !ranges)
        return list;
    list = arena_new(arena, InputList);
    *list = (InputList){.home = parse_path(home, arena),
                        .unknown = arena_string(arena, unknown),
                        .is_partial = is_partial,
                        .lists_empty_folder = lists_empty_folder,
                        .bypasses_copy = bypasses_copy};
    if (!list->home || !parse_ranges(table, ranges, list, arena))
        return NULL;
    hash_index_set(&table->lists, digest, list);
    return list;
}

void input_table_release(InputTable *table) {
    hash_index_release(&table->numbers);
    hash_index_release(&table->lists);
    arena_release(&table->arena);
    *table = (InputTable){0};
}
