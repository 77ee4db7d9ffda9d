/* Reads JSON objects into structs through tables of their keys, with errors that say where in the
 * config the mistake is. */
#pragma once

#include "base/json.h"
#include "model/sweep.h"

enum { MAX_CONFIG_BYTES = 1 << 20, MAX_NESTING = 32 };

/* Where a value was written. */
typedef struct {
    const char *file;
    int line, column;         /* of the value, from 1; 0 if the text was not a file */
    int key_line, key_column; /* of its key; 0 if it has none */
    const char *key;          /* its own key, or that of the list it is in */
    const char *typed; /* a number as it was typed, if its fraction ends in a zero that is lost */
} Place;

typedef LIST(cJSON *) Documents;

/* One reader serves a config and the catalogues and overrides that go into it. */
typedef struct {
    Sweep *sweep; /* its arena holds what is read */
    Error *error;
    const char *config_dir; /* NULL for a stored config */
    bool fills_revisions;   /* as in ConfigOrigin */
    size_t axis_values;     /* how many have been read so far */
    Documents catalogues;   /* there are none for a stored config */
    Documents of_workload;  /* those of the workload that the config chooses */
    HashIndex places;       /* from the address of a cJSON item to its Place */
    Arena arena;            /* holds the places */
} Reader;

void reader_release(Reader *reader);

/* Parses JSON and keeps the place of every value. Takes UTF-8, or UTF-16 with a BOM, and allows
 * comments and trailing commas. Refuses duplicate keys, and all that cJSON would misread in
 * silence. Returns NULL on failure. */
cJSON *document_parse(Reader *reader, const char *file, const char *bytes, size_t length);

/* An item that was made rather than read is placed at the config as a whole. */
const Place *reader_place(const Reader *reader, const cJSON *item) NEVER_NULL;
void reader_set_place(Reader *reader, const cJSON *item, Place place);
/* Gives `item` the place of `model`, and returns it. */
cJSON *reader_place_like(Reader *reader, cJSON *item, const cJSON *model);
/* A deep copy whose items have the places of the originals. */
cJSON *reader_copy(Reader *reader, const cJSON *item) NEVER_NULL;

/* Gives `object` a copy of each member of `source` that it lacks, if `source` is an object. */
void reader_fill_in(Reader *reader, cJSON *object, const cJSON *source);
/* The beginning of a message about the item, for a mistake that shows only later. */
const char *reader_place_text(Reader *reader, const cJSON *item) NEVER_NULL;

/* Each sets the error "FILE:LINE:COLUMN: KEY: message" and is false. */
#define reader_fail(reader, item, ...) (reader_format(reader, item, false, __VA_ARGS__), false)
#define reader_fail_at_key(reader, item, ...)                                                      \
    (reader_format(reader, item, true, __VA_ARGS__), false)
/* The message is "expected WHAT, found VALUE". */
#define reader_expected(reader, item, what) (reader_format_expected(reader, item, what), false)
/* The message is "unknown WHAT "WORD"; did you mean ...", at the key if `word` is the item's key.
 */
#define reader_unknown(reader, item, what, word, names)                                            \
    (reader_format_unknown(reader, item, what, word, names), false)

void reader_format(Reader *reader, const cJSON *item, bool at_key, const char *format, ...)
    PRINTF_LIKE(4);
void reader_format_expected(Reader *reader, const cJSON *item, const char *what);
void reader_format_unknown(Reader *reader, const cJSON *item, const char *what, const char *word,
                           const Strings *names);
/* Adds a warning, placed at the item's key, to the sweep, unless it has that one already. */
void reader_warn(Reader *reader, const cJSON *item, const char *message);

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
    for (cJSON * (member) = (item) && cJSON_IsArray(item) ? (item)->child : (item); (member);      \
         (member) = (member) == (item) ? NULL : (member)->next)

/* Gives a string as it is, a number or boolean as text, and NULL for anything else. */
const char *scalar_text(Reader *reader, const cJSON *item);
/* Refuses a number too large for a double to keep every digit that was typed, and warns of one
 * that loses a final zero, as the version 3.10 does. */
bool check_digits_kept(Reader *reader, const cJSON *item);
/* These two take a number in quotes too. */
bool scalar_number(const cJSON *item, double *number);
bool read_whole(Reader *reader, const cJSON *item, int least, int most, int *number);
/* Sets an int or an enum to the item's position among `choices`, which end with NULL. */
bool read_choice(Reader *reader, const cJSON *item, const char *const *choices, void *field);
/* Sets a bool to whether the item is the second of two words. */
bool read_either(Reader *reader, const cJSON *item, const char *no, const char *yes, bool *flag);
/* Reads an object whose members are all text. `expected` describes it in an error. */
bool read_named_texts(Reader *reader, const cJSON *item, const char *expected, NamedTexts *texts);

/* The comment on each of these gives the type of its field. */
ReadSetting read_text;       /* const char *, not empty */
ReadSetting read_any_text;   /* const char * */
ReadSetting read_texts;      /* Strings, from a list or one value */
ReadSetting read_flag;       /* bool */
ReadSetting read_number;     /* double */
ReadSetting read_distance;   /* double, from 0 */
ReadSetting read_count;      /* int, from 1 */
ReadSetting read_count_or_0; /* int */
ReadSetting read_duration;   /* double, in seconds */
ReadSetting read_fraction;   /* double, from "1%" or 0.01 */
/* Reads a number, which may be written as "64K" or "2^20". */
bool scalar_size(const cJSON *item, double *bytes);

bool settings_have_key(const Setting *table, const char *key);
