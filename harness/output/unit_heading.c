/* Finds a unit that stands before its number, as in "Time (ms): 300". */
#include "output/unit_word.h"

#include <strings.h>

/* Where the unit begins in a time's name such as "elapsedMs" or "time/ms"; or NULL. */
static const char *unit_ending_name(const NumberSite *site, const Word *word, const char *at) {
    if (!site->is_time || is_among(*at, "([") || site_converts(site, word->name))
        return NULL;
    for (const char *tail = at + 1; tail < word->end; tail++) {
        bool follows_time = tail - at > 4 && strncasecmp(tail - 5, "time/", 5) == 0;
        bool follows_per = tail - at > 2 && strncmp(tail - 3, "Per", 3) == 0;
        bool is_hump = islower((unsigned char)tail[-1]) && isupper((unsigned char)*tail);
        if ((follows_time || (is_hump && !follows_per)) && unit_is_time(word_at(site, tail).name))
            return tail;
    }
    return NULL;
}

/* The bond of a unit that stands at `at`, somewhere before the number. */
static Bond bond_as_heading(const Word *word, const char *line, const char *at, bool after_number) {
    const char *name = word->name;
    int before = at > line ? (unsigned char)at[-1] : ' ';
    if (at - line >= 3 && string_starts_with(at - 3, "in ") && (name[1] || *name == 's'))
        return BOND_LIKELY;
    if (unit_is_also_label(name) || unit_is_prefix(name))
        return BOND_NONE;
    if (word->bracketed && string_equal(name, "s") && isalpha(before))
        return BOND_DOUBTFUL; /* "Time(s)", but also "thread(s)" */
    if (word->bracketed)
        return !after_number ? BOND_SURE : is_among(*word->end, ":=") ? BOND_LIKELY : BOND_NONE;
    bool ends_name = before == '_' || before == '/' || islower(before);
    if (after_number || (!name[1] && !ends_name))
        return BOND_NONE;
    /* On their own, "ms", "second" and "bytes" may be the names of what was measured. */
    bool is_plain = strchr(name, '/') || strcasestr(name, "per") || is_among(*name, "kKMGT") ||
                    (strcasestr(name, "sec") && strcasecmp(name, "second") != 0);
    return ends_name || is_plain ? BOND_LIKELY : BOND_DOUBTFUL;
}

/* A heading holds up to the first number. One in brackets also holds for a row of numbers, and for
 * a list such as "(usec): min=1, avg=2"; further on it is doubtful, and another bracket ends it. */
Word unit_find_heading(const NumberSite *site, const char *number) {
    Word heading = {0};
    bool after_number = false, passed_number = false, heads_list = false;
    for (const char *at = site->line; at < number;) {
        Word word = word_at(site, at);
        if (isdigit((unsigned char)*at)) {
            after_number = passed_number = true;
            heading.bond = heading.bracketed ? MIN(heading.bond, BOND_LIKELY) : BOND_NONE;
        }
        if (word.end == at) {
            after_number = after_number && !is_among(*at, ",;");
            at++;
            continue;
        }
        const char *unit = unit_ending_name(site, &word, at);
        if (unit) {
            at = unit;
            word = word_at(site, at);
            after_number = false;
        }
        word.bond = word_is_unit(site, &word) ? bond_as_heading(&word, site->line, at, after_number)
                                              : BOND_NONE;
        word.bond = bond_if_in_capitals(&word, site->line, at);
        if (is_among(*at, "([") || word.bond > (heading.bracketed ? heading.bond : BOND_NONE)) {
            heading = word;
            passed_number = false;
            heads_list = *word.end == ':' && isalpha((unsigned char)*skip_spaces(word.end + 1));
        } else {
            heading.bond =
                MIN(heading.bond, passed_number && !heads_list ? BOND_DOUBTFUL : BOND_LIKELY);
        }
        after_number = false;
        at = word.end;
    }
    /* A rate that heads a rate is its unit, even with words between, as in "Mop/s total = 9". */
    if (heading.bond == BOND_LIKELY && !passed_number && unit_is_rate(heading.name) &&
        unit_is_rate(site->unit))
        heading.bond = BOND_SURE;
    return heading;
}
