#include "output/search.h"

#include "output/like_line.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { ESCAPE = '\033' };

static const char *skip_range(const char *at, char least, char most) {
    while (*at >= least && *at <= most)
        at++;
    return at;
}

/* The forms of ECMA-48: colours and cursor moves, titles and links, and the short ones. */
static size_t escape_length(const char *escape) {
    const char *at = escape + 1;
    if (*at == ']') {
        at += strcspn(at, "\a\033\r\n");
        return (size_t)(at - escape) + (*at == '\a');
    }
    at = skip_range(*at == '[' ? skip_range(at + 1, '0', '?') : at, ' ', '/');
    return (size_t)(at - escape) + (*at >= '0' && *at <= '~');
}

void text_add_as_shown(Text *shown, const char *text, size_t length) {
    text_add(shown, "");
    size_t byte_order_mark = length >= 3 && memcmp(text, "\uFEFF", 3) == 0 ? 3 : 0;
    for (size_t at = byte_order_mark; at < length;) {
        size_t plain = 0;
        while (at + plain < length && text[at + plain] != ESCAPE && text[at + plain] != '\r')
            plain++;
        text_add_bytes(shown, text + at, plain);
        at += plain;
        if (at < length && text[at] == '\r' && text[at + 1] != '\n')
            text_add_char(shown, '\n');
        at += at < length && text[at] == ESCAPE ? escape_length(text + at) : 1;
    }
}

void search_begin(TextSearch *search, const Pattern *pattern, const char *text) {
    *search = (TextSearch){0};
    text_add(&search->raw, "");
    text_add_valid_utf8(&search->raw, text, text ? strlen(text) : 0);
    text_add_as_shown(&search->shown, search->raw.bytes, search->raw.length);
    matcher_begin(&search->matcher, pattern, search->raw.length);
}

static void show_line(TextSearch *search, const char *line, size_t length) {
    text_truncate(&search->line, 0);
    text_add_as_shown(&search->line, line, length);
}

/* A span within an escape sequence gives no text, so a colour is never read as a number. */
static void keep_match(TextSearch *search, const char *line, size_t length, Span caught) {
    show_line(search, line, caught.start);
    search->caught.start = search->line.length;
    show_line(search, line, caught.end);
    search->caught.end = search->line.length;
    show_line(search, line, length);
}

static bool find_in(TextSearch *search, const char *subject, size_t length, size_t from) {
    search->subject = subject;
    search->subject_length = length;
    return matcher_find(&search->matcher, subject, length, from, &search->match);
}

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

static bool group_catches(TextSearch *search, const Text *text, Span place) {
    Match match;
    Span group;
    if (!matcher_find(&search->matcher, text->bytes, text->length, 0, &match))
        return false;
    size_t left = search->number_groups;
    for (size_t number = 1; left && number <= search->matcher.pattern->groups; number++) {
        if (!matcher_group(&search->matcher, number, &group))
            continue;
        if (group.end > place.start && group.start < place.end)
            return true;
        left--;
    }
    return false;
}

/* Whether a group would catch a number that stood in place of the word. Later such words may be
 * numbers too, or part of a name. */
static bool stands_for_number(TextSearch *search, const char *text, size_t length, Span word) {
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
        if (group_catches(search, &alone, place) ||
            (!string_equal(all.bytes, alone.bytes) && group_catches(search, &all, place)))
            return true;
    }
    return false;
}

/* Looks at the words of one `line` of the text that the pattern is matched against. */
static bool catch_non_finite(TextSearch *search, const char *text, size_t length, Span line) {
    enum { MOST_TRIED = 16 }; /* a row of a diverged field may have thousands */
    for (size_t at = line.start, tried = 0; at < line.end && tried < MOST_TRIED; at++) {
        Span word = {at, at + non_finite_length(text, at)};
        if (word.end == at)
            continue;
        tried++;
        if (stands_for_number(search, text, length, word)) {
            keep_match(search, text + line.start, line.end - line.start,
                       (Span){word.start - line.start, word.end - line.start});
            search->caught_non_finite = true;
            return true;
        }
    }
    return false;
}

/* The same for the lines from where the search is up to `end`, each with those around it. */
static bool catch_non_finite_in_whole(TextSearch *search, size_t end) {
    enum { LINES_BEFORE = 4, LINES_AFTER = 1 };
    const char *text = search->shown.bytes;
    size_t starts[LINES_BEFORE + 1];
    for (size_t at = search->next, count = 0; at < end && !search->matcher.gave_up; count++) {
        size_t line_end = at + strcspn(text + at, "\n"), to = line_end;
        starts[count % COUNT_OF(starts)] = at;
        size_t from = starts[count < LINES_BEFORE ? 0 : (count + 1) % COUNT_OF(starts)];
        for (int i = 0; i < LINES_AFTER && text[to]; i++)
            to += 1 + strcspn(text + to + 1, "\n");
        if (line_end <= end &&
            catch_non_finite(search, text + from, to - from, (Span){at - from, line_end - from})) {
            search->next = line_end + 1;
            return true;
        }
        at = line_end + 1;
    }
    return false;
}

/* Compares the line with the model, from the given place in each. */
static bool is_like_model(const TextSearch *search, size_t in_model, const char *line,
                          size_t in_line, Span *ours, Span *theirs) {
    Span group = search->model_match.group;
    if (!like_line_find(search->model + in_model,
                        (Span){group.start - in_model, group.end - in_model}, line + in_line,
                        search->likeness == LIKENESS_OF_SHAPE, ours, theirs))
        return false;
    *ours = (Span){ours->start + in_model, ours->end + in_model};
    *theirs = (Span){theirs->start + in_line, theirs->end + in_line};
    return true;
}

