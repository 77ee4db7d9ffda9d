#include "base/pattern.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    MOST_PATTERN_BYTES = 1000,
    HEAP_LIMIT_KIB = 64 << 10,
    /* A step is about the time to pass one byte. Trying one item of a pattern costs several. */
    STEPS_PER_ITEM = 16,
    STEPS_PER_BYTE = 200,
    STEPS_FOR_ANY_TEXT = 50000000
};

/* The length of the escape, the set in [ ] or the one byte at `at`. */
static size_t item_length(const char *at) {
    if (*at == '\\')
        return at[1] ? 2 : 1;
    if (*at != '[')
        return 1;
    const char *end = at + 1 + (at[1] == '^');
    end += *end == ']';
    while (*end && *end != ']') {
        const char *class_end = string_starts_with(end, "[:") ? strstr(end, ":]") : NULL;
        if (class_end)
            end = class_end + 2;
        else
            end += *end == '\\' && end[1] ? 2 : 1;
    }
    return (size_t)(end - at) + (*end == ']');
}

static bool mentions_line_break(const char *text) {
    return string_matches(text, "*\n*|*\\n*|*\\R*|*\\s*|*[:space:]*|*(?s*");
}

const char *pattern_find_placeholder(const char *text, size_t *length) {
    for (const char *at = text; *at; at += item_length(at)) {
        if (*at == '\\' && at[1] && strchr("pPxkgNo", at[1]) && at[2] == '{') {
            at += 2; /* These braces belong to the escape, as in \p{L}. */
        } else if (*at == '{' && (isalpha((unsigned char)at[1]) || at[1] == '_') &&
                   strchr(at, '}')) {
            *length = strcspn(at, "}") + 1;
            return at;
        }
    }
    return NULL;
}

void pattern_add_literal(Text *pattern, const char *literal) {
    for (; *literal; literal++) {
        if (strchr("\\^$.|?*+()[]{}", *literal))
            text_add_char(pattern, '\\');
        text_add_char(pattern, *literal);
    }
}

/* Whether a match may begin with something other than the pattern's first item. */
static bool has_other_beginnings(const char *text) {
    for (const char *at = text; *at; at += item_length(at))
        if (*at == '|' || (*at == ')' && at[1] && strchr("?*{", at[1])) ||
            (*at == '\\' && at[1] && strchr("123456789gk", at[1])))
            return true;
    return false;
}

/* A search for "[0-9.]+ ms" starts again at every one of a million progress dots. If it fails at
 * the first of a run it fails at them all, so it may start only there, or where the search does. */
static void add_start_guard(Text *out, const char *text) {
    const char *item = text + strspn(text, "(");
    bool is_set = *item == '[' || (*item == '\\' && item[1] && strchr("dDsSwW", item[1]));
    size_t length = item_length(item);
    if (is_set && (item[length] == '+' || item[length] == '*') && !has_other_beginnings(text))
        text_printf(out, "(?:\\G|(?<!%.*s))", (int)length, item);
}

/* PCRE2 lacks grep's edges of a word, and only its later versions read {,3} as a repeat. */
static const char *translate(Arena *arena, const char *text) {
    Text out = {0};
    add_start_guard(&out, text);
    for (size_t length; *text; text += length) {
        length = item_length(text);
        if (string_starts_with(text, "\\<"))
            text_add(&out, "\\b(?=\\w)");
        else if (string_starts_with(text, "\\>"))
            text_add(&out, "\\b(?<=\\w)");
        else if (string_starts_with(text, "{,") && isdigit((unsigned char)text[2]))
            text_add(&out, "{0");
        else
            text_add_bytes(&out, text, length);
    }
    return text_finish(&out, arena);
}

static void *allocate_in_arena(size_t size, void *arena) {
    return arena_array(arena, size, 1);
}

static void leave_to_arena(void *block, void *arena) {
    (void)block;
    (void)arena;
}

