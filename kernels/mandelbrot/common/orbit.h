/* The arithmetic that defines the image, for C and CUDA alike.
 *
 * Every rounding is spelled out and the build forbids contraction, so all variants of one
 * precision agree bit for bit. None of the shortcuts can change a count:
 *
 * - Deferred tests. Once |z| > 2 with |c| < 2, each step moves z further out, and overflow ends in
 *   infinity or NaN, which also fail the test. So one test after many steps shows whether any would
 *   have failed. If so, those steps are taken again one by one.
 * - Interior tests. Points of the main cardioid and the period-2 bulb are attracted to a cycle that
 *   lies well inside the escape circle.
 * - Cycles. A step depends only on z and c, so an orbit that returns to exactly an earlier z
 *   repeats for ever. No tolerance is used.
 * - Mirrored rows. Rounding treats both signs alike, so the row at -y has the counts of that at y.
 * - Doubling in the exponent, which leap.cuh explains. */
#ifndef KERNELS_MANDELBROT_ORBIT_H
#define KERNELS_MANDELBROT_ORBIT_H

#include "common/real.h"
#include "mandelbrot/common/image.h"

/* An orbit has escaped once |z|^2 exceeds this. */
#define ESCAPE_NORM ((real)4)

/* The orbit of c = x + iy, which stands at z = a + ib after `count` steps. */
struct orbit {
    real x, y, a, b;
    int count;
};

/* Coordinates are worked out in doubles, whatever the precision of the orbits. */
HOST_AND_DEVICE double coordinate(double min, double max, int pixel, int pixels) {
    return pixels > 1 ? min + (max - min) * pixel / (pixels - 1) : min;
}

HOST_AND_DEVICE real column_x(const struct image *image, int column) {
    return (real)coordinate(image->region.xmin, image->region.xmax, column, image->width);
}

HOST_AND_DEVICE real row_y(const struct image *image, int row) {
    return (real)coordinate(image->region.ymin, image->region.ymax, row, image->height);
}

HOST_AND_DEVICE real squared_modulus(real a, real b) {
    return real_fma(a, a, b * b);
}

/* False also for the NaN that an escaped orbit ends in. */
HOST_AND_DEVICE bool orbit_is_bounded(const struct orbit *orbit) {
    return squared_modulus(orbit->a, orbit->b) <= ESCAPE_NORM;
}

HOST_AND_DEVICE void orbit_step(struct orbit *orbit) {
    real partial = real_fma(-orbit->b, orbit->b, orbit->x);
    orbit->b = real_fma(orbit->a + orbit->a, orbit->b, orbit->y);
    orbit->a = real_fma(orbit->a, orbit->a, partial);
    orbit->count++;
}

/* Steps until the orbit escapes or has taken `limit` steps in all. */
HOST_AND_DEVICE void orbit_follow(struct orbit *orbit, int limit) {
    while (orbit_is_bounded(orbit) && orbit->count < limit)
        orbit_step(orbit);
}

/* The plain loop: the value of the pixel at x + iy. */
HOST_AND_DEVICE int escape_count(real x, real y, int iterations) {
    struct orbit orbit = {x, y, 0, 0, 0};
    orbit_follow(&orbit, iterations);
    return orbit.count;
}

/* Up to this |c|^2 an escaped orbit grows by far more each step than rounding can take back, so
 * the escape test may be put off. Nearer to |c| = 2 every step has to be tested. */
#define DEFERRABLE_NORM ((real)3.99)

/* The cardioid and the period-2 bulb are shrunk by this much in their defining inequalities,
 * which is about a million times the rounding error of evaluating those. */
#define INTERIOR_MARGIN ((real)1e-9)

/* Whether x + iy lies in the cardioid or the bulb. */
HOST_AND_DEVICE bool is_known_inside(real x, real y) {
    real from_cusp = x - (real)0.25;
    real q = squared_modulus(from_cusp, y);
    return real_fma(q, q + from_cusp, INTERIOR_MARGIN) <= (real)0.25 * y * y ||
           squared_modulus(x + 1, y) <= (real)0.0625 - INTERIOR_MARGIN;
}

/* The row whose y is exactly minus this row's, which has the same counts; or else `row`. */
HOST_AND_DEVICE int mirror_row(const struct image *image, int row) {
    int opposite = image->height - 1 - row;
    return row_y(image, opposite) == -row_y(image, row) ? opposite : row;
}

#endif
