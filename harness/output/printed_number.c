/* First the plain numeral under the first digit that was caught is found. Then the longer forms
 * that could contain it are tried. One that can be nothing else, such as 1m0.5s, is read whole. One
 * whose parts could be separate numbers, such as 4,200.5 or 3:10.25, is read whole if the pattern
 * caught more than one part or the line shows it to be one number; otherwise the part that it
 * caught is read, and marked as ambiguous. */
#include "output/printed_number.h"

#include "base/text.h"
#include "model/unit.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* How far before a digit the longer forms are looked for, and how far a plain numeral's start. */
enum { FORM_REACH = 48, NUMERAL_REACH = 512 };

typedef struct {
    const NumberSite *site;
    const char *start, *end; /* what was caught, without the blanks around it */
    const char *digit;       /* the first in it */
    Numeral numeral;
    bool ambiguous;
} NumberReading;

static char before(const NumberReading *reading, const char *at, size_t distance) {
    if ((size_t)(at - reading->site->line) < distance)
        return '\0';
    return *(at - distance);
}

/* A point after a word, or after other points, is punctuation unless the pattern begins there. */
static bool starts_numeral(const NumberReading *reading, const char *at) {
    char previous = before(reading, at, 1);
    if (*at != '.')
        return is_digit(*at) && !is_digit(previous);
    return is_digit(at[1]) && !is_digit(previous) &&
           (at == reading->start || (previous != '.' && !isalpha((unsigned char)previous)));
}

static bool find_plain_numeral(NumberReading *reading) {
    const char *at = reading->digit;
    while (reading->digit - at < NUMERAL_REACH && before(reading, at, 1) &&
           strchr("0123456789.eEdD+-", at[-1]))
        at--;
    while (at <= reading->digit) {
        if (!starts_numeral(reading, at) || !scan_plain(at, &reading->numeral))
            at++;
        else if (reading->numeral.end <= reading->digit)
            at = reading->numeral.end;
        else
            return true;
    }
    return false;
}

/* The form that begins furthest to the left and contains the digit. */
static bool find_form(const NumberReading *reading, ScanNumeral *scan, Numeral *form) {
    size_t reach = (size_t)(reading->digit - reading->site->line);
    for (const char *at = reading->digit - MIN(reach, FORM_REACH); at <= reading->digit; at++) {
        if (!starts_numeral(reading, at) || !scan(at, form) || form->end <= reading->digit)
            continue;
        char previous = before(reading, at, 1);
        bool continues = (previous == '.' || previous == form->joint) && previous != ' ' &&
                         is_digit(before(reading, at, 2));
        if (!continues)
            return true;
    }
    return false;
}

static bool pattern_has(const NumberReading *reading, const char *text) {
    return strstr(reading->site->pattern, text) != NULL;
}

/* Whether the commas around the numeral surely separate the fields of a CSV line. */
static bool is_csv_field(const NumberReading *reading, const Numeral *form) {
    bool caught_exactly =
        reading->start <= reading->numeral.start && reading->end >= reading->numeral.end;
    bool pattern_splits =
        pattern_has(reading, ",(") || pattern_has(reading, "),") || pattern_has(reading, "[^,]");
    bool line_splits =
        before(reading, form->start, 1) == ',' ||
        (form->start == reading->site->line && *form->end == ',' && form->end[1] > ' ');
    return form->joint == ',' && (line_splits || (pattern_splits && caught_exactly));
}

static bool caught_several_parts(const NumberReading *reading) {
    for (const char *at = reading->numeral.end; at < reading->end; at++)
        if (is_digit(*at))
            return true;
    return false;
}

/* 1,234 is a thousand in English and a little over one in German. A pattern says that it is the
 * first by repeating the comma's group, or by asking for three digits after it. */
static bool may_be_decimal_comma(const NumberReading *reading, const Numeral *form) {
    static const char *const groupings[] = {",[0-9]+)*", ",\\d+)*",          ",[0-9]{3}",
                                            ",\\d{3}",   ",[0-9][0-9][0-9]", ",\\d\\d\\d"};
    for (size_t i = 0; i < COUNT_OF(groupings); i++)
        if (pattern_has(reading, groupings[i]))
            return false;
    return form->joint == ',' && form->step == 1 && form->value < 1e6;
}

static bool find_longer_form(const NumberReading *reading, Numeral *form) {
    /* A numeral that is all there is, as a result line's values are, is part of no longer form. */
    if (reading->numeral.start == reading->site->line && !*reading->numeral.end)
        return false;
    for (ScanNumeral *const *scan = longer_forms; *scan; scan++)
        if (find_form(reading, *scan, form) && (!form->in_seconds || reading->site->is_time))
            return true;
    return false;
}

/* Whether the form is one number, although the pattern caught only a part. With a name or a unit,
 * 1,9 is a decimal comma and no list. And the first part of a form would be read without the unit
 * that ends it. */
