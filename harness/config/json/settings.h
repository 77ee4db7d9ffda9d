/* Reads a JSON object into a struct through a table of its keys. */
#ifndef CONFIG_JSON_SETTINGS_H
#define CONFIG_JSON_SETTINGS_H

#include "config/json/reader.h"

typedef bool ReadSetting(Reader *reader, cJSON *item, void *field);

typedef struct {
    const char *key;   /* NULL ends a table */
    ReadSetting *read; /* NULL for a key that is valid but read elsewhere */
    size_t offset;     /* of the field in the struct; 0 for a reader that takes the whole struct */
} Setting;

/* Refuses keys that are not in the table. */
bool settings_check_keys(Reader *reader, const cJSON *object, const Setting *table);
/* Checks the keys, then reads them in the table's order. */
bool settings_read(Reader *reader, cJSON *object, const Setting *table, void *target);

/* Visits the items of a list, or the item itself if it is not a list. */
#define EACH_OF_ONE_OR_MANY(member, item)                                                          \
    for (cJSON * (member) = cJSON_IsArray(item) ? (item)->child : (item); (member);                \
         (member) = (member) == (item) ? NULL : (member)->next)

/* Gives a string as it is, a number or boolean as text, and NULL for anything else. */
const char *scalar_text(Reader *reader, const cJSON *item);
/* Refuses a number too large for a double to keep every digit that was typed, and warns of one
 * that loses a final zero, as the version 3.10 does. */
bool check_digits_kept(Reader *reader, const cJSON *item);
/* These two take a number in quotes too. */
bool scalar_number(const cJSON *item, double *number);
bool read_whole(Reader *reader, const cJSON *item, int least, int most, int *number);
/* The position of the item among `choices`, which end with NULL. */
bool read_choice(Reader *reader, const cJSON *item, const char *const *choices, int *choice);

/* The comment on each of these gives the type of its field. */
ReadSetting read_text;       /* const char *, not empty */
ReadSetting read_any_text;   /* const char * */
ReadSetting read_texts;      /* Strings, from a list or one value */
ReadSetting read_flag;       /* bool */
ReadSetting read_number;     /* double */
ReadSetting read_count;      /* int, from 1 */
ReadSetting read_count_or_0; /* int */
ReadSetting read_duration;   /* double, in seconds */
ReadSetting read_fraction;   /* double, from "1%" or 0.01 */
/* Reads a number, which may be written as "64K" or "2^20". */
bool scalar_size(const cJSON *item, double *bytes);

#endif
