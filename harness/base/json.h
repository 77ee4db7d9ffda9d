/* Shorthand over cJSON for what we write ourselves. Configs are read by config/json/document.c. */
#pragma once

#include "base/hash.h"

#include <cjson/cJSON.h>

/* An absent member, or one of another type, gives NULL, NAN or false. Keys match exactly. */
cJSON *json_member(const cJSON *object, const char *key);
const char *json_string(const cJSON *object, const char *key);
double json_number(const cJSON *object, const char *key);
bool json_flag(const cJSON *object, const char *key);

/* A number with every digit kept, which cJSON's own printing does not promise. NAN is null. */
cJSON *json_exact(double number);
/* Does that for every number in a document, which is then fit only for printing. */
void json_make_numbers_exact(cJSON *item);
/* Each adds nothing for a NULL string, a NAN or false. Strings are made valid UTF-8. */
void json_add_string(cJSON *object, const char *key, const char *string);
void json_add_number(cJSON *object, const char *key, double number);
void json_add_flag(cJSON *object, const char *key, bool flag);
void json_add_hash(cJSON *object, const char *key, Hash hash);
/* Gives the object this member, in the place of one with the same key, or else last. */
void json_put(cJSON *object, const char *key, cJSON *item);

/* Parses all of a NUL-ended text, or gives NULL. The arena owns the result. */
const cJSON *json_parse_into(Arena *arena, const char *text, size_t length);

/* Appends the JSON and a newline. */
void json_print(Text *text, const cJSON *item, bool indented);