static bool is_one_number(const NumberReading *reading, const Numeral *form) {
    if (is_csv_field(reading, form))
        return false;
    const char *after = skip_spaces(form->end);
    char word[32];
    snprintf(word, sizeof word, "%.*s", (int)unit_name_length(after), after);
    bool has_unit = form->joint == ' ' || (*word && unit_is_known(word));
    if (isnan(form->value))
        return has_unit || form->start > reading->site->line;
    return (has_unit || form->joint == '-') && reading->numeral.start == form->start &&
           form->joint != ':';
}

/* Whether the pattern itself has another field beside its group, as in "^\d+ +(\S+)". */
static bool pattern_has_columns(const NumberReading *reading) {
    static const char *const gaps[] = {" ", " +", " *", "\\s", "\\s+", "\\s*"};
    const char *pattern = reading->site->pattern;
    for (const char *at = pattern; *at; at++) {
        bool follows_field = at > pattern && (is_digit(at[-1]) || strchr("+}", at[-1]));
        for (size_t i = 0; i < COUNT_OF(gaps); i++) {
            if (!string_starts_with(at, gaps[i]))
                continue;
            const char *next = at + strlen(gaps[i]);
            if ((follows_field && *next == '(') ||
                (at > pattern && at[-1] == ')' && string_matches(next, "\\d*|\\S*|[0-9*|(*")))
                return true;
        }
    }
    return false;
}

/* 1 234.5 is read whole only if the pattern caught more than one part. Within a longer row of
 * numbers, or after a name that ends in digits, it is no number at all. */
static void widen_over_blanks(NumberReading *reading) {
    Numeral form;
    if (!find_form(reading, scan_with_blanks, &form))
        return;
    char previous = before(reading, form.start, 1);
    if (isalpha((unsigned char)previous) ||
        (previous == ' ' && is_digit(before(reading, form.start, 2))))
        return;
    if (caught_several_parts(reading)) {
        reading->numeral = form;
        reading->ambiguous = pattern_has(reading, ".*)") || pattern_has(reading, ".+)");
    } else {
        reading->ambiguous = !pattern_has_columns(reading);
    }
}

/* Whether the pattern has the "and" of a duration on the side where the other part is. */
static bool pattern_parts_at_and(const NumberReading *reading, const Numeral *form) {
    const char *last_group_end = strrchr(reading->site->pattern, ')');
    return reading->numeral.start == form->start ? last_group_end && strstr(last_group_end, " and")
                                                 : pattern_has(reading, "and (");
}

static bool widen_to_form(NumberReading *reading, Error *error) {
    Numeral form;
    if (!find_longer_form(reading, &form)) {
        widen_over_blanks(reading);
        return true;
    }
    if (form.joint == JOINT_AND && !caught_several_parts(reading))
        return pattern_parts_at_and(reading, &form) ||
               error_usage(error, "may be a time of its own or a part of one; put all the parts in "
                                  "the group, or the \"and\" in the pattern beside it");
    bool same_either_way = form.in_seconds && form.value == reading->numeral.value;
    if (!form.joint || same_either_way || caught_several_parts(reading) ||
        is_one_number(reading, &form)) {
        reading->numeral = form;
        reading->ambiguous = may_be_decimal_comma(reading, &form);
    } else {
        reading->ambiguous = !is_csv_field(reading, &form);
    }
    return true;
}

/* In 1.2.3, or where Fortran's columns run together, only the pattern says where a number ends. */
static bool runs_into_another(const NumberReading *reading) {
    const Numeral *numeral = &reading->numeral;
    return (*numeral->end == '.' && is_digit(numeral->end[1])) ||
           (before(reading, numeral->start, 1) == '.' &&
            is_digit(before(reading, numeral->start, 2)));
}

/* Where the pattern stops at the dash of 1.5-100, that may be a range and not Fortran's 1.5e-100.
 */
static bool stops_at_bare_exponent(const NumberReading *reading) {
    return !reading->numeral.in_seconds && reading->end < reading->numeral.end &&
           is_digit(reading->end[-1]) && (*reading->end == '-' || *reading->end == '+');
}

static bool starts_exponent(const char *at) {
    size_t mark = *at == '^' ? 1 : string_starts_with(at, "**") ? 2 : 0;
    if (mark)
        return is_digit(at[mark + strspn(at + mark, "({+-")]);
    return string_matches(at, "\u207B*|\u00B9*|\u00B2*|\u00B3*|\u2074*|\u2075*|\u2076*|\u2077*|"
                              "\u2078*|\u2079*");
}

