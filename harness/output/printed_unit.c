/* What stands beside a number is one of three things: a unit, which must convert; a label of the
 * next value, as in "0.5 GFLOPS=12"; or an ordinary word. Where a unit may or may not be this
 * number's, the config's unit holds, and the number is ambiguous if the two differ. */
#include "output/printed_number.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef enum {
    BOND_NONE,
    BOND_DOUBTFUL, /* it may belong to something else */
    BOND_LIKELY,   /* it is the number's unit if it converts */
    BOND_SURE      /* it is the number's unit, and the sample fails unless it converts */
} Bond;

typedef struct {
    char name[64];
    const char *end; /* after its closing bracket */
    bool bracketed;
    Bond bond;
    bool in_capitals; /* it is a time's symbol, printed as "MS" */
} Word;

static bool is_among(char character, const char *characters) {
    return character && strchr(characters, character);
}

static bool converts(const NumberSite *site, const char *name) {
    return unit_factor(name, site->unit, &(Factor){0});
}

/* Beside a time, "MS" and "uS" are no megasamples or microsiemens. */
static void lower_symbol_of_time(Word *word) {
    char *name = word->name;
    size_t length = strcspn(name, " /");
    if (!length || length > 2 || tolower((unsigned char)name[length - 1]) != 's' ||
        !is_among(*name, length == 1 ? "S" : "mMuUnN"))
        return;
    word->in_capitals = isupper((unsigned char)*name) && name[length - 1] == 'S';
    for (size_t i = 0; i < length; i++)
        name[i] = (char)tolower((unsigned char)name[i]);
}

/* Away from its number, "NS" may be short for a name, unless the word before is in capitals too. */
static Bond bond_if_in_capitals(const Word *word, const char *line, const char *at) {
    while (at > line && is_among(at[-1], " _/"))
        at--;
    bool follows_capitals = at > line && isupper((unsigned char)at[-1]);
    return word->in_capitals && !follows_capitals ? MIN(word->bond, BOND_DOUBTFUL) : word->bond;
}

/* A word, or all of "(word)", "[word]" or "(in word)". */
static Word word_at(const NumberSite *site, const char *at) {
    Word word = {0};
    const char *name = at;
    if (is_among(*at, "(["))
        name += string_starts_with(at + 1, "in ") ? strlen("(in ") : 1;
    size_t length = unit_name_length(name);
    memcpy(word.name, name, MIN(length, sizeof word.name - 1));
    if (site->is_time)
        lower_symbol_of_time(&word);
    word.bracketed = name != at && is_among(name[length], ")]");
    word.end = name + length + word.bracketed;
    return word;
}

static bool is_one(Factor factor) {
    return factor.times == factor.per;
}

/* "min" marks the least of several values more often than it means minutes, and a letter is more
 * often a name. */
static bool is_also_label(const char *name) {
    return (strncasecmp(name, "min", 3) == 0 && tolower((unsigned char)name[3]) != 'u') ||
           (!name[1] && !is_among(*name, "s%"));
}

static bool is_unit(const NumberSite *site, const Word *word) {
    return *word->name && !isdigit((unsigned char)*word->end) &&
           (unit_is_known(word->name) || converts(site, word->name));
}