bool pattern_compile(Pattern *pattern, Arena *arena, const char *text, Error *error) {
    if (strlen(text) > MOST_PATTERN_BYTES)
        return error_usage(error, "it is longer than the limit of %d bytes", MOST_PATTERN_BYTES);
    pcre2_compile_context *context = pcre2_compile_context_create(
        pcre2_general_context_create(allocate_in_arena, leave_to_arena, arena));
    pcre2_set_newline(context, PCRE2_NEWLINE_LF);
    int failure;
    size_t offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)translate(arena, text), PCRE2_ZERO_TERMINATED,
                      PCRE2_UTF | PCRE2_MULTILINE | PCRE2_AUTO_CALLOUT | PCRE2_NEVER_BACKSLASH_C,
                      &failure, &offset, context);
    if (!code) {
        PCRE2_UCHAR message[200];
        pcre2_get_error_message(failure, message, sizeof message);
        return error_usage(error, "%s", (const char *)message);
    }
    uint32_t groups = 0;
    pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &groups);
    *pattern = (Pattern){text, groups, mentions_line_break(text), code};
    return true;
}

/* PCRE2 calls this before each item. Its own limit starts afresh at every position, and takes a
 * pass over a long run of characters for one step. */
static int count_steps(pcre2_callout_block *block, void *data) {
    Matcher *matcher = data;
    matcher->steps_left -=
        STEPS_PER_ITEM + llabs((long long)block->current_position - (long long)matcher->position);
    matcher->position = block->current_position;
    return matcher->steps_left < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

void matcher_begin(Matcher *matcher, const Pattern *pattern, size_t text_bytes) {
    *matcher = (Matcher){.pattern = pattern,
                         .data = pcre2_match_data_create((uint32_t)pattern->groups + 1, NULL),
                         .trial_data = pcre2_match_data_create((uint32_t)pattern->groups + 1, NULL),
                         .context = pcre2_match_context_create(NULL),
                         .steps_left = STEPS_FOR_ANY_TEXT + STEPS_PER_BYTE * (int64_t)text_bytes};
    pcre2_set_callout(matcher->context, count_steps, matcher);
    pcre2_set_heap_limit(matcher->context, HEAP_LIMIT_KIB);
    pcre2_set_match_limit(matcher->context, UINT32_MAX);
}

static bool match_into(pcre2_match_data *data, Matcher *matcher, const char *subject, size_t length,
                       size_t from) {
    if (matcher->gave_up)
        return false;
    matcher->position = from;
    int result = pcre2_match(matcher->pattern->code, (PCRE2_SPTR)subject, length, from,
                             PCRE2_NO_UTF_CHECK, data, matcher->context);
    matcher->gave_up = result < PCRE2_ERROR_NOMATCH;
    return result >= 0;
}

bool matcher_find(Matcher *matcher, const char *subject, size_t length, size_t from, Match *match) {
    if (!match_into(matcher->data, matcher, subject, length, from))
        return false;
    const size_t *offsets = pcre2_get_ovector_pointer(matcher->data);
    *match = (Match){.whole = {offsets[0], offsets[1]}};
    for (size_t number = 1; number <= matcher->pattern->groups && !match->has_group; number++)
        match->has_group = matcher_group(matcher, number, &match->group);
    return true;
}

bool matcher_group(const Matcher *matcher, size_t number, Span *group) {
    const size_t *offsets = pcre2_get_ovector_pointer(matcher->data) + 2 * number;
    *group = (Span){offsets[0], offsets[1]};
    return offsets[0] != PCRE2_UNSET;
}

bool matcher_would_catch(Matcher *matcher, size_t groups, const Text *text, Span place) {
    if (!match_into(matcher->trial_data, matcher, text->bytes, text->length, 0))
        return false;
    const size_t *offsets = pcre2_get_ovector_pointer(matcher->trial_data);
    for (size_t number = 1; groups && number <= matcher->pattern->groups; number++) {
        Span group = {offsets[2 * number], offsets[2 * number + 1]};
        if (group.start == PCRE2_UNSET)
            continue;
        if (group.end > place.start && group.start < place.end)
            return true;
        groups--;
    }
    return false;
}

void matcher_release(Matcher *matcher) {
    pcre2_match_data_free(matcher->trial_data);
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
}
