/* First the plain numeral under the first digit that was caught is found. Then the longer forms
 * that could contain it are tried. One that can be nothing else, such as 1m0.5s, is read whole. One
 * whose parts could be separate numbers, such as 4,200.5 or 3:10.25, is read whole if the pattern
 * caught more than one part; otherwise the part that it caught is read, and marked as ambiguous. */
#include "output/printed_number.h"

#include "base/text.h"
#include "model/unit.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Reads one way of printing a number, from a first digit or point, without regard to signs. */
typedef bool ScanNumeral(const char *at, Numeral *numeral);

enum { MOST_DIGITS = 400 };

static bool is_digit(char character) {
    return isdigit((unsigned char)character);
}

static size_t count_digits(const char *at) {
    return strspn(at, "0123456789");
}

/* Fortran leaves out the E where the exponent has three digits. */
static bool is_bare_exponent(const char *at) {
    return (*at == '-' || *at == '+') && at[1] != '0' && count_digits(at + 1) == 3 &&
           !(at[4] == '.' && is_digit(at[5]));
}

/* The exponent's sign or first digit, or NULL if the mantissa that ends at `at` has none. */
static const char *find_exponent(const char *at, size_t whole_digits, size_t decimals) {
    if (*at && strchr("eEdD", *at) && is_digit(at[1 + (at[1] == '+' || at[1] == '-')]))
        return at + 1;
    return whole_digits <= 1 && decimals && is_bare_exponent(at) ? at : NULL;
}

/* Reads 12.5, .5, 1e-3, and Fortran's 0.1D+02 and 0.12345-104. */
static bool scan_plain(const char *at, Numeral *numeral) {
    size_t whole_digits = count_digits(at), length = whole_digits, decimals = 0;
    if (at[length] == '.' && at[length + 1] != '.') {
        decimals = count_digits(at + length + 1);
        length += 1 + decimals;
    }
    if (whole_digits + decimals == 0)
        return false;
    char *end = (char *)at + length, copy[MOST_DIGITS + 32];
    const char *exponent_text = find_exponent(end, whole_digits, decimals);
    long exponent = exponent_text ? strtol(exponent_text, &end, 10) : 0;
    *numeral = (Numeral){at, end, NAN, pow(10, (double)exponent - (double)decimals), false, 0};
    if (length <= MOST_DIGITS) {
        memcpy(copy, at, length);
        copy[length] = '\0';
        if (exponent)
            snprintf(copy + length, sizeof copy - length, "e%ld", exponent);
        numeral->value = strtod(copy, NULL);
    }
    return true;
}

/* Whether another part follows, which would make the whole a list and not one number. */
static bool goes_on(const char *end, char joint) {
    return (*end == joint || *end == '.') && is_digit(end[1]);
}

/* Reads 1,234,567.8, also with _ or '. */
static bool scan_grouped(const char *at, Numeral *numeral) {
    size_t lead = count_digits(at);
    char joint = at[lead], digits[64];
    if (lead < 1 || lead > 3 || *at == '0' || !joint || !strchr(",_'", joint))
        return false;
    const char *last = at;
    size_t length = 0;
    for (size_t size = lead;
         last[size] == joint && count_digits(last + size + 1) == 3 && length < 30; size = 3) {
        memcpy(digits + length, last, size);
        length += size;
        last += size + 1;
    }
    if (last == at || !scan_plain(last, numeral) || goes_on(numeral->end, joint))
        return false;
    snprintf(digits + length, sizeof digits - length, "%.*s", (int)(numeral->end - last), last);
    *numeral = (Numeral){at, numeral->end, strtod(digits, NULL), numeral->step, false, joint};
    return true;
}

/* Reads 1,9 and 1.234,5. */
static bool scan_decimal_comma(const char *at, Numeral *numeral) {
    const char *comma = at + count_digits(at);
    while (*comma == '.' && count_digits(comma + 1) == 3)
        comma += 4;
    if (comma == at || *comma != ',' || !is_digit(comma[1]) ||
        goes_on(comma + 1 + count_digits(comma + 1), ',') || !scan_plain(comma + 1, numeral))
        return false;
    *numeral = (Numeral){at, numeral->end, NAN, NAN, false, ','};
    return true;
}

/* Reads 0x1.8p+3. */
static bool scan_hexadecimal(const char *at, Numeral *numeral) {
    if (at[0] != '0' || tolower((unsigned char)at[1]) != 'x' || !isxdigit((unsigned char)at[2]))
        return false;
    char *end;
    (void)strtod(at, &end);
    *numeral = (Numeral){at, end, NAN, NAN, false, 0};
    return true;
}

