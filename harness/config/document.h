/* JSON as people save it, parsed so that every value remembers its place for error messages. */
#ifndef CONFIG_DOCUMENT_H
#define CONFIG_DOCUMENT_H

#include "base/json.h"
#include "model/sweep.h"

enum { MAX_CONFIG_BYTES = 1 << 20, MAX_NESTING = 32 };

typedef struct {
    const char *file;
    int line, column;         /* of the value, from 1; 0 if the text was not a file */
    int key_line, key_column; /* of its key, if it has one */
    const char *key;          /* its own key, or that of the list it is in */
} Place;

/* The state of reading one config, with the catalogues and overrides that go into it. */
typedef struct {
    Sweep *sweep; /* its arena holds what is read */
    Error *error;
    LIST(Place) places; /* the `valueint` of a cJSON item is its position here */
    size_t axis_values; /* how many there are so far */
    const char *config_dir;
} Reader;

/* Takes UTF-8, or UTF-16 with a BOM; comments and trailing commas. Refuses duplicate keys, and all
 * that cJSON would misread in silence. Returns NULL on failure. */
cJSON *document_parse(Reader *reader, const char *file, const char *bytes, size_t length);
/* Says that `item` and all in it came from `origin` instead of a file. */
void document_claim(Reader *reader, cJSON *item, const char *origin, const char *key);

/* Each sets the error "FILE:LINE:COLUMN: KEY: message" and is false. */
#define reader_fail(reader, item, ...) (reader_format(reader, item, false, __VA_ARGS__), false)
#define reader_fail_at_key(reader, item, ...)                                                      \
    (reader_format(reader, item, true, __VA_ARGS__), false)
/* "expected WHAT, found VALUE" */
#define reader_expected(reader, item, what) (reader_format_expected(reader, item, what), false)
/* "unknown WHAT "WORD"; did you mean ...", at the key if `word` is the item's key. */
#define reader_unknown(reader, item, what, word, names)                                            \
    (reader_format_unknown(reader, item, what, word, names), false)

void reader_format(Reader *reader, const cJSON *item, bool at_key, const char *format, ...)
    PRINTF_LIKE(4);
void reader_format_expected(Reader *reader, const cJSON *item, const char *what);
void reader_format_unknown(Reader *reader, const cJSON *item, const char *what, const char *word,
                           const Strings *names);
/* Adds a warning, placed at the item's key, to the sweep. */
void reader_warn(Reader *reader, const cJSON *item, const char *message);

#endif
