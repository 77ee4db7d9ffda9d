#include "schedule/forecast/growth.h"

#include <math.h>

/* Noise alone seldom makes a time seem to grow with a higher power of the size than this. */
static const double LEAST_CLEAR_POWER = 1.4, GREATEST_POWER = 4;

static void add_if_same_size(TimedSize *sum, TimedSize timed) {
    if (sum->size != timed.size)
        return;
    sum->samples += timed.samples;
    sum->wall_s += timed.wall_s;
    sum->kernel_s += timed.kernel_s;
}

void growth_add(Growth *growth, TimedSize timed) {
    if (!growth_is_known(growth)) {
        *growth = (Growth){timed, timed, timed};
        return;
    }
    add_if_same_size(&growth->smallest, timed);
    add_if_same_size(&growth->second_largest, timed);
    add_if_same_size(&growth->largest, timed);
    bool one_size = growth->smallest.size == growth->largest.size;
    if (timed.size > growth->largest.size) {
        growth->second_largest = growth->largest;
        growth->largest = timed;
    } else if (timed.size < growth->largest.size &&
               (one_size || timed.size > growth->second_largest.size)) {
        growth->second_largest = timed;
    }
    if (timed.size < growth->smallest.size)
        growth->smallest = timed;
}

bool growth_is_known(const Growth *growth) {
    return growth->largest.samples > 0;
}

double timed_size_scaled(const TimedSize *timed, double factor) {
    return (timed->wall_s + timed->kernel_s * (factor - 1)) / timed->samples;
}

static double mean_s(const TimedSize *timed) {
    return timed->wall_s / timed->samples;
}

/* One size can only be scaled in proportion. Several give a straight line, which allows for
 * start-up time, unless the two largest show that the work grows clearly faster than the size. */
double growth_predict(const Growth *growth, double size) {
    const TimedSize *first = &growth->smallest, *second = &growth->second_largest,
                    *last = &growth->largest;
    double factor = size / last->size;
    if (first->size == last->size)
        return last->kernel_s > 0 ? timed_size_scaled(last, factor) : mean_s(last) * factor;
    double power = log(mean_s(last) / mean_s(second)) / log(last->size / second->size);
    if (power > LEAST_CLEAR_POWER)
        return fmax(mean_s(last) * pow(factor, fmin(power, GREATEST_POWER)),
                    mean_s(first) * fmin(1, size / first->size));
    double slope = fmax(0, (mean_s(last) - mean_s(first)) / (last->size - first->size));
    return fmax(mean_s(last) + slope * (size - last->size), mean_s(last) * fmin(1, factor));
}
