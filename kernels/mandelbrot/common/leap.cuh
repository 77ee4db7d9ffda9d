/* Leaps: runs of steps on the GPU with a single escape test at their end. */
#ifndef KERNELS_MANDELBROT_LEAP_CUH
#define KERNELS_MANDELBROT_LEAP_CUH

#include "common/gpu.cuh"
#include "mandelbrot/common/orbit.h"

/* The steps of a leap. Each kind says which rows it `suits`, and takes the `addend` of the row's
 * y in place of y. This kind is the step of orbit_step(). */
struct plain_step {
    DEVICE bool suits(real) {
        return true;
    }
    DEVICE real addend(real y) {
        return y;
    }
    DEVICE void take(real &a, real &b, real x, real y) {
        real partial = real_fma(-b, b, x);
        b = real_fma(a + a, b, y);
        a = real_fma(a, a, partial);
    }
};

/* A step of three FP64 instructions. It doubles by adding one to the exponent, on the integer
 * units. That is exact for normal numbers, and turns zero and the subnormals into some other
 * number below 2^-1021. */
struct exponent_step {
    /* From this |y| up, y absorbs any product with so small a factor without trace. */
    DEVICE bool suits(double y) {
        return fabs(y) >= 1e-200;
    }
    DEVICE double addend(double y) {
        return 0.5 * y;
    }
    DEVICE void take(double &a, double &b, double x, double half_y) {
        double partial = fma(-b, b, x);
        /* Doubling the result and not a factor, which is still needed, saves copying it. */
        double half_b = fma(a, b, half_y);
        unsigned high = (unsigned)__double2hiint(half_b) + (1U << 20);
        b = __hiloint2double((int)high, __double2loint(half_b));
        a = fma(a, a, partial);
    }
};

/* Floats are limited by the issue of instructions, so moving one to other units gains nothing. */
#ifdef SINGLE_PRECISION
typedef plain_step fast_step;
#else
typedef exponent_step fast_step;
#endif

DEVICE bool orbit_can_defer(const struct orbit *orbit) {
    return squared_modulus(orbit->x, orbit->y) <= DEFERRABLE_NORM;
}

/* Whether orbit_leap() gives the counts of orbit_step() for this c. */
DEVICE bool orbit_can_leap(const struct orbit *orbit) {
    return orbit_can_defer(orbit) && fast_step::suits(orbit->y);
}

/* Takes STEPS steps and tests once. If the orbit escaped on the way, leaves it where it was and
 * returns false. */
template <int STEPS> DEVICE bool orbit_leap(struct orbit *orbit) {
    real a = orbit->a;
    real b = orbit->b;
    real addend = fast_step::addend(orbit->y);
#pragma unroll
    for (int i = 0; i < STEPS; i++)
        fast_step::take(a, b, orbit->x, addend);
    if (!(squared_modulus(a, b) <= ESCAPE_NORM))
        return false;
    orbit->a = a;
    orbit->b = b;
    orbit->count += STEPS;
    return true;
}

/* Leaps for as long as that stays within `limit` steps in all. False if it stopped at an escape. */
template <int STEPS> DEVICE bool orbit_leap_until(struct orbit *orbit, int limit) {
#pragma unroll 1
    while (orbit->count <= limit - STEPS)
        if (!orbit_leap<STEPS>(orbit))
            return false;
    return true;
}

/* Starts the orbit with up to STEPS tested steps, in which most pixels escape. Returns whether it
 * is still bounded. The first step from zero gives c itself. */
template <int STEPS> DEVICE bool orbit_open(struct orbit *orbit) {
    orbit->a = orbit->x;
    orbit->b = orbit->y;
    orbit->count = 1;
#pragma unroll
    for (int i = 1; i < STEPS; i++) {
        if (!orbit_is_bounded(orbit))
            return false;
        orbit_step(orbit);
    }
    return orbit_is_bounded(orbit);
}

#endif
