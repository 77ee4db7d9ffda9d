/* The interface between the driver and a kernel program.
 *
 * A variant is one source file that defines `kernel_program`. The driver owns main(): it parses
 * the command line, calls `run` and prints the result line. A kernel program does one thing and
 * exits, so an error ends the process through kernel_fail() instead of being passed up. */
#ifndef KERNELS_KERNEL_H
#define KERNELS_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum kernel_exit {
    KERNEL_EXIT_FAILED = 1,
    KERNEL_EXIT_USAGE = 2,
    KERNEL_EXIT_CANNOT_RUN = 77, /* the harness shows the case as skipped */
};

/* One option of the command line. A table of them ends with an empty entry, and lies beside the
 * variables that it fills. Set exactly one of `count`, `real` and `parse`. */
struct kernel_option {
    /* A flag such as "--steps". A name without dashes stands for the next plain argument. */
    const char *name;
    int *count;   /* receives a whole number from 1 up */
    double *real; /* receives a finite number */
    /* Reads and stores a value of any other type; common/parse.h has the parts for that. */
    void (*parse)(const char *name, const char *text);
    const char *placeholder; /* what --help calls the value; "N" if this is NULL */
    const char *fallback;    /* the default, as it would be typed; may be NULL */
    const char *help;
};

enum { KERNEL_OPTION_TABLES = 6 };

/* What the result line reports. A field left at zero is not printed. */
struct kernel_result {
    double kernel_s, setup_s, h2d_s, d2h_s, write_s, excluded_s;
    uint64_t flops, bytes;
    int threads;
    bool has_answer; /* whether `checksum` and `value` are set */
    uint64_t checksum;
    double value;
};

struct kernel_program {
    const char *summary; /* one line, for --help */
    /* The tables of the options that the program takes, such as its workload's and
     * THREAD_OPTIONS. The driver has read them all before it calls `run` or `check`. */
    const struct kernel_option *options[KERNEL_OPTION_TABLES];
    void (*run)(struct kernel_result *result);
    /* For --check: exits with KERNEL_EXIT_CANNOT_RUN if hardware is missing. May be NULL. */
    void (*check)(void);
};

extern const struct kernel_program kernel_program;

/* Seconds on the monotonic clock. */
double kernel_clock(void);

/* Returns the seconds since `*mark` and moves the mark to now: one call ends each phase. */
double kernel_lap(double *mark);

/* The name that the program was started under. */
const char *kernel_name(void);

/* Print "PROGRAM: message" on stderr; kernel_fail() then exits with `status`. */
__attribute__((format(printf, 1, 2))) void kernel_note(const char *format, ...);
__attribute__((format(printf, 2, 3), noreturn)) void kernel_fail(enum kernel_exit status,
                                                                 const char *format, ...);

#ifdef __cplusplus
}
#endif

#endif
