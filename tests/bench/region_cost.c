/* Prints the nanoseconds that an empty parallel region takes: the median over batches. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCHES = 51, REGIONS = 2000 };

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

int main(void) {
    double seconds[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
        double start = omp_get_wtime();
        for (int i = 0; i < REGIONS; i++) {
#pragma omp parallel
            __asm__ volatile("");
        }
        seconds[batch] = omp_get_wtime() - start;
    }
    qsort(seconds, BATCHES, sizeof *seconds, ascending);
    printf("%.0f\n", seconds[BATCHES / 2] / REGIONS * 1e9);
    return 0;
}
