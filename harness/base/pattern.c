#include "base/pattern.h"

#include "base/pattern_syntax.h"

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

static void *allocate_in_arena(size_t size, void *arena) {
    return arena_array(arena, size, 1);
}

static void leave_to_arena(void *block, void *arena) {
    (void)block;
    (void)arena;
}

/* `as_posix` reads backslashes as POSIX does: within [ ], and before a letter of no meaning. */
static pcre2_code *compile(Arena *arena, const char *text, uint32_t options, bool as_posix,
                           int *code) {
    pcre2_compile_context *context = pcre2_compile_context_create(
        pcre2_general_context_create(allocate_in_arena, leave_to_arena, arena));
    pcre2_set_newline(context, PCRE2_NEWLINE_LF);
    pcre2_set_compile_extra_options(context, as_posix ? PCRE2_EXTRA_BAD_ESCAPE_IS_LITERAL : 0);
    size_t offset;
    return pcre2_compile((PCRE2_SPTR)pattern_translate(arena, text, as_posix),
                         PCRE2_ZERO_TERMINATED,
                         options | PCRE2_MULTILINE | PCRE2_AUTO_CALLOUT | PCRE2_NEVER_BACKSLASH_C,
                         code, &offset, context);
}

bool pattern_compile(Pattern *pattern, Arena *arena, const char *text, Error *error) {
    if (strlen(text) > MOST_PATTERN_BYTES)
        return error_usage(error, "it is longer than the limit of %d bytes", MOST_PATTERN_BYTES);
    *pattern = (Pattern){.text = text,
                         .spans_lines = pattern_mentions_line_break(text),
                         .takes_longest = pattern_is_plain_posix(text)};
    int code, ignored;
    pattern->by_character = compile(arena, text, PCRE2_UTF, false, &code);
    bool as_posix = !pattern->by_character && pattern->takes_longest;
    if (as_posix)
        pattern->by_character = compile(arena, text, PCRE2_UTF, true, &ignored);
    if (!pattern->by_character) {
        PCRE2_UCHAR message[200];
        pcre2_get_error_message(code, message, sizeof message);
        return error_usage(error, "%s", (const char *)message);
    }
    if (pattern->takes_longest)
        pattern->by_byte = compile(arena, text, 0, as_posix, &ignored);
    uint32_t groups = 0;
    pcre2_pattern_info(pattern->by_character, PCRE2_INFO_CAPTURECOUNT, &groups);
    pattern->groups = groups;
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
                         .data = pcre2_match_data_create(2, NULL),
                         .context = pcre2_match_context_create(NULL),
                         .steps_left = STEPS_FOR_ANY_TEXT + STEPS_PER_BYTE * (int64_t)text_bytes};
    pcre2_set_callout(matcher->context, count_steps, matcher);
    pcre2_set_heap_limit(matcher->context, HEAP_LIMIT_KIB);
    pcre2_set_match_limit(matcher->context, UINT32_MAX);
}

static bool run(Matcher *matcher, const pcre2_code *code, const char *subject, Span within,
                uint32_t options, Match *match) {
    matcher->position = within.start;
    int result = pcre2_match(code, (PCRE2_SPTR)subject, within.end, within.start,
                             options | PCRE2_NO_UTF_CHECK, matcher->data, matcher->context);
    matcher->gave_up = matcher->gave_up || result < PCRE2_ERROR_NOMATCH;
    if (result < 0)
        return false;
    const size_t *offsets = pcre2_get_ovector_pointer(matcher->data);
    *match = (Match){.whole = {offsets[0], offsets[1]},
                     .group = {offsets[2], offsets[3]},
                     .has_group = result != 1 && offsets[2] != PCRE2_UNSET};
    return true;
}

/* PCRE2's other algorithm finds the longest match but no groups, so the usual one is then made to
 * end at the same place. */
static void lengthen(Matcher *matcher, const pcre2_code *code, const char *subject, size_t length,
                     Match *match) {
    int workspace[1000];
    if (pcre2_dfa_match(code, (PCRE2_SPTR)subject, length, match->whole.start,
                        PCRE2_ANCHORED | PCRE2_NO_UTF_CHECK, matcher->data, matcher->context,
                        workspace, COUNT_OF(workspace)) < 0)
        return;
    Span longest = {match->whole.start, pcre2_get_ovector_pointer(matcher->data)[1]};
    if (longest.end > match->whole.end)
        run(matcher, code, subject, longest,
            PCRE2_ANCHORED | PCRE2_ENDANCHORED | (longest.end < length ? PCRE2_NOTEOL : 0), match);
}

static bool is_ascii(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (text[i] & 0x80)
            return false;
    return true;
}

bool matcher_find(Matcher *matcher, const char *subject, size_t length, size_t from, Match *match) {
    const Pattern *pattern = matcher->pattern;
    const pcre2_code *code = pattern->by_character;
    bool found = !matcher->gave_up && run(matcher, code, subject, (Span){from, length}, 0, match);
    if (!found && !matcher->gave_up && pattern->by_byte &&
        !is_ascii(subject + from, length - from)) {
        code = pattern->by_byte;
        found = run(matcher, code, subject, (Span){from, length}, 0, match);
    }
    if (found && pattern->takes_longest && match->whole.end < length)
        lengthen(matcher, code, subject, length, match);
    return found && !matcher->gave_up;
}

void matcher_release(Matcher *matcher) {
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
}
