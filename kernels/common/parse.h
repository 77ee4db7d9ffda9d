/* Command-line values. Each parser returns the value in `text`, or exits with a usage error that
 * names `option` and says what was expected. */
#ifndef KERNELS_COMMON_PARSE_H
#define KERNELS_COMMON_PARSE_H

#include "kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

struct extent {
    int x, y;
};

/* Exits with the usage error of a parser. `expected` completes the words "expected ...". */
__attribute__((noreturn)) void parse_reject(const char *option, const char *text,
                                            const char *expected);

/* A whole number from 1 to `max`. */
long long parse_count(const char *option, const char *text, long long max);

/* "XxY", or a lone "X", which gives a `y` of 0 for the caller to fill in. */
struct extent parse_extent(const char *option, const char *text);

/* Any finite number. */
double parse_real(const char *option, const char *text);

/* The index of `text` among `names`. */
int parse_choice(const char *option, const char *text, const char *const *names, int count);

bool has_suffix(const char *text, const char *suffix);

/* Exits with a usage error for the '?' or ':' that getopt_long() has just returned. */
__attribute__((noreturn)) void parse_reject_option(int code, char **argv);

#ifdef __cplusplus
}
#endif

#endif
