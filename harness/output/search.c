#include "output/search.h"

#include "output/non_finite.h"

#include <string.h>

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

static bool next_in_lines(TextSearch *search, const Text *text, bool need_group) {
    size_t from = search->next;
    ModelLine *model = &search->model;
    while (search->next < text->length && !search->matcher.gave_up) {
        const char *line = text->bytes + search->next;
        size_t length = strcspn(line, "\r\n");
        search->next += length + 1;
        const Match *match = &search->match;
        bool was_tried = model->line && line < model->line;
        if (!was_tried && find_in(search, line, length, 0) && (match->has_group || !need_group)) {
            if (search->likeness != LIKENESS_UNSEEN) {
                bool is_first = !model->line;
                *model = (ModelLine){line, *match, search->likeness == LIKENESS_OF_SHAPE};
                /* Only now can the lines before it be told to be like it. */
                if (is_first) {
                    search->next = from;
                    continue;
                }
            }
            keep_match(search, line, length, match->has_group ? match->group : match->whole);
            return true;
        }
        Span caught;
        search->caught_non_finite =
            !was_tried && non_finite_find(&search->matcher, search->number_groups, line, length,
                                          (Span){0, length}, &caught);
        search->caught_like_line =
            !search->caught_non_finite &&
            like_line_find(&search->matcher, search->number_groups, model, line, length, &caught);
        if (search->caught_non_finite || search->caught_like_line) {
            keep_match(search, line, length, caught);
            return true;
        }
    }
    return false;
}

/* The match is shown by the line on which its group begins. The search goes on at the next line. */
static bool next_in_whole(TextSearch *search, bool need_group) {
    const char *text = search->shown.bytes;
    while (search->next < search->shown.length) {
        bool found = find_in(search, text, search->shown.length, search->next);
        const Match *match = &search->match;
        Span passed = {search->next, found ? match->whole.start : search->shown.length}, caught;
        search->caught_non_finite = non_finite_find_across_lines(
            &search->matcher, search->number_groups, text, passed, &caught);
        if (!search->caught_non_finite) {
            if (!found || search->matcher.gave_up)
                return false;
            caught = match->has_group ? match->group : match->whole;
        }
        while (caught.start < caught.end && text[caught.start] == '\n')
            caught.start++;
        const char *newline = memrchr(text, '\n', caught.start);
        size_t start = newline ? (size_t)(newline + 1 - text) : 0,
               length = strcspn(text + start, "\n");
        size_t resume = MAX(caught.start, search->next);
        search->next = resume + strcspn(text + resume, "\n") + 1;
        if (search->caught_non_finite || match->has_group || !need_group) {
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