/* Reads 0:01.50 and 1:02:03. */
static bool scan_clock(const char *at, Numeral *numeral) {
    const char *last = at;
    double minutes = 0;
    for (int colons = 0; colons < 2; colons++) {
        const char *colon = last + count_digits(last);
        if (colon == last || *colon != ':' || count_digits(colon + 1) != 2 || colon[1] > '5')
            break;
        minutes = 60 * minutes + strtod(last, NULL);
        last = colon + 1;
    }
    if (last == at || !scan_plain(last, numeral) || goes_on(numeral->end, ':'))
        return false;
    *numeral = (Numeral){at, numeral->end, 60 * minutes + numeral->value, numeral->step, true, ':'};
    return true;
}

static const char *skip_spaces(const char *at) {
    return at + strspn(at, " \t");
}

/* The seconds in the unit at `name`, or 0 if it is no time. `*end` is where its name ends. */
static Factor seconds_in(const char *name, const char **end) {
    char word[16];
    size_t length = unit_name_length(name);
    for (*end = name; *end < name + length && !strchr(" /_", **end);)
        ++*end;
    snprintf(word, sizeof word, "%.*s", (int)(*end - name), name);
    Factor seconds;
    return unit_is_time(word) && unit_factor(word, "s", &seconds) ? seconds : (Factor){0, 1};
}

/* Passes the ", " or " and " between the parts of a duration in words. */
static const char *skip_conjunction(const char *at) {
    at = skip_spaces(at + string_starts_with(at, ", "));
    return string_starts_with(at, "and ") ? skip_spaces(at + strlen("and ")) : at;
}

/* Reads 1m2.3s, 2 min 30 s and 2 minutes, 30 seconds. Only hours and minutes lead, and only in
 * whole numbers, so that "3 s 20 ms" stays two columns. So does "2 min, 5 s per step". */
static bool scan_duration(const char *at, Numeral *numeral) {
    double seconds = 0, larger = INFINITY;
    char joint = 0;
    bool found = false, in_words = false;
    Numeral part;
    for (const char *next = at; scan_plain(next, &part);) {
        const char *name = skip_spaces(part.end), *end;
        Factor unit = seconds_in(name, &end);
        bool stands_apart = in_words && (unit.per > 1 || name + unit_name_length(name) > end);
        if (!unit.times || factor_apply(unit, 1) >= larger || stands_apart)
            break;
        seconds += factor_apply(unit, part.value);
        found = next != at;
        if (found)
            *numeral = (Numeral){at, end, seconds, factor_apply(unit, part.step), true, joint};
        larger = factor_apply(unit, 1);
        next = skip_conjunction(end);
        in_words = next != skip_spaces(end);
        if (next != end && name != part.end && !in_words && is_digit(*next))
            joint = ' ';
        if (larger < 60 || part.step != 1)
            break;
    }
    return found;
}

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
    static ScanNumeral *const forms[] = {scan_hexadecimal, scan_duration, scan_clock, scan_grouped,
                                         scan_decimal_comma};
    /* A numeral that is all there is, as a result line's values are, is part of no longer form. */
    if (reading->numeral.start == reading->site->line && !*reading->numeral.end)
        return false;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (find_form(reading, forms[i], form) && (!form->in_seconds || reading->site->is_time))
            return true;
    return false;
}

static void widen_to_form(NumberReading *reading) {
    Numeral form;
    if (!find_longer_form(reading, &form))
        return;
    bool same_either_way = form.in_seconds && form.value == reading->numeral.value;
    if (!form.joint || same_either_way || caught_several_parts(reading)) {
        reading->numeral = form;
        reading->ambiguous = may_be_decimal_comma(reading, &form);
    } else {
        reading->ambiguous = !is_csv_field(reading, &form);
    }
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
    return reading->end < reading->numeral.end && is_digit(reading->end[-1]) &&
           (*reading->end == '-' || *reading->end == '+');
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
    widen_to_form(&reading);
    const Numeral *numeral = &reading.numeral;
    if ((runs_into_another(&reading) || stops_at_bare_exponent(&reading)) &&
        !take_as_caught(&reading))
        return error_usage(error, "is not a finite number");
    double value = is_negative(&reading) ? -numeral->value : numeral->value;
    *number = (PrintedNumber){value, numeral->step, FACTOR_ONE, reading.ambiguous};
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
