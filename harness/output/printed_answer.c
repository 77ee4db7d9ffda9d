#include "output/printed_answer.h"

#include "output/printed_number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static bool may_go_on(char character) {
    return character && !strchr(" \t\n=:;()[]\"", character);
}

/* A hash has no 0x to mark it, so any word of hexadecimal digits is taken to be one number. */
static Span widen_to_hash(const char *text, Span span) {
    Span word = span;
    while (word.start && isxdigit((unsigned char)text[word.start - 1]))
        word.start--;
    while (isxdigit((unsigned char)text[word.end]))
        word.end++;
    bool is_whole = !isalpha((unsigned char)text[word.end]) &&
                    !(word.start && isalpha((unsigned char)text[word.start - 1]));
    return is_whole && strspn(text + span.start, "0123456789abcdefABCDEF") >= span.end - span.start
               ? word
               : span;
}

/* The group, with the rest of the numbers that its two ends cut through. */
static Span widen(const TextSearch *search, Span group) {
    const char *text = search->subject;
    if (!(group.start && may_go_on(text[group.start - 1])) && !may_go_on(text[group.end]))
        return group;
    NumberSite site = {text, group, search->matcher.pattern->text, .unit = ""};
    Span first = printed_number_extent(&site);
    for (size_t at = group.start + 1; at < group.end; at++)
        if (at > first.end && is_digit(text[at]) && !is_digit(text[at - 1]))
            site.caught.start = at;
    Span last = printed_number_extent(&site);
    return widen_to_hash(text, (Span){MIN(first.start, group.start), MAX(last.end, group.end)});
}

/* A pattern such as (\d\.\d{3}) leaves out noisy digits on purpose, though not the exponent. Only
 * one that counts digits stops between two. Returns where the last number ends. */
static size_t add_group(Text *answer, const TextSearch *search, Span group) {
    const char *text = search->subject;
    Span whole = widen(search, group);
    bool counts_digits = is_digit(text[group.end - 1]) &&
                         (is_digit(text[group.end]) || strstr(search->matcher.pattern->text, "})"));
    size_t rest = group.end + (counts_digits ? strspn(text + group.end, "0123456789.") : 0);
    rest = MIN(rest, whole.end);
    text_add(answer, answer->length ? " " : "");
    text_add_as_shown(answer, text + whole.start, group.end - whole.start);
    text_add_bytes(answer, text + rest, whole.end - rest);
    return whole.end;
}

void printed_answer_add(Text *answer, TextSearch *search) {
    size_t taken = 0;
    do {
        Span group;
        for (size_t number = 1; number <= search->matcher.pattern->groups; number++)
            if (matcher_group(&search->matcher, number, &group) &&
                group.end > MAX(group.start, taken))
                taken = add_group(answer, search, group);
    } while (search_next_on_line(search, taken));
}

bool printed_answer_is_void(const char *answer) {
    char *end = NULL;
    for (; *(answer += strspn(answer, " \t,;()[]+-")); answer = end)
        if (!isalpha((unsigned char)*answer) || isfinite(strtod(answer, &end)))
            return false;
    return end != NULL;
}
