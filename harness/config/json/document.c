/* JSON as people save it, parsed so that every value remembers its place for error messages. */
#include "config/json/settings.h"

#include <ctype.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

/* A pass over the text comes before cJSON, which knows no comments, reports no causes and keeps no
 * positions. */
typedef struct {
    Reader *reader;
    LIST(Place) places; /* of every value, in the order in which they begin */
    char *at, *end;
    Place here;
    char key[64]; /* the key being read, for messages */
} Scanner;

static bool fail(const Scanner *scan, const char *message) {
    Text key SCOPED(text_release) = {0};
    text_add_one_line(&key, scan->key);
    return error_usage(scan->reader->error, "%s:%d:%d: %s%s%s", scan->here.file, scan->here.line,
                       scan->here.column, text_string(&key), *scan->key ? ": " : "", message);
}

static bool looking_at(const Scanner *scan, const char *text) {
    return string_starts_with(scan->at, text);
}

/* Columns count characters, and CR, LF and CRLF each end a line. */
static void advance(Scanner *scan, size_t bytes) {
    for (; bytes && scan->at < scan->end; bytes--, scan->at++) {
        if (*scan->at == '\n' || (*scan->at == '\r' && scan->at[1] != '\n')) {
            scan->here.line++;
            scan->here.column = 1;
        } else if ((*scan->at & 0xC0) != 0x80) {
            scan->here.column++;
        }
    }
}

static void blank_out(Scanner *scan, size_t bytes) {
    char *from = scan->at;
    advance(scan, bytes);
    memset(from, ' ', (size_t)(scan->at - from));
}

static bool fail_expecting(const Scanner *scan, const char *what) {
    const char *hint = "";
    if (scan->at == scan->end)
        hint = ", but the text ends here";
    else if (*scan->at == '\0')
        hint = ", found a NUL byte; save the file as UTF-8";
    else if (*scan->at == '\'' || looking_at(scan, "\u201C") || looking_at(scan, "\u201D") ||
             looking_at(scan, "\u2018"))
        hint = "; JSON needs straight double quotes (\")";
    else if (*scan->at == '#')
        hint = "; comments begin with //";
    else if (isalpha((unsigned char)*scan->at))
        hint = "; words go in double quotes";
    return fail(scan, arena_printf(&scan->reader->arena, "expected %s%s", what, hint));
}

static bool skip_blanks(Scanner *scan) {
    for (;;) {
        if (*scan->at && strchr(" \t\r\n", *scan->at)) {
            advance(scan, 1);
        } else if (looking_at(scan, "\xC2\xA0")) { /* a no-break space, pasted from a page */
            blank_out(scan, 2);
        } else if (looking_at(scan, "//")) {
            blank_out(scan, strcspn(scan->at, "\r\n"));
        } else if (looking_at(scan, "/*")) {
            const char *close = strstr(scan->at + 2, "*/");
            if (!close)
                return fail(scan, "this comment is never closed with */");
            blank_out(scan, (size_t)(close + 2 - scan->at));
        } else {
            return true;
        }
    }
}

/* The value of the \uXXXX at `text`, or -1. */
static long unicode_escape(const char *text) {
    char digits[5] = "";
    if (!string_starts_with(text, "\\u") || strspn(text + 2, "0123456789abcdefABCDEF") < 4)
        return -1;
    memcpy(digits, text + 2, 4);
    return strtol(digits, NULL, 16);
}

/* The length of the escape at `text`, or 0 if cJSON would refuse it or cut the string there. */
static size_t escape_length(const char *text) {
    if (text[1] && strchr("\"\\/bfnrt", text[1]))
        return 2;
    long code = unicode_escape(text);
    if (code >= 0xD800 && code <= 0xDBFF) {
        long low = unicode_escape(text + 6);
        return low >= 0xDC00 && low <= 0xDFFF ? 12 : 0;
    }
    return code > 0 && (code < 0xDC00 || code > 0xDFFF) ? 6 : 0;
}

static bool scan_string(Scanner *scan) {
    for (advance(scan, 1); *scan->at != '"';) {
        if (scan->at == scan->end || *scan->at == '\n' || *scan->at == '\r')
            return fail(scan, "expected a closing \" before the end of the line");
        if ((unsigned char)*scan->at < ' ' && *scan->at != '\t')
            return fail(scan, "a control character in a string; save the file as UTF-8");
        size_t length = *scan->at == '\\' ? escape_length(scan->at)
                                          : utf8_length(scan->at, (size_t)(scan->end - scan->at));
        if (!length)
            return fail(scan, *scan->at == '\\' ? "not a valid escape; write a backslash as \\\\"
                                                : "not valid UTF-8; save the file as UTF-8");
        advance(scan, length);
    }
    advance(scan, 1);
    return true;
}

