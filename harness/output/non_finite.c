#include "output/non_finite.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool is_in_word(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '-';
}

/* The length of the nan or inf that begins there, with its sign; or 0. */
static size_t non_finite_length(const char *line, size_t at) {
    static const char *const words[] = {"nan", "inf", "infinity"};
    if (at && is_in_word(line[at - 1]))
        return 0;
    size_t sign = line[at] == '-' || line[at] == '+';
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        size_t length = strlen(words[i]);
        if (strncasecmp(line + at + sign, words[i], length) == 0 &&
            !is_in_word(line[at + sign + length]))
            return sign + length;
    }
    return 0;
}

/* Appends the text from `at` on, with the number in place of each nan and inf. */
static void add_with_numbers(Text *changed, const char *text, size_t at, size_t length,
                             const char *number) {
    while (at < length) {
        size_t word = non_finite_length(text, at);
        text_add_bytes(changed, word ? number : text + at, word ? strlen(number) : 1);
        at += MAX(word, 1);
    }
}

/* Whether a group would catch a number that stood in place of the word. Later such words may be
 * numbers too, or part of a name. */
static bool stands_for_number(Matcher *matcher, size_t groups, const char *text, size_t length,
                              Span word) {
    static const char *const numbers[] = {"1",        "1.0",          "1.000",
                                          "1.000000", "1.000000e-01", "1.000000E-01"};
    Text alone SCOPED(text_release) = {0}, all SCOPED(text_release) = {0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        text_truncate(&alone, 0);
        text_printf(&alone, "%.*s%s%.*s", (int)word.start, text, numbers[i],
                    (int)(length - word.end), text + word.end);
        text_truncate(&all, 0);
        text_add_bytes(&all, text, word.start);
        add_with_numbers(&all, text, word.start, length, numbers[i]);
        Span place = {word.start, word.start + strlen(numbers[i])};
        if (matcher_would_catch(matcher, groups, &alone, place) ||
            (!string_equal(all.bytes, alone.bytes) &&
             matcher_would_catch(matcher, groups, &all, place)))
            return true;
    }
    return false;
}

bool non_finite_find(Matcher *matcher, size_t groups, const char *text, size_t length, Span line,
                     Span *word) {
    enum { MOST_TRIED = 16 }; /* a row of a diverged field may have thousands */
    for (size_t at = line.start, tried = 0; groups && at < line.end && tried < MOST_TRIED; at++) {
        *word = (Span){at, at + non_finite_length(text, at)};
        if (word->end == at)
            continue;
        tried++;
        if (stands_for_number(matcher, groups, text, length, *word))
            return true;
    }
    return false;
}

bool non_finite_find_across_lines(Matcher *matcher, size_t groups, const char *text, Span part,
                                  Span *word) {
    enum { LINES_BEFORE = 4, LINES_AFTER = 1 };
    size_t starts[LINES_BEFORE + 1];
    for (size_t at = part.start, count = 0; groups && at < part.end && !matcher->gave_up; count++) {
        size_t line_end = at + strcspn(text + at, "\n"), to = line_end;
        starts[count % COUNT_OF(starts)] = at;
        size_t from = starts[count < LINES_BEFORE ? 0 : (count + 1) % COUNT_OF(starts)];
        for (int i = 0; i < LINES_AFTER && text[to]; i++)
            to += 1 + strcspn(text + to + 1, "\n");
        if (line_end <= part.end && non_finite_find(matcher, groups, text + from, to - from,
                                                    (Span){at - from, line_end - from}, word)) {
            *word = (Span){word->start + from, word->end + from};
            return true;
        }
        at = line_end + 1;
    }
    return false;
}
