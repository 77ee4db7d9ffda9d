/* Times a region of your program and prints the result line that sweepbench reads.
 *
 *     #include <sweepbench.h>
 *
 *     sweepbench_result result = sweepbench_start();
 *     load_input();
 *     sweepbench_lap(&result, "setup_s");
 *     double answer = solve();
 *     sweepbench_lap(&result, "kernel_s");
 *     sweepbench_number(&result, "value", answer);
 *     return sweepbench_print(&result);
 *
 * It is optional, needs no library, and compiles as C11 or C++11 on POSIX systems. Under a strict
 * -std=c11, include it before other headers or define _POSIX_C_SOURCE yourself. Wait for a GPU
 * before ending a lap that used it. */
#ifndef SWEEPBENCH_H
#define SWEEPBENCH_H

#if defined(__STRICT_ANSI__) && !defined(__cplusplus) && !defined(_POSIX_C_SOURCE) &&              \
    !defined(_XOPEN_SOURCE) && !defined(_GNU_SOURCE)
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#endif

#include <stdio.h>
#include <string.h>
#include <time.h>

#ifndef CLOCK_MONOTONIC
#error "include sweepbench.h before other headers, or compile with -D_POSIX_C_SOURCE=200809L"
#endif

#define SWEEPBENCH_MAX_KEYS 16

/* The fields are private. Keys are kept as pointers, so pass string literals. */
typedef struct {
    struct timespec mark;
    const char *keys[SWEEPBENCH_MAX_KEYS];
    double numbers[SWEEPBENCH_MAX_KEYS];
    int count, has_checksum, overflowed;
    unsigned long long checksum;
} sweepbench_result;

/* Starts the next lap now, so that the time since the last one goes under no key. */
static inline void sweepbench_mark(sweepbench_result *result) {
    clock_gettime(CLOCK_MONOTONIC, &result->mark);
}

/* An empty result, whose first lap starts now. */
static inline sweepbench_result sweepbench_start(void) {
    sweepbench_result result;
    memset(&result, 0, sizeof result);
    sweepbench_mark(&result);
    return result;
}

/* Adds to the number under `key`, which starts at 0: "value", "flops", "bytes" or "threads". */
static inline void sweepbench_number(sweepbench_result *result, const char *key, double number) {
    int index = 0;
    while (index < result->count && strcmp(result->keys[index], key) != 0)
        index++;
    if (index == SWEEPBENCH_MAX_KEYS) {
        result->overflowed = 1;
        return;
    }
    if (index == result->count)
        result->keys[result->count++] = key;
    result->numbers[index] += number;
}

/* Adds the seconds since the last lap or mark to `key`, and starts the next lap. The keys are
 * "kernel_s", "setup_s", "h2d_s", "d2h_s", "write_s" and "excluded_s". */
static inline void sweepbench_lap(sweepbench_result *result, const char *key) {
    struct timespec start = result->mark;
    sweepbench_mark(result);
    sweepbench_number(result, key,
                      (double)(result->mark.tv_sec - start.tv_sec) +
                          1e-9 * (double)(result->mark.tv_nsec - start.tv_nsec));
}

/* Sets a hash of the answer, which must then equal the baseline's. */
static inline void sweepbench_checksum(sweepbench_result *result, unsigned long long checksum) {
    result->checksum = checksum;
    result->has_checksum = 1;
}

/* Private. Whatever the locale has for a decimal point, in one byte or several, becomes '.'. */
static inline void sweepbench_print_number(double number) {
    char text[64];
    snprintf(text, sizeof text, "%.17g", number);
    for (const char *rest = text; *rest;) {
        size_t point = strcspn(rest, "0123456789+-einfa");
        putchar(point ? '.' : *rest);
        rest += point ? point : 1;
    }
}

/* Prints the result line, which must start on a line of its own. Returns 0, or 1 on failure. */
static inline int sweepbench_print(const sweepbench_result *result) {
    if (result->overflowed) {
        fprintf(stderr, "sweepbench.h: a result holds at most %d keys\n", SWEEPBENCH_MAX_KEYS);
        return 1;
    }
    fputs("sweepbench:", stdout);
    for (int index = 0; index < result->count; index++) {
        printf(" %s=", result->keys[index]);
        sweepbench_print_number(result->numbers[index]);
    }
    if (result->has_checksum)
        printf(" checksum=%016llx", result->checksum);
    putchar('\n');
    return fflush(stdout) != 0 || ferror(stdout);
}

#endif
