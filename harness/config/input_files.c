/* Reads a variant's "files" and "build_files". */
#include "config/parts.h"

#include "base/files.h"

#include <string.h>

static bool read_replacements(Reader *reader, cJSON *item, void *target) {
    NamedTexts pairs = {0};
    if (json_member(item, ""))
        return reader_fail_at_key(reader, json_member(item, ""), "the text to find is empty");
    if (!read_named_texts(reader, item, "an object of the text to find and what replaces it",
                          &pairs))
        return false;
    LIST_EACH (pair, pairs)
        list_push(&reader->sweep->arena, &((InputFile *)target)->replacements,
                  (Replacement){pair->name, pair->value});
    return true;
}

/* Turns "template": PATH into "text": CONTENT, so that a stored sweep does not need the file. */
static bool inline_template(Reader *reader, cJSON *object) {
    cJSON *item = json_member(object, "template");
    const char *name;
    if (!item)
        return true;
    if (!read_text(reader, item, &name))
        return false;
    if (json_member(object, "text") || !reader->config_dir)
        return reader_fail(reader, object, "expected one of \"text\", \"template\" and \"copy\"");
    Text content SCOPED(text_release) = {0};
    if (!file_read(path_join(&reader->arena, reader->config_dir, name), MAX_CONFIG_BYTES, &content,
                   reader->error))
        return reader_fail(reader, item, "%s", reader->error->message);
    if (strlen(text_string(&content)) != content.length)
        return reader_fail(reader, item, "%s is not text; use \"copy\" for it", name);
    reader_place_like(reader, cJSON_AddStringToObject(object, "text", text_string(&content)), item);
    cJSON_DeleteItemFromObjectCaseSensitive(object, "template");
    return true;
}

static bool read_input_file(Reader *reader, cJSON *item, InputFile *file) {
    static const Setting table[] = {{"text", read_any_text, offsetof(InputFile, text)},
                                    {"template", NULL, 0},
                                    {"copy", read_text, offsetof(InputFile, path)},
                                    {"replace", read_replacements, 0},
                                    {0}};
    if (!cJSON_IsObject(item))
        return read_any_text(reader, item, &file->text);
    if (!inline_template(reader, item) || !settings_read(reader, item, table, file))
        return false;
    if (!file->text == !file->path)
        return reader_fail(reader, item, "expected one of \"text\", \"template\" and \"copy\"");
    return file->path || !file->replacements.count ||
           reader_fail(reader, item, "\"replace\" goes with \"copy\"");
}

static bool stays_inside(const char *name) {
    return *name && *name != '/' && !string_equal(name, "..") && !string_starts_with(name, "../") &&
           !string_ends_with(name, "/..") && !strstr(name, "/../");
}

/* The parts of a name, each with a slash after it, however the name is spelt. */
static const char *plain_name(Arena *arena, const char *name) {
    const char *plain = "";
    for (char *rest = arena_string(arena, name), *part; (part = strsep(&rest, "/"));)
        if (*part && !string_equal(part, "."))
            plain = arena_printf(arena, "%s%s/", plain, part);
    return plain;
}

/* Files are written in order, so a folder's copy goes before those that are to replace its own. */
static void add_before_contents(Reader *reader, InputFiles *files, InputFile file) {
    Arena arena SCOPED(arena_release) = {0};
    const char *name = plain_name(&arena, file.name);
    size_t at = 0;
    while (at < files->count &&
           !string_starts_with(plain_name(&arena, files->items[at].name), name))
        at++;
    list_push(&reader->sweep->arena, files, file);
    memmove(&files->items[at + 1], &files->items[at], (files->count - 1 - at) * sizeof file);
    files->items[at] = file;
}

bool read_input_files(Reader *reader, cJSON *item, void *field) {
    if (!cJSON_IsObject(item))
        return reader_expected(reader, item, "an object such as {\"input.txt\": \"n = {n}\"}");
    for (cJSON *member = item->child; member; member = member->next) {
        InputFile file = {.name = arena_string(&reader->sweep->arena, member->string)};
        if (!stays_inside(file.name))
            return reader_fail_at_key(reader, member,
                                      "expected a file name inside the working folder");
        if (!read_input_file(reader, member, &file))
            return false;
        add_before_contents(reader, field, file);
    }
    return true;
}
