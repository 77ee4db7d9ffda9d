#include "output/numeral.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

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

bool scan_plain(const char *at, Numeral *numeral) {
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
    *numeral = (Numeral){at, end, NAN, pow(10, (double)exponent - (double)decimals), NULL, 0};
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

bool scan_grouped(const char *at, Numeral *numeral) {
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
    *numeral = (Numeral){at, numeral->end, strtod(digits, NULL), numeral->step, NULL, joint};
    return true;
}

bool scan_decimal_comma(const char *at, Numeral *numeral) {
    const char *comma = at + count_digits(at);
    while (*comma == '.' && count_digits(comma + 1) == 3)
        comma += 4;
    if (comma == at || *comma != ',' || !is_digit(comma[1]) ||
        goes_on(comma + 1 + count_digits(comma + 1), ',') || !scan_plain(comma + 1, numeral))
        return false;
    *numeral = (Numeral){at, numeral->end, NAN, NAN, NULL, ','};
    return true;
}

bool scan_hexadecimal(const char *at, Numeral *numeral) {
    if (at[0] != '0' || tolower((unsigned char)at[1]) != 'x' || !isxdigit((unsigned char)at[2]))
        return false;
    char *end;
    (void)strtod(at, &end);
    *numeral = (Numeral){at, end, NAN, NAN, NULL, 0};
    return true;
}

bool scan_clock(const char *at, Numeral *numeral) {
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
    *numeral = (Numeral){at,           numeral->end, 60 * minutes + numeral->value, numeral->step,
                         &UNIT_SECOND, ':'};
    return true;
}

static const char *skip_spaces(const char *at) {
    return at + strspn(at, " \t");
}

static const char *word_end(const char *at) {
    while (isalpha((unsigned char)*at) || string_starts_with(at, "\u00B5") ||
           string_starts_with(at, "\u03BC"))
        at += *at & 0x80 ? 2 : 1;
    return at;
}

/* Only hours and minutes lead, and only in whole numbers, so that "3 s 20 ms" stays two columns. */
bool scan_duration(const char *at, Numeral *numeral) {
    double seconds = 0, larger = INFINITY;
    char joint = 0;
    bool found = false;
    Numeral part;
    for (const char *next = at; scan_plain(next, &part);) {
        const char *name = skip_spaces(part.end), *end = word_end(name);
        const TimeUnit *unit = time_unit_named(name, (size_t)(end - name));
        if (!unit || time_unit_to_seconds(unit, 1) >= larger)
            break;
        seconds += time_unit_to_seconds(unit, part.value);
        found = next != at;
        if (found)
            *numeral = (Numeral){at,           end,  seconds, time_unit_to_seconds(unit, part.step),
                                 &UNIT_SECOND, joint};
        larger = time_unit_to_seconds(unit, 1);
        next = skip_spaces(end);
        if (next != end && name != part.end)
            joint = ' ';
        if (larger < 60 || part.step != 1)
            break;
    }
    return found;
}

/* A word that stands apart may instead name what follows, as in "avg 0.5 min 0.4" and "0.5 h=2". */
static bool names_next_value(const char *end, const TimeUnit *unit) {
    const char *next = skip_spaces(end);
    return *next == '=' || (unit->seconds > 1 && (*next == ':' || is_digit(*next)));
}

const TimeUnit *scan_time_unit(const char *at, const char **end) {
    const char *name = skip_spaces(at);
    bool apart = name != at, bracketed = *name == '(' || *name == '[';
    name += bracketed;
    const char *after = word_end(name);
    const TimeUnit *unit = time_unit_named(name, (size_t)(after - name));
    if (!unit || *after == '_' || is_digit(*after) || (apart && names_next_value(after, unit)))
        return NULL;
    /* "(min)" marks the least of several times more often than it means minutes. */
    if (bracketed && unit->seconds > 1)
        return NULL;
    *end = after + (bracketed && (*after == ')' || *after == ']'));
    return unit;
}
