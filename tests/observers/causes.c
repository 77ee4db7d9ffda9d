/* Usage: causes balanced|imbalanced|half-serial|lock-bound|bandwidth-bound MILLIONS
 *
 * A program whose scaling has one known fault. It prints nothing. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { PIECES = 960 };

static volatile double sink;

/* A chain of dependent operations, which needs nothing but its core. */
static void compute(long steps) {
    double x = 1;
    for (long i = 0; i < steps; i++)
        x = x * 0.999 + 0.5;
    sink = x;
}

static void balanced(long steps) {
#pragma omp parallel for schedule(static)
    for (int i = 0; i < PIECES; i++)
        compute(steps / PIECES);
}

static void imbalanced(long steps) {
#pragma omp parallel for schedule(static)
    for (int i = 0; i < PIECES; i++)
        compute(i < PIECES / 4 ? 4 * steps / PIECES : 0);
}

static void lock_bound(long steps) {
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < PIECES; i++) {
#pragma omp critical
        compute(steps / PIECES);
    }
}

/* Sweeps an array of 1 GiB, which no cache holds. */
static void bandwidth_bound(long steps) {
    enum { LENGTH = 1 << 27 };
    double *array = calloc(LENGTH, sizeof *array);
    for (long done = 0; array && done < 10 * steps; done += LENGTH) {
#pragma omp parallel for schedule(static)
        for (long i = 0; i < LENGTH; i += 8)
            array[i] += 1;
    }
    free(array);
}

int main(int argc, char **argv) {
    long steps = argc > 2 ? 1000000 * strtol(argv[2], NULL, 10) : 0;
    const char *name = argc > 2 ? argv[1] : "";
    if (strcmp(name, "balanced") == 0) {
        balanced(steps);
    } else if (strcmp(name, "imbalanced") == 0) {
        imbalanced(steps);
    } else if (strcmp(name, "half-serial") == 0) {
        compute(steps / 2);
        balanced(steps / 2);
    } else if (strcmp(name, "lock-bound") == 0) {
        lock_bound(steps);
    } else if (strcmp(name, "bandwidth-bound") == 0) {
        bandwidth_bound(steps);
    } else {
        return 2;
    }
    return 0;
}
