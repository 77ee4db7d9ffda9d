#include "base/number.h"

#include "base/memory.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char *skip_blanks(const char *text) {
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

/* Reads a number and returns what follows it, or NULL. */
static const char *read_number(const char *text, double *number) {
    char copy[128];
    text = skip_blanks(text);
    size_t length = strspn(text, "0123456789+-.eEdD");
    if (length == 0 || length >= sizeof copy)
        return NULL;
    for (size_t i = 0; i < length; i++)
        copy[i] = (char)(tolower(text[i]) == 'd' ? 'e' : text[i]);
    copy[length] = '\0';
    char *end;
    *number = strtod(copy, &end);
    return end == copy || !isfinite(*number) ? NULL : skip_blanks(text + (end - copy));
}

bool number_parse(const char *text, double *number) {
    const char *rest = read_number(text, number);
    return rest && !*rest;
}

ShortText number_text(double number) {
    ShortText text;
    if (number == floor(number) && fabs(number) < 1e18) {
        snprintf(text.string, sizeof text.string, "%lld", (long long)number);
        return text;
    }
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text.string, sizeof text.string, "%.*g", digits, number);
        if (strtod(text.string, NULL) == number)
            break;
    }
    return text;
}

bool fraction_parse(const char *text, double *fraction) {
    const char *rest = read_number(text, fraction);
    if (!rest || *fraction < 0)
        return false;
    if (*rest != '%')
        return !*rest && *fraction < 1;
    *fraction /= 100;
    return !*skip_blanks(rest + 1);
}

bool size_parse(const char *text, double *size) {
    static const char prefixes[] = "KMGT";
    const char *rest = read_number(text, size);
    if (!rest || !*rest)
        return rest != NULL;
    const char *prefix = strchr(prefixes, toupper((unsigned char)*rest));
    double power;
    if (*rest == '^' && number_parse(rest + 1, &power))
        *size = pow(*size, power);
    else if (prefix &&
             (!rest[1] || strcasecmp(rest + 1, "B") == 0 || strcasecmp(rest + 1, "iB") == 0))
        *size *= pow(1024, (double)(prefix - prefixes + 1));
    else
        return false;
    return isfinite(*size);
}

/* Reads [DAYS-]HOURS:MINUTES:SECONDS. "1:30" is refused, since it could be hours or minutes. */
static bool clock_form_parse(const char *text, double *seconds) {
    static const double units[] = {86400, 3600, 60, 1};
    static const char endings[] = "-::";
    *seconds = 0;
    text = skip_blanks(text);
    for (size_t i = strchr(text, '-') ? 0 : 1; i < COUNT_OF(units); i++) {
        char *end;
        *seconds += (double)strtol(text, &end, 10) * units[i];
        if (!isdigit((unsigned char)*text) || *end != endings[i])
            return false;
        text = end + 1;
    }
    return *seconds > 0;
}

bool duration_parse(const char *text, double *seconds) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"min", 60}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
    if (strchr(text, ':'))
        return clock_form_parse(text, seconds);
    if (number_parse(text, seconds))
        return *seconds > 0;
    for (*seconds = 0; *text;) {
        char digits[32];
        double count;
        text = skip_blanks(text);
        int length = (int)strspn(text, "0123456789.");
        snprintf(digits, sizeof digits, "%.*s", length, text);
        text = skip_blanks(text + length);
        size_t unit = 0;
        while (unit < COUNT_OF(units) &&
               strncmp(text, units[unit].name, strlen(units[unit].name)) != 0)
            unit++;
        if (unit == COUNT_OF(units) || length >= (int)sizeof digits ||
            !number_parse(digits, &count))
            return false;
        *seconds += count * units[unit].seconds;
        text = skip_blanks(text + strlen(units[unit].name));
    }
    return *seconds > 0;
}

ShortText duration_text(double seconds) {
    ShortText text;
    long whole = lround(fmin(seconds, 1e12));
    if (seconds < 0.9995)
        snprintf(text.string, sizeof text.string, "%.3g ms", round(seconds * 1e4) / 10);
    else if (whole < 60)
        snprintf(text.string, sizeof text.string, "%.3g s", round(seconds * 10) / 10);
    else if (whole < 3600)
        snprintf(text.string, sizeof text.string, "%ldm %02lds", whole / 60, whole % 60);
    else
        snprintf(text.string, sizeof text.string, "%ldh %02ldm", whole / 3600, whole / 60 % 60);
    return text;
}
