/* How the time of a sample grows with the problem's size, learnt from the sizes that were timed. */
#ifndef SCHEDULE_FORECAST_GROWTH_H
#define SCHEDULE_FORECAST_GROWTH_H

#include <stdbool.h>

/* The samples at one size. The times are sums, and `wall_s` has the untimed commands in it. */
typedef struct {
    double size, samples, wall_s, kernel_s;
} TimedSize;

/* Zeroed, it knows nothing. Until three sizes are timed, some of these are the same size. */
typedef struct {
    TimedSize smallest, second_largest, largest;
} Growth;

/* Adds one sample, or several of one size. */
void growth_add(Growth *growth, TimedSize timed);
bool growth_is_known(const Growth *growth);
/* The best guess at a sample's seconds. The growth must be known. */
double growth_predict(const Growth *growth, double size);
/* The mean time if the kernel had `factor` times the work, and all else took as long as it did. */
double timed_size_scaled(const TimedSize *timed, double factor);

#endif