/* Where the unit begins in a time's name such as "elapsedMs" or "time/ms"; or NULL. */
static const char *unit_ending_name(const NumberSite *site, const Word *word, const char *at) {
    if (!site->is_time || is_among(*at, "([") || converts(site, word->name))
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
    if (is_also_label(name) || unit_is_prefix(name))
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
static Word find_heading(const NumberSite *site, const char *number) {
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
        word.bond =
            is_unit(site, &word) ? bond_as_heading(&word, site->line, at, after_number) : BOND_NONE;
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

/* In "MB/s 900 GB/s 0.9" each unit stands before its number. */
static bool has_own_label(const NumberSite *site, const Numeral *numeral) {
    Word heading = find_heading(site, numeral->start);
    return heading.bond >= BOND_LIKELY && !heading.bracketed && converts(site, heading.name);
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
    bool fits = converts(site, name);
    if (*next == '=' || (in_brackets && (is_also_label(name) || (!word->bracketed && !fits))))
        return BOND_NONE;
    bool leads_value = *next == ':' || isdigit((unsigned char)next[*next == '-' || *next == '.']);
    if (!leads_value)
        return BOND_SURE;
    if (word->in_capitals)
        return *next == ':' ? BOND_NONE : BOND_DOUBTFUL;
    if (unit_is_prefix(name))
        return *next == ':' || site->is_time ? BOND_NONE : BOND_DOUBTFUL;
    return fits && !is_also_label(name) && !has_own_label(site, numeral) ? BOND_SURE : BOND_NONE;
}

/* The word after `end`, which is that of the numeral or of its prefix. */
static Word find_after(const NumberSite *site, const Numeral *numeral, const char *end) {
    const char *at = skip_spaces(end);
    Word word = word_at(site, at);
    if (is_unit(site, &word) && *word.end != '_')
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
    Word word = end == numeral->end ? (Word){0} : find_after(site, numeral, end);
    if (!converts(site, word.name) && (!has_error || *word.name == '%'))
        word.bond = BOND_NONE;
    if (unit_is_prefix(word.name))
        word.bond = MIN(word.bond, BOND_DOUBTFUL);
    return word;
}

/* Whether a unit at some distance can be taken for one, and is no name or ordinary word. */
static bool is_plainly_unit(const NumberSite *site, const Word *word) {
    return is_unit(site, word) && converts(site, word->name) && !is_also_label(word->name) &&
           !unit_is_prefix(word->name) && *word->end != '_' &&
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
        return word->end > at && !is_unit(site, word) ? word->end : NULL;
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
    Word word = find_after(site, numeral, end);
    word.bond = is_plainly_unit(site, &word) ? MIN(word.bond, BOND_DOUBTFUL) : BOND_NONE;
    return word;
}

/* For a number with no unit right after it. "9 per second" names nothing that is counted, so it
 * gives way to a heading that does. */
static Word find_further_off(const NumberSite *site, const Numeral *numeral) {
    Word shared = find_shared(site, numeral);
    if (shared.bond == BOND_NONE)
        shared = find_in_next_cell(site, numeral);
    if (shared.bond != BOND_NONE)
        return shared;
    Word heading = find_heading(site, numeral->start), rate = {.bond = BOND_SURE};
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

static bool is_hours(const Word *word) {
    Factor factor;
    return word->bond >= BOND_LIKELY && unit_factor(word->name, "h", &factor) && is_one(factor);
}

/* Whether the line gives "h:mm" as the clock's form, and not "h:mm:ss". */
static bool names_hours_and_minutes(const char *line) {
    const char *form = strcasestr(line, "h:mm");
    return form && form[strlen("h:mm")] != ':';
}

/* The unit of a form that is itself a time. A clock of two parts ends in seconds, unless the line
 * says that it begins with hours. */
static Word unit_of_form(const NumberSite *site, const Numeral *numeral) {
    Word seconds = {"s", numeral->end, .bond = BOND_SURE};
    size_t length = (size_t)(numeral->end - numeral->start);
    if (numeral->joint != ':' ||
        memchr(numeral->start, ':', length) != memrchr(numeral->start, ':', length))
        return seconds;
    Word after = find_after(site, numeral, numeral->end),
         heading = find_heading(site, numeral->start);
    if (after.bond != BOND_NONE)
        return is_hours(&after) ? (Word){"min", after.end, .bond = BOND_SURE} : seconds;
    return is_hours(&heading) || names_hours_and_minutes(site->line)
               ? (Word){"min", numeral->end, .bond = BOND_SURE}
               : seconds;
}

/* The "kB" of /proc and the "kbytes" of GNU time are KiB, and a config in binary units says so. */
static bool means_kibibytes(const NumberSite *site, const char *name) {
    Factor factor;
    return string_ends_with(site->unit, "iB") && unit_factor(name, "kB", &factor) && is_one(factor);
}

/* A number without a unit of its own takes only the prefix, of "19.0k" or "1.2G/s". */
static bool find_factor(const NumberSite *site, const char *name, Factor *factor) {
    if (unit_factor(means_kibibytes(site, name) ? "KiB" : name, site->unit, factor))
        return true;
    bool only_prefix =
        unit_is_prefix(name) || (is_among(*name, "kKMGT") && name[1 + (name[1] == 'i')] == '/');
    return only_prefix && (!*site->unit || site->scale) &&
           unit_factor(name, strchr(name, '/') ? "1/s" : "1", factor);
}

/* A unit of the config's that is not known may be another name for the printed one, and a scale
 * may turn any unit into another. */
static bool must_convert(const NumberSite *site, const Word *word) {
    if (word->bond != BOND_SURE || !*site->unit)
        return false;
    if (site->scale)
        return site->is_time && *word->name == '%';
    return unit_is_known(site->unit) || unit_is_prefix(word->name);
}

/* A prefix that stands alone multiplies the unit after it, or else the heading's. If there is
 * neither, it is returned as the unit. */
static Word find_unit(const NumberSite *site, const Numeral *numeral, Factor *prefix,
                      const char **end) {
    Word after =
        numeral->in_seconds ? unit_of_form(site, numeral) : find_after(site, numeral, numeral->end);
    *end = after.bond == BOND_SURE ? after.end : numeral->end;
    if (after.bond == BOND_NONE)
        return find_further_off(site, numeral);
    if (after.bond != BOND_SURE || !unit_is_prefix(after.name))
        return after;
    Word unit = find_after(site, numeral, after.end);
    if (unit.bond == BOND_SURE)
        *end = unit.end;
    else
        unit = find_heading(site, numeral->start);
    if (unit.bond != BOND_SURE && !(unit.bond == BOND_LIKELY && converts(site, unit.name)))
        return after;
    unit_factor(after.name, "1", prefix);
    return unit;
}

/* Whoever wrote the unit into the pattern has seen it, and has chosen the config's all the same. */
static bool pattern_spells(const NumberSite *site, const char *name) {
    return strstr(site->pattern, string_equal(name, "s") ? "(s" : name) != NULL;
}

bool printed_unit_read(const NumberSite *site, const Numeral *numeral, PrintedNumber *number,
                       const char **end, Error *error) {
    Factor factor;
    Word unit = find_unit(site, numeral, &number->factor, end);
    if (unit.bond == BOND_NONE)
        return true;
    if (!find_factor(site, unit.name, &factor)) {
        if (!*site->unit && unit.bond >= BOND_LIKELY)
            snprintf(number->unit, sizeof number->unit, "%s", unit.name);
        return !must_convert(site, &unit) ||
               error_usage(error, "is printed in %s, which does not convert to %s", unit.name,
                           site->unit);
    }
    Factor whole = factor_product(number->factor, factor);
    bool left_to_scale = site->scale_may_convert && !unit_is_prefix(unit.name);
    if (site->scale_may_convert && fabs(factor_apply(whole, 1) / site->scale - 1) < 1e-9)
        number->factor = FACTOR_ONE;
    else if (unit.bond != BOND_DOUBTFUL && !left_to_scale)
        number->factor = whole;
    else if (!is_one(factor) &&
             ((left_to_scale && site->is_time) || !pattern_spells(site, unit.name)))
        number->ambiguous = true;
    return true;
}
