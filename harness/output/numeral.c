#include "output/numeral.h"

#include "base/text.h"
#include "model/unit.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_DIGITS = 400 };

static size_t count_digits(const char *at) {
    return strspn(at, "0123456789");
}

/* Locales put these between a number's thousands, and before its unit. */
static size_t no_break_space_length(const char *at) {
    return string_starts_with(at, "\u00A0")                                       ? 2
           : string_starts_with(at, "\u202F") || string_starts_with(at, "\u2009") ? 3
                                                                                  : 0;
}

const char *skip_spaces(const char *at) {
    at += strspn(at, " \t");
    return at + no_break_space_length(at);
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

/* Reads 1 234.5. `joint` is a blank, or 0 for no-break spaces, which never part two numbers. */
static bool scan_with_gaps(const char *at, char joint, Numeral *numeral) {
    size_t lead = count_digits(at), gap;
    const char *last = at, *end = at + lead;
    double thousands = 0;
    while ((gap = joint ? *end == joint : no_break_space_length(end)) &&
           count_digits(end + gap) == 3) {
        thousands = 1000 * (thousands + strtod(last, NULL));
        last = end + gap;
        end = last + 3;
    }
    if (lead < 1 || lead > 3 || last == at ||
        !(scan_decimal_comma(last, numeral) || scan_plain(last, numeral)))
        return false;
    *numeral = (Numeral){at, numeral->end, thousands + numeral->value, numeral->step, false, joint};
    return true;
}

static bool scan_spaced(const char *at, Numeral *numeral) {
    return scan_with_gaps(at, 0, numeral);
}

bool scan_with_blanks(const char *at, Numeral *numeral) {
    return *at != '0' && scan_with_gaps(at, ' ', numeral) && !goes_on(numeral->end, ' ');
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

enum { HOUR_S = 3600, DAY_S = 24 * HOUR_S };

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

static bool shows_hours(const Numeral *clock) {
    const char *minutes = clock->start + count_digits(clock->start) + 1;
    return minutes[2] == ':' && minutes + 2 < clock->end;
}

/* Reads Slurm's 1-02:03:04, and 1:02:03:04. */
static bool scan_clock_with_days(const char *at, Numeral *numeral) {
    const char *joint = at + count_digits(at);
    Numeral clock;
    if ((*joint != '-' && *joint != ':') || count_digits(joint + 1) != 2 ||
        !scan_clock(joint + 1, &clock) || !shows_hours(&clock) || clock.value >= DAY_S)
        return false;
    *numeral =
        (Numeral){at, clock.end, DAY_S * strtod(at, NULL) + clock.value, clock.step, true, *joint};
    return true;
}

/* The seconds in the unit at `name`, or 0 if it is no time. `*end` is where its name ends. */
static Factor seconds_in(const char *name, const char **end) {
    char word[16];
    size_t length = unit_name_length(name);
    for (*end = name; *end < name + length && !strchr(" /_", **end);)
        ++*end;
    snprintf(word, sizeof word, "%.*s", (int)(*end - name), name);
    *end += string_starts_with(*end, "(s)") ? strlen("(s)") : 0;
    if (*word && !word[1]) /* as in PT1H2M3S */
        *word = (char)tolower((unsigned char)*word);
    if (string_matches(word, "d|day|days|Day|Days"))
        return (Factor){DAY_S, 1};
    if (string_matches(word, "w|week|weeks|Week|Weeks"))
        return (Factor){7 * DAY_S, 1};
    Factor seconds;
    return unit_is_time(word) && unit_factor(word, "s", &seconds) ? seconds : (Factor){0, 1};
}

/* A part of a duration. The 1d2 of 1d2h is not Fortran's 100. */
static bool scan_part(const char *at, Numeral *part) {
    const char *letter = at + count_digits(at);
    if (!scan_plain(at, part))
        return false;
    if (tolower((unsigned char)*letter) == 'd' && tolower((unsigned char)*part->end) == 'h')
        *part = (Numeral){at, letter, strtod(at, NULL), 1, false, 0};
    return true;
}

/* Passes the ", ", " and " or ":" between the parts of a duration. */
static const char *skip_conjunction(const char *at) {
    if (*at == ':' && is_digit(at[1]))
        return at + 1;
    at = skip_spaces(at + string_starts_with(at, ", "));
    return string_starts_with(at, "and ") ? skip_spaces(at + strlen("and ")) : at;
}

/* Reads 1m2.3s, 1 s 250 ms, 1 s and 250 ms, 2 minutes, 30 seconds and 1 day, 2:03:04. Only whole
 * numbers lead, so "3.5 s 20 ms" stays two columns. So do "3 s 2000 ms", "3 s   20 ms" and "2 min,
 * 5 s per step". */
static bool scan_duration(const char *at, Numeral *numeral) {
    double seconds = 0, larger = INFINITY;
    char joint = 0;
    bool found = false, in_words = false, after_and = false, is_sure = false;
    Numeral part;
    for (const char *next = at; scan_part(next, &part);) {
        Numeral clock;
        if (next != at && larger >= HOUR_S && scan_clock(next, &clock) && clock.value < larger) {
            /* After days, 2:03 may be hours or minutes. */
            double whole = larger == HOUR_S || shows_hours(&clock) ? seconds + clock.value : NAN;
            *numeral = (Numeral){at, clock.end, whole, clock.step, true, 0};
            return true;
        }
        const char *name = skip_spaces(part.end), *end;
        Factor unit = seconds_in(name, &end);
        bool is_fraction = larger<60, is_per_something = name + unit_name_length(name)> end;
        bool stands_apart = (in_words && !after_and && unit.per > 1) ||
                            ((in_words || is_fraction) && is_per_something) ||
                            (is_fraction && factor_apply(unit, part.value) >= larger);
        if (!unit.times || factor_apply(unit, 1) >= larger || stands_apart)
            break;
        seconds += factor_apply(unit, part.value);
        found = next != at;
        /* Days are often simulated ones, unless hours follow. */
        if (larger == DAY_S) {
            is_sure = unit.times == HOUR_S;
            joint = ' ';
        }
        if (found)
            *numeral = (Numeral){
                at, end, seconds, factor_apply(unit, part.step), true, (char)(is_sure ? 0 : joint)};
        larger = factor_apply(unit, 1);
        next = skip_conjunction(end);
        in_words = next != skip_spaces(end);
        after_and = in_words && memmem(end, (size_t)(next - end), "and", strlen("and"));
        if (after_and && !found && larger < 60)
            joint = JOINT_AND;
        else if (joint != JOINT_AND && next != end &&
                 (name != part.end || (larger < 60 && !found)) && !in_words && is_digit(*next))
            joint = ' ';
        if (part.step != 1 || (larger < 60 && !after_and && (next > end + 1 || *end == '\t')))
            break;
    }
    return found;
}

ScanNumeral *const longer_forms[] = {scan_hexadecimal,   scan_duration, scan_clock_with_days,
                                     scan_clock,         scan_spaced,   scan_grouped,
                                     scan_decimal_comma, NULL};