/* Whether the numeral is the factor, the base or the exponent of 2.5 x 10^6 or the like. */
static bool is_part_of_power(const NumberReading *reading) {
    static const char *const times[] = {"x", "X", "*", "\u00D7", "\u00B7", "\u22C5"};
    const char *line = reading->site->line, *start = reading->numeral.start;
    const char *end = reading->numeral.end, *sign = skip_spaces(end);
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        if (!string_starts_with(sign, times[i]))
            continue;
        const char *base = skip_spaces(sign + strlen(times[i]));
        if (is_digit(*base) && starts_exponent(base + strspn(base, "0123456789")))
            return true;
    }
    while (start > line && strchr("({+-", start[-1]))
        start--;
    size_t mark = before(reading, start, 1) == '*' ? 2 : 1;
    return starts_exponent(end) ||
           (is_digit(before(reading, start, mark + 1)) && starts_exponent(start - mark));
}

static bool take_as_caught(NumberReading *reading) {
    char copy[64] = "";
    size_t length = (size_t)(reading->end - reading->start);
    const char *start = reading->start + strspn(reading->start, "+-");
    if (length >= sizeof copy || start >= reading->end)
        return false;
    memcpy(copy, start, (size_t)(reading->end - start));
    if (!scan_plain(copy, &reading->numeral) || *reading->numeral.end)
        return false;
    reading->numeral.start = start;
    reading->numeral.end = reading->end;
    reading->ambiguous = true;
    return true;
}

/* The length of the minus sign before the numeral, or 0. */
static size_t minus_length(const NumberReading *reading) {
    static const char typographic[] = "\u2212";
    const char *start = reading->numeral.start;
    size_t length = strlen(typographic);
    if (before(reading, start, length) && string_starts_with(start - length, typographic))
        return length;
    return before(reading, start, 1) == '-';
}

/* A dash that the pattern left out may be a hyphen, part of a rule, or left out on purpose. */
static bool is_negative(NumberReading *reading) {
    size_t length = minus_length(reading);
    if (!length || reading->start <= reading->numeral.start - length)
        return length > 0;
    if (pattern_has(reading, "-("))
        return false;
    char previous = before(reading, reading->numeral.start, length + 1);
    bool may_be_hyphen = isalnum((unsigned char)previous) || previous == '-';
    reading->ambiguous = reading->ambiguous || (may_be_hyphen && reading->site->may_be_negative);
    return !may_be_hyphen;
}

static bool holds_only(const char *from, const char *to, const char *allowed) {
    return from >= to || strspn(from, allowed) >= (size_t)(to - from);
}

static bool begin_reading(NumberReading *reading, const NumberSite *site) {
    *reading = (NumberReading){.site = site,
                               .start = site->line + site->caught.start,
                               .end = site->line + site->caught.end};
    while (reading->start < reading->end && isspace((unsigned char)*reading->start))
        reading->start++;
    while (reading->start < reading->end && isspace((unsigned char)reading->end[-1]))
        reading->end--;
    for (reading->digit = reading->start; reading->digit < reading->end; reading->digit++)
        if (is_digit(*reading->digit))
            return true;
    return false;
}

Span printed_number_extent(const NumberSite *site) {
    NumberReading reading;
    Numeral form;
    if (!begin_reading(&reading, site) || !find_plain_numeral(&reading))
        return site->caught;
    if (find_longer_form(&reading, &form) && !is_csv_field(&reading, &form))
        reading.numeral = form;
    const char *start = reading.numeral.start, *end = reading.numeral.end;
    start -= is_negative(&reading) ? minus_length(&reading) : 0;
    return (Span){(size_t)(start - site->line), (size_t)(end - site->line) - (end[-1] == '.')};
}

bool printed_number_read(const NumberSite *site, PrintedNumber *number, Error *error) {
    NumberReading reading;
    if (!begin_reading(&reading, site) || !find_plain_numeral(&reading))
        return error_usage(error, "is not a finite number");
    if (!widen_to_form(&reading, error))
        return false;
    const Numeral *numeral = &reading.numeral;
    if ((runs_into_another(&reading) || stops_at_bare_exponent(&reading)) &&
        !take_as_caught(&reading))
        return error_usage(error, "is not a finite number");
    double value = is_negative(&reading) ? -numeral->value : numeral->value;
    *number = (PrintedNumber){value, numeral->step, FACTOR_ONE,
                              .ambiguous = reading.ambiguous || is_part_of_power(&reading)};
    const char *end;
    if (!printed_unit_read(site, numeral, number, &end, error))
        return false;
    if (!isfinite(number->value) ||
        !holds_only(reading.start, numeral->start - minus_length(&reading), "+.") ||
        !holds_only(end, reading.end, ".,; "))
        return error_usage(error, "is not a finite number%s",
                           numeral->joint == ',' ? " (a decimal comma? print it in the C locale)"
                                                 : "");
    return number->value >= 0 || site->may_be_negative || error_usage(error, "is negative");
}
