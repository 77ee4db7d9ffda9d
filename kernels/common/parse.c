#include "common/parse.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void parse_reject(const char *option, const char *text, const char *expected) {
    kernel_fail(KERNEL_EXIT_USAGE, "%s: expected %s, got '%s'", option, expected, text);
}

/* Reads a number from 1 to `max` and moves `*cursor` past it; returns 0 if there is none. */
static long long scan_count(const char **cursor, long long max) {
    if (!isdigit((unsigned char)**cursor))
        return 0;
    char *end = NULL;
    errno = 0;
    long long count = strtoll(*cursor, &end, 10);
    *cursor = end;
    return errno == 0 && count <= max ? count : 0;
}

long long parse_count(const char *option, const char *text, long long max) {
    const char *cursor = text;
    long long count = scan_count(&cursor, max);
    if (count == 0 || *cursor != '\0')
        kernel_fail(KERNEL_EXIT_USAGE, "%s: expected a whole number from 1 to %lld, got '%s'",
                    option, max, text);
    return count;
}

struct extent parse_extent(const char *option, const char *text) {
    const char *cursor = text;
    struct extent extent = {(int)scan_count(&cursor, INT_MAX), 0};
    bool valid = extent.x > 0;
    if (*cursor == 'x' || *cursor == 'X') {
        cursor++;
        extent.y = (int)scan_count(&cursor, INT_MAX);
        valid = valid && extent.y > 0;
    }
    if (!valid || *cursor != '\0')
        parse_reject(option, text, "N or XxY, in whole numbers from 1 to 2147483647");
    return extent;
}

double parse_real(const char *option, const char *text) {
    char *end = NULL;
    double real = strtod(text, &end);
    if (end == text || *end != '\0' || !isfinite(real))
        parse_reject(option, text, "a finite number");
    return real;
}

int parse_choice(const char *option, const char *text, const char *const *names, int count) {
    char expected[128] = "one of";
    for (int i = 0; i < count; i++) {
        if (strcmp(text, names[i]) == 0)
            return i;
        size_t used = strlen(expected);
        snprintf(expected + used, sizeof expected - used, "%s %s", i > 0 ? "," : "", names[i]);
    }
    parse_reject(option, text, expected);
}

bool has_suffix(const char *text, const char *suffix) {
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

void parse_reject_option(int code, char **argv) {
    if (code == ':')
        kernel_fail(KERNEL_EXIT_USAGE, "%s needs a value", argv[optind - 1]);
    /* Inside a cluster such as -50, optind has not moved on yet. */
    if (optopt > 0 && optopt <= CHAR_MAX && isgraph(optopt))
        kernel_fail(KERNEL_EXIT_USAGE, "unknown option '-%c'; see --help", optopt);
    kernel_fail(KERNEL_EXIT_USAGE, "unknown option '%s'; see --help", argv[optind - 1]);
}
