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

/* Groups of command-line options; a program names those that it reads. */
enum kernel_uses {
    USES_IMAGE = 1 << 0, /* --resolution, --iterations, --region, --output, --preview */
    USES_SIZE = 1 << 1,
    USES_THREADS = 1 << 2,
    USES_SCHEDULE = 1 << 3,
    USES_ISA = 1 << 4,
    USES_BLOCK = 1 << 5,
    USES_GRID = 1 << 6,
};

enum schedule { SCHEDULE_STATIC, SCHEDULE_DYNAMIC, SCHEDULE_GUIDED, SCHEDULE_COUNT };

/* Instruction sets, from the narrowest to the widest. */
enum isa { ISA_PORTABLE, ISA_AVX2, ISA_AVX512, ISA_COUNT };

struct extent {
    int x, y;
};

struct region {
    double xmin, xmax, ymin, ymax;
};

/* The command line, validated and with defaults filled in. */
struct kernel_options {
    struct extent resolution;
    int iterations;
    struct region region;
    size_t size;
    int threads; /* 0 leaves the choice to OpenMP */
    enum schedule schedule;
    enum isa isa;        /* one that this CPU has */
    struct extent block; /* 0x0 leaves the choice to the variant */
    struct extent grid;
    const char *output;  /* NULL, or a path that ends in .bin or .png */
    const char *preview; /* NULL, or a path that ends in .png */
    bool check_only;
};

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
    unsigned uses;       /* enum kernel_uses, or-ed */
    void (*run)(const struct kernel_options *options, struct kernel_result *result);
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