static bool scan_number(Scanner *scan) {
    enum { LONGEST_THAT_CJSON_READS = 63 };
    size_t length = strspn(scan->at, "0123456789+-.eE");
    char *end;
    (void)strtod(scan->at, &end);
    if (end != scan->at + length || isalpha((unsigned char)*end) || *end == '%')
        return fail(
            scan,
            "expected a plain number; text such as \"16x16\" or \"10m\" goes in double quotes");
    if (length > LONGEST_THAT_CJSON_READS)
        return fail(scan, "this number has too many digits");

    if (scan->here.column > 1 && scan->at[-1] == ',' && scan->at[0] == '0' &&
        strspn(scan->at, "0123456789") == 3)
        return fail(scan, "this looks like the end of a number with commas; write 10,000 as 10000");
    /* People write 2.0 for 2 all the time, so that is not worth a warning. */
    const char *point = memchr(scan->at, '.', length);
    if (point && end[-1] == '0' && end - point > 2 &&
        point + 1 + strspn(point + 1, "0123456789") == end)
        scan->places.items[scan->places.count - 1].typed =
            arena_copy(&scan->reader->arena, scan->at, length);
    advance(scan, length);
    return true;
}

static bool scan_key(Scanner *scan) {
    if (*scan->at != '"')
        return fail_expecting(scan, "a key in double quotes");
    scan->here.key_line = scan->here.line;
    scan->here.key_column = scan->here.column;
    const char *start = scan->at + 1;
    if (!scan_string(scan))
        return false;
    snprintf(scan->key, sizeof scan->key, "%.*s", (int)(scan->at - 1 - start), start);
    if (!skip_blanks(scan))
        return false;
    if (*scan->at != ':')
        return fail_expecting(scan, "':'");
    advance(scan, 1);
    return skip_blanks(scan);
}

static bool scan_value(Scanner *scan, int depth);

static bool scan_members(Scanner *scan, char closer, int depth) {
    if (depth > MAX_NESTING)
        return fail(scan, "nested more deeply than the limit of 32 levels");
    advance(scan, 1);
    if (!skip_blanks(scan))
        return false;
    while (*scan->at != closer) {
        if ((closer == '}' && !scan_key(scan)) || !scan_value(scan, depth) || !skip_blanks(scan))
            return false;
        if (*scan->at == closer)
            break;
        if (*scan->at != ',')
            return fail_expecting(scan, closer == '}' ? "',' or '}'" : "',' or ']'");
        char *comma = scan->at;
        advance(scan, 1);
        if (closer == '}')
            scan->key[0] = '\0';
        if (!skip_blanks(scan))
            return false;
        if (*scan->at == closer)
            *comma = ' ';
    }
    advance(scan, 1);
    return true;
}

static bool scan_value(Scanner *scan, int depth) {
    static const char *const words[] = {"true", "false", "null"};
    list_push(&scan->reader->arena, &scan->places, scan->here);
    scan->here.key_line = 0;
    if (*scan->at == '{' || *scan->at == '[')
        return scan_members(scan, *scan->at == '{' ? '}' : ']', depth + 1);
    if (*scan->at == '"')
        return scan_string(scan);
    if (*scan->at == '-' || isdigit((unsigned char)*scan->at))
        return scan_number(scan);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (looking_at(scan, words[i])) {
            advance(scan, strlen(words[i]));
            return true;
        }
    }
    return fail_expecting(scan, "a value");
}

/* Checks the text, and blanks out its comments and trailing commas. */
static bool scan_document(Scanner *scan) {
    if (!skip_blanks(scan) || !scan_value(scan, 0) || !skip_blanks(scan))
        return false;
    scan->key[0] = '\0';
    return scan->at == scan->end || fail(scan, "expected the end of the file, found trailing text");
}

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
    HashIndex seen SCOPED(hash_index_release) = {0};
    for (cJSON *child = item->child; child; child = child->next) {
        if (!attach_places(reader, child, place.key, next))
            return false;
        if (child->string && !hash_index_add(&seen, hash_string(0, child->string)))
            return reader_fail_at_key(
                reader, child, "duplicate key; it is also on line %d",
                reader_place(reader, json_member(item, child->string))->key_line);
    }
    return true;
}

cJSON *document_parse(Reader *reader, const char *file, const char *bytes, size_t length) {
    Text text SCOPED(text_release) = {0};
    text_add(&text, "");
    if (!add_as_utf8(&text, bytes, length)) {
        error_format(reader->error, ERROR_USAGE, "%s: cannot be read as UTF-16; save it as UTF-8",
                     file);
        return NULL;
    }
    Scanner scan = {.reader = reader,
                    .at = text.bytes,
                    .end = text.bytes + text.length,
                    .here = {.file = file, .line = 1, .column = 1}};
    if (!scan_document(&scan))
        return NULL;
    const Place *places = scan.places.items;
    cJSON *root = cJSON_ParseWithLengthOpts(text.bytes, text.length + 1, NULL, true);
    if (!root)
        error_format(reader->error, ERROR_USAGE, "%s:1:1: not valid JSON", file);
    else if (attach_places(reader, root, NULL, &places))
        return root;
    cJSON_Delete(root);
    return NULL;
}
