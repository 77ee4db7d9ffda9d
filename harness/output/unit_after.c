/* Finds a unit that stands after its number, next to it or further off. */
#include "output/unit_word.h"

#include <stdio.h>

/* In "MB/s 900 GB/s 0.9" each unit stands before its number. */
static bool has_own_label(const NumberSite *site, const Numeral *numeral) {
    Word heading = unit_find_heading(site, numeral->start);
    return heading.bond >= BOND_LIKELY && !heading.bracketed && site_converts(site, heading.name);
}

/* The bond of a unit that stands at `at`, after the number and perhaps some spaces. */
static Bond bond_after(const NumberSite *site, const Numeral *numeral, const Word *word,
                       const char *at) {
    const char *name = word->name, *next = skip_spaces(word->end);
    bool in_brackets = is_among(*at, "(["), attached = !in_brackets && !is_among(at[-1], " \t");
    /* With no unit to go by, these may be kelvin, threads or processors. */
    if (!*site->unit && !name[1] && is_among(*name, attached ? "TP" : "KTP"))
        return attached ? BOND_DOUBTFUL : BOND_NONE;
    if (attached || *name == '%')
        return BOND_SURE;
    bool fits = site_converts(site, name);
    if (*next == '=' || (in_brackets && (unit_is_also_label(name) || (!word->bracketed && !fits))))
        return BOND_NONE;
    bool leads_value = *next == ':' || isdigit((unsigned char)next[*next == '-' || *next == '.']);
    if (!leads_value)
        return BOND_SURE;
    if (word->in_capitals)
        return *next == ':' ? BOND_NONE : BOND_DOUBTFUL;
    if (unit_is_prefix(name))
        return *next == ':' || site->is_time ? BOND_NONE : BOND_DOUBTFUL;
    return fits && !unit_is_also_label(name) && !has_own_label(site, numeral) ? BOND_SURE
                                                                              : BOND_NONE;
}

Word unit_find_after(const NumberSite *site, const Numeral *numeral, const char *end) {
    const char *at = skip_spaces(end);
    Word word = word_at(site, at);
    if (word_is_unit(site, &word) && *word.end != '_')
        word.bond = bond_after(site, numeral, &word, at);
    return word;
}

/* The end of the number that `joint` ties to the one that ends at `end`, or NULL. */
static const char *end_of_next(const char *end, const char *joint) {
    const char *at = skip_spaces(end);
    if (!string_starts_with(at, joint))
        return NULL;
    at = skip_spaces(at + strlen(joint));
    char *next = NULL;
    if (isdigit((unsigned char)at[*at == '.']))
        (void)strtod(at, &next);
    return next;
}

/* The unit that is printed once for several numbers: "300 +/- 3 ms", "300 (3) ms" and "290/300/310
 * ms". A percentage there is the error's alone, and a slash may also part unlike things. */
static Word find_shared(const NumberSite *site, const Numeral *numeral) {
    static const char *const signs[] = {"+/-", "+-", "\u00B1"};
    const char *end = numeral->end, *next = NULL;
    for (size_t i = 0; i < COUNT_OF(signs) && !next; i++)
        next = end_of_next(end, signs[i]);
    bool has_error = next;
    if (has_error)
        end = next + (*next == ')');
    else if ((next = end_of_next(end, "(")) && *next == ')')
        end = next + 1;
    while ((next = end_of_next(end, "/")))
        end = next;
    Word word = end == numeral->end ? (Word){0} : unit_find_after(site, numeral, end);
    if (!site_converts(site, word.name) && (!has_error || *word.name == '%'))
        word.bond = BOND_NONE;
    if (unit_is_prefix(word.name))
        word.bond = MIN(word.bond, BOND_DOUBTFUL);
    return word;
}

