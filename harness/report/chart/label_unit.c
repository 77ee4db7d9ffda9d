/* Finds the unit that a user's label names, since the values are converted to it. */
#include "report/chart/chart.h"

#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char WORD_BREAKS[] = " \n()[]/,;:.";

/* How surely a word of a label, which spells a unit, is the unit of the axis; 0 if it is not. */
static int sureness(const char *label, const char *word, size_t length, const char *word_before) {
    static const char ALSO_OTHER_WORDS[] = " h m min minute hour second ";
    const char *after = word + length;
    if (word > label && strchr("([", word[-1]) && *after && strchr(")]/,;", *after))
        return 3;
    bool after_number =
        isdigit((unsigned char)*word_before) && word[-1] == ' ' && isdigit((unsigned char)word[-2]);
    if (after_number || string_starts_with(word_before, "per "))
        return 0;
    if (string_starts_with(word_before, "in ") || !after[strspn(after, WORD_BREAKS)])
        return 2;
    char spaced[sizeof ALSO_OTHER_WORDS];
    snprintf(spaced, sizeof spaced, " %.*s ", (int)length, word);
    return !strcasestr(ALSO_OTHER_WORDS, spaced);
}

/* The unit of a time may follow a slash, as in "t/ms". That of a rate has one within it. */
static size_t word_length(const char *word, bool of_time) {
    return MAX(strcspn(word, WORD_BREAKS), of_time ? 0 : unit_name_length(word));
}

/* The "(b)" of a panel is no bit. */
static bool is_unit_for(const char *word, const char *unit, bool of_time) {
    return of_time ? unit_is_time(word)
                   : !string_equal(word, "b") && unit_factor(unit, word, &(Factor){0});
}

/* The label with "GB s^-1" as "GB/s", and each way to write a power of ten as "1e6". */
static const char *spelt_plainly(Arena *arena, const char *label) {
    static const char *const spellings[][2] = {{" s^-1", "/s"},
                                               {" s^{-1}", "/s"},
                                               {" s\u207B\u00B9", "/s"},
                                               {"10^{", "1e"},
                                               {"10^", "1e"},
                                               {"}", ""},
                                               {"10\u00B3", "1e3"},
                                               {"10\u2076", "1e6"},
                                               {"10\u2079", "1e9"},
                                               {"10\u00B9\u00B2", "1e12"},
                                               {"10\u207B\u00B3", "1e-3"},
                                               {"10\u207B\u2076", "1e-6"},
                                               {"10\u207B\u2079", "1e-9"},
                                               {"(\u00D7", "("},
                                               {"[\u00D7", "["},
                                               {"(x", "("},
                                               {"[x", "["}};
    Text plain = {0};
    label += string_starts_with(label, "\u00D7") ? strlen("\u00D7") : 0;
    while (*label) {
        size_t i = 0;
        while (i < COUNT_OF(spellings) && !string_starts_with(label, spellings[i][0]))
            i++;
        if (i < COUNT_OF(spellings)) {
            text_add(&plain, spellings[i][1]);
            label += strlen(spellings[i][0]);
        } else {
            text_add_char(&plain, *label++);
        }
    }
    return text_finish(&plain, arena);
}

/* What a word such as "1e6" or "millions" stands for, or 0. The letters k, M and G count only if
 * the word `is_leading` a unit, since they also name quantities. */
static double multiple_in(Arena *arena, const char *at, bool is_leading) {
    const char *word = arena_copy(arena, at, strcspn(at, WORD_BREAKS));
    double multiple = 1;
    if (string_starts_with(word, "1e"))
        return number_parse(word, &multiple) ? multiple : 0;
    bool is_number = strcasestr(word, "illion") || strcasestr(word, "thousand") ||
                     (is_leading && string_matches(word, "k|M|G"));
    return is_number && unit_convert(word, "B", &multiple) ? multiple : 0;
}

/* Whether a unit could begin here. The number in "dt = 1e-3 s" is no part of one. */
static bool begins_phrase(const char *label, const char *at) {
    while (at > label && at[-1] == ' ')
        at--;
    return at == label || strchr("([/,\n", at[-1]) ||
           (at - label >= 3 && string_starts_with(at - 3, " in"));
}

/* The multiple in "(1e6 cells/s)", "Millions of cells/s" or "cells/s (millions)", or 0. */
static double multiple_beside(Arena *arena, const char *label, const char *before,
                              const char *after) {
    double leading = multiple_in(arena, before, true);
    const char *gap = before + strcspn(before, WORD_BREAKS);
    if (leading && strspn(gap, " ") == strspn(gap, WORD_BREAKS) && begins_phrase(label, before))
        return leading;
    after += strspn(after, " \n([,");
    after += string_starts_with(after, "in ") ? strlen("in ") : 0;
    const char *end = after + strcspn(after, WORD_BREAKS);
    return !*end || strchr(")]", *end) ? multiple_in(arena, after, false) : 0;
}

/* A metric's own unit may have a multiple too. Returns that or 1, and leaves the rest in `*unit`.
 */
static double take_multiple(Arena *arena, const char **unit) {
    const char *word = spelt_plainly(arena, *unit), *rest = NULL;
    double multiple = 0;
    while (*(word += strspn(word, WORD_BREAKS))) {
        double found = multiple_in(arena, word, !rest);
        size_t length = word_length(word, false);
        if (found && word[strcspn(word, WORD_BREAKS)] != '/') {
            multiple = found;
            length = strcspn(word, WORD_BREAKS);
        } else if (!rest && !string_starts_with(word, "of ")) {
            rest = arena_copy(arena, word, length);
        }
        word += length;
    }
    if (!multiple || !rest)
        return 1;
    *unit = rest;
    return multiple;
}

/* Whether the unit that ends at `after` is surely the whole of it. The word before it in
 * "(mega cells/s)", or the bracket after it in "cells/s (M)", may change what it means. */
static bool stands_alone(const char *label, const char *word, const char *after) {
    return begins_phrase(label, word) && !strpbrk(after, "([0123456789");
}

/* A label that is the data's own unit, or has that in brackets, needs no reading. */
static bool repeats_unit(Arena *arena, const char *label, const char *unit) {
    return string_equal(label, unit) ||
           string_ends_with(label, arena_printf(arena, "(%s)", unit)) ||
           string_ends_with(label, arena_printf(arena, "[%s]", unit));
}

LabelUnit unit_in_label(Arena *arena, const char *label, const char *unit) {
    if (repeats_unit(arena, label, unit))
        return (LabelUnit){unit, 1, .is_named = true, .is_plain = true};
    LabelUnit found = {unit, .factor = 1};
    bool of_time = string_equal(unit, "s");
    double own_multiple = take_multiple(arena, &unit);
    int most = 0;
    label = spelt_plainly(arena, label);
    const char *before = label + strlen(label), *before_any_of = before;
    for (const char *word = label; *(word += strspn(word, WORD_BREAKS));) {
        size_t length = word_length(word, of_time);
        const char *named = arena_copy(arena, word, length);
        if (is_unit_for(named, unit, of_time)) {
            double multiple = multiple_beside(arena, label, before_any_of, word + length);
            int sure = multiple ? 3 : sureness(label, word, length, before);
            if (sure > most) {
                found =
                    (LabelUnit){named, own_multiple / (multiple ? multiple : 1), .is_named = true,
                                .is_plain = multiple || stands_alone(label, word, word + length)};
                unit_convert(unit, named, &found.factor);
                most = sure;
            }
        }
        before = word;
        before_any_of = string_equal(named, "of") ? before_any_of : word;
        word += length;
    }
    return found;
}