static bool find_counterpart(const TextSearch *search, const char *line, size_t length, Span *ours,
                             Span *theirs) {
    if (is_like_model(search, 0, line, 0, ours, theirs))
        return true;
    size_t start = search->model_match.whole.start, number = search->model_match.group.start;
    if (search->likeness != LIKENESS_OF_SHAPE || start >= number)
        return false;
    const char *label = search->model + start;
    const char *at = memmem(line, length, label, MIN(number - start, strcspn(label, " \t") + 1));
    return at && is_like_model(search, start, line, (size_t)(at - line), ours, theirs);
}

/* The line's other numbers stay, since a pattern may choose a rank or a size by them. */
static bool catch_like_line(TextSearch *search, const char *line, size_t length) {
    Span ours, theirs;
    if (!search->model || !find_counterpart(search, line, length, &ours, &theirs))
        return false;
    Text changed SCOPED(text_release) = {0};
    text_add_bytes(&changed, line, theirs.start);
    text_add_bytes(&changed, search->model + ours.start, ours.end - ours.start);
    Span place = {theirs.start, changed.length};
    text_add_bytes(&changed, line + theirs.end, length - theirs.end);
    if (!group_catches(search, &changed, place))
        return false;
    keep_match(search, line, length, theirs);
    search->caught_like_line = true;
    return true;
}

static bool next_in_lines(TextSearch *search, const Text *text, bool need_group) {
    size_t from = search->next;
    while (search->next < text->length && !search->matcher.gave_up) {
        const char *line = text->bytes + search->next;
        size_t length = strcspn(line, "\r\n");
        search->next += length + 1;
        const Match *match = &search->match;
        bool was_tried = search->model && line < search->model;
        if (!was_tried && find_in(search, line, length, 0) && (match->has_group || !need_group)) {
            if (search->likeness != LIKENESS_UNSEEN) {
                bool is_first = !search->model;
                search->model = line;
                search->model_match = *match;
                /* Only now can the lines before it be told to be like it. */
                if (is_first) {
                    search->next = from;
                    continue;
                }
            }
            keep_match(search, line, length, match->has_group ? match->group : match->whole);
            return true;
        }
        if ((!was_tried && search->number_groups &&
             catch_non_finite(search, line, length, (Span){0, length})) ||
            catch_like_line(search, line, length))
            return true;
    }
    return false;
}

/* The match is shown by the line on which its group begins. The search goes on at the next line. */
static bool next_in_whole(TextSearch *search, bool need_group) {
    const char *text = search->shown.bytes;
    while (search->next < search->shown.length) {
        bool found = find_in(search, text, search->shown.length, search->next);
        Match match = search->match;
        if (search->number_groups &&
            catch_non_finite_in_whole(search, found ? match.whole.start : search->shown.length))
            return true;
        /* Those tries have taken the matcher's groups. */
        if (!found || !find_in(search, text, search->shown.length, search->next))
            return false;
        Span caught = match.has_group ? match.group : match.whole;
        while (caught.start < caught.end && text[caught.start] == '\n')
            caught.start++;
        const char *newline = memrchr(text, '\n', caught.start);
        size_t start = newline ? (size_t)(newline + 1 - text) : 0,
               length = strcspn(text + start, "\n");
        size_t resume = MAX(caught.start, search->next);
        search->next = resume + strcspn(text + resume, "\n") + 1;
        if (match.has_group || !need_group) {
            keep_match(search, text + start, length,
                       (Span){caught.start - start, MIN(caught.end - start, length)});
            return true;
        }
    }
    return false;
}

static bool next_in_view(TextSearch *search, bool need_group) {
    if (search->view == VIEW_LINES)
        return next_in_lines(search, &search->shown, need_group);
    if (search->view == VIEW_RAW_LINES)
        return strchr(search->raw.bytes, ESCAPE) && next_in_lines(search, &search->raw, need_group);
    return search->matcher.pattern->spans_lines && next_in_whole(search, need_group);
}

bool search_next(TextSearch *search, bool need_group) {
    search->caught_non_finite = search->caught_like_line = false;
    while (search->view < VIEW_COUNT) {
        if (next_in_view(search, need_group)) {
            search->found++;
            return true;
        }
        search->view = search->found ? VIEW_COUNT : search->view + 1;
        search->next = 0;
    }
    return false;
}

bool search_next_on_line(TextSearch *search, size_t from) {
    Span last = search->match.whole;
    from = MAX(from, MAX(last.end, last.start + 1));
    while (from < search->subject_length && (search->subject[from] & 0xC0) == 0x80)
        from++;
    return from < search->subject_length &&
           find_in(search, search->subject, search->subject_length, from) &&
           (search->view != VIEW_WHOLE || search->match.whole.start < search->next);
}

bool search_catch_next_on_line(TextSearch *search, size_t from) {
    while (search->view != VIEW_WHOLE && search_next_on_line(search, 0)) {
        if (!search->match.has_group)
            continue;
        keep_match(search, search->subject, search->subject_length, search->match.group);
        if (search->caught.start >= from && search->caught.end > search->caught.start)
            return true;
    }
    return false;
}

bool search_end(TextSearch *search, Error *error) {
    bool ok = !search->matcher.gave_up ||
              error_usage(error,
                          "the pattern %.200s takes too long on this output; begin it with ^ or a "
                          "fixed word, and avoid repeats within repeats",
                          search->matcher.pattern->text);
    matcher_release(&search->matcher);
    text_release(&search->raw);
    text_release(&search->shown);
    text_release(&search->line);
    return ok;
}