/* Whether a unit at some distance can be taken for one, and is no name or ordinary word. */
static bool is_plainly_unit(const NumberSite *site, const Word *word) {
    return word_is_unit(site, word) && site_converts(site, word->name) &&
           !unit_is_also_label(word->name) && !unit_is_prefix(word->name) && *word->end != '_' &&
           !string_matches(word->name, "second|minute|hour|day");
}

/* A table may give the unit a cell of its own: "| 300 | ms |" or "300,ms". */
static Word find_in_next_cell(const NumberSite *site, const Numeral *numeral) {
    const char *bar = skip_spaces(numeral->end);
    if (!is_among(*bar, "|,;"))
        return (Word){0};
    Word word = word_at(site, skip_spaces(bar + 1));
    const char *next = skip_spaces(word.end);
    if ((!*next || *next == *bar) && is_plainly_unit(site, &word))
        word.bond = BOND_LIKELY;
    return word;
}

/* The end of the remark in brackets or the ordinary word that begins at `at`, or NULL. */
static const char *end_of_remark(const NumberSite *site, const Word *word, const char *at) {
    if (!is_among(*at, "(["))
        return word->end > at && !word_is_unit(site, word) ? word->end : NULL;
    const char *closing = strpbrk(at, ")]");
    return closing ? closing + 1 : NULL;
}

/* A unit that a few remarks part from the number, and that no other number comes before: "300 CPU
 * ms" and "300 (+- 3) ms". It may still begin the label of the next value. */
static Word find_past_remarks(const NumberSite *site, const Numeral *numeral) {
    enum { MOST_REMARKS = 2 };
    const char *at = skip_spaces(numeral->end);
    Word word = word_at(site, at);
    for (int remarks = 0; remarks < MOST_REMARKS && (at = end_of_remark(site, &word, at));
         remarks++) {
        at = skip_spaces(at);
        word = word_at(site, at);
        if (!is_plainly_unit(site, &word))
            continue;
        const char *next = skip_spaces(word.end);
        if (!is_among(*next, ":=") && !is_digit(*next))
            word.bond = is_among(next[strcspn(next, ":=,;(|0123456789")], ":=") ? BOND_DOUBTFUL
                                                                                : BOND_LIKELY;
        word.bond = bond_if_in_capitals(&word, site->line, at);
        break;
    }
    return word;
}

/* The unit that ends a row of times may be that of them all: "290 300 310 ms". */
static Word find_ending_row(const NumberSite *site, const Numeral *numeral) {
    static const char *const joints[] = {"", ",", "-", "to ", "..."};
    const char *end = numeral->end;
    for (size_t i = 0; site->is_time && i < COUNT_OF(joints) && end == numeral->end; i++)
        for (const char *next; (next = end_of_next(end, joints[i]));)
            end = next;
    if (end == numeral->end)
        return (Word){0};
    Word word = unit_find_after(site, numeral, end);
    word.bond = is_plainly_unit(site, &word) ? MIN(word.bond, BOND_DOUBTFUL) : BOND_NONE;
    return word;
}

/* For a number with no unit right after it. "9 per second" names nothing that is counted, so it
 * gives way to a heading that does. */
Word unit_find_further_off(const NumberSite *site, const Numeral *numeral) {
    Word shared = find_shared(site, numeral);
    if (shared.bond == BOND_NONE)
        shared = find_in_next_cell(site, numeral);
    if (shared.bond != BOND_NONE)
        return shared;
    Word heading = unit_find_heading(site, numeral->start), rate = {.bond = BOND_SURE};
    const char *space = skip_spaces(numeral->end) - 1;
    snprintf(rate.name, sizeof rate.name, "1%.*s", (int)unit_name_length(space), space);
    if (heading.bond >= BOND_LIKELY)
        return heading;
    if (unit_is_rate(rate.name))
        return rate;
    Word later = find_past_remarks(site, numeral);
    if (later.bond == BOND_NONE)
        later = find_ending_row(site, numeral);
    return later.bond > heading.bond ? later : heading;
}
