/* Regular expressions, by PCRE2, with a bound on the time and memory that a search can take. */
#pragma once

#include "base/text.h"

#include <stdint.h>

typedef struct {
    const char *text;
    size_t groups;
    bool spans_lines; /* it mentions a line break, or white space of any kind */
    struct pcre2_real_code_8 *code;
} Pattern;

/* The pattern lives in the arena. The error has the cause alone; the caller knows the place. */
bool pattern_compile(Pattern *pattern, Arena *arena, const char *text, Error *error);
/* The first {name} that is neither escaped nor within [ ], with its length; or NULL. */
const char *pattern_find_placeholder(const char *text, size_t *length);
/* Appends a pattern that matches exactly `literal`. */
void pattern_add_literal(Text *pattern, const char *literal);

typedef struct {
    size_t start, end;
} Span;

typedef struct {
    Span whole, group; /* the first group that took part, since each alternative has its own */
    bool has_group;
} Match;

/* Searches one text, perhaps in many pieces. Its allowance is counted in steps and not in seconds,
 * so that a text reads the same on every machine. */
typedef struct {
    const Pattern *pattern;
    struct pcre2_real_match_data_8 *data, *trial_data;
    struct pcre2_real_match_context_8 *context;
    int64_t steps_left;
    size_t position;
    bool gave_up; /* the allowance is spent, so "no match" means nothing */
} Matcher;

void matcher_begin(Matcher *matcher, const Pattern *pattern, size_t text_bytes);
/* Finds the first match at or after `from`. The subject must be valid UTF-8. */
bool matcher_find(Matcher *matcher, const char *subject, size_t length, size_t from, Match *match);
/* A group of the last match, counted from 1. Returns false if it took no part. */
bool matcher_group(const Matcher *matcher, size_t number, Span *group);
/* Whether one of the first `groups` groups that take part in a match of the text overlaps `place`.
 * This spends from the allowance, but the last match stays as it is. */
bool matcher_would_catch(Matcher *matcher, size_t groups, const Text *text, Span place);
void matcher_release(Matcher *matcher);
