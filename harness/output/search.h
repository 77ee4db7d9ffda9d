/* Finds a pattern's matches in what a program printed.
 *
 * The text is searched as a terminal would show it: line by line, without escape sequences. Only if
 * that finds nothing is it searched with them, for patterns that spell out a colour, and then as a
 * whole, for patterns that reach from a heading to the next line. */
#pragma once

#include "base/pattern.h"
#include "output/like_line.h"

/* Appends the text without escape sequences, and with every line ending in a newline. */
void text_add_as_shown(Text *shown, const char *text, size_t length);

typedef enum { VIEW_LINES, VIEW_RAW_LINES, VIEW_WHOLE, VIEW_COUNT } SearchView;

/* How much of a line must be like one that matches: all, or only its shape, whole or from
 * the match's start. The pattern is then left to choose among the words. */
typedef enum { LIKENESS_UNSEEN, LIKENESS_WHOLE, LIKENESS_OF_SHAPE } Likeness;

typedef struct {
    Matcher matcher;
    Text raw, shown;
    SearchView view;
    size_t next; /* where the search goes on, in the view's text */
    size_t found;
    /* A line also matches if it has nan or inf where one of the first so many groups wants digits.
     * Only groups that take part count. That word is then caught, and `match` means nothing. */
    size_t number_groups;
    bool caught_non_finite;
    /* So may one that is like a line that matches, and would match if its number were printed as
     * that one's is. `match` then means nothing either. */
    Likeness likeness;
    bool caught_like_line;
    ModelLine model; /* the last line that matched; before the first, that one */

    /* The last match: the line as shown, and where the match's first group is in it. */
    Text line;
    Span caught;
    /* The same as the matcher saw it: in one line of the view, or in all of it. */
    const char *subject;
    size_t subject_length;
    Match match;
} TextSearch;

/* A search must stay where it is until it is released. `text` may be NULL. */
void search_begin(TextSearch *search, const Pattern *pattern, const char *text);
/* Finds the next line that matches. With `need_group`, a match without a group is none. */
bool search_next(TextSearch *search, bool need_group);
/* Moves `match` alone to the next one on the same line, at or after `from` in the subject. */
bool search_next_on_line(TextSearch *search, size_t from);
/* Moves `caught` too, to the line's next first group that begins at or after `from` in `line`. */
bool search_catch_next_on_line(TextSearch *search, size_t from);
/* Fails if the search ended only because the pattern took too long. */
bool search_end(TextSearch *search, Error *error);
