/* Runs of untested steps on the GPU, for `cuda-tuned` and `cuda-pruned`. */
#ifndef KERNELS_MANDELBROT_LEAP_CUH
#define KERNELS_MANDELBROT_LEAP_CUH

#include "mandelbrot/common/orbit.h"

/* From this |y| up, y absorbs any product with a zero or subnormal factor without trace. */
#define SMALLEST_LEAPING_Y 1e-200

/* Adds one to the exponent, which keeps the doubling off the FP64 units. Exact for normal
 * numbers; zero and subnormals come out as some other number below 2^-1021. */
static __device__ __forceinline__ double doubled(double value) {
    unsigned high = (unsigned)__double2hiint(value) + (1U << 20);
    return __hiloint2double((int)high, __double2loint(value));
}

/* Whether orbit_leap() gives the counts of orbit_step() for this c. */
static __device__ __forceinline__ bool orbit_can_leap(const struct orbit *orbit) {
    return squared_modulus(orbit->x, orbit->y) <= DEFERRABLE_NORM &&
           fabs(orbit->y) >= SMALLEST_LEAPING_Y;
}

/* Takes STEPS steps of three FP64 instructions each and tests once. If the orbit escaped on the
 * way, leaves it where it was and returns false. */
template <int STEPS> static __device__ __forceinline__ bool orbit_leap(struct orbit *orbit) {
    double a = orbit->a;
    double b = orbit->b;
    double half_y = 0.5 * orbit->y;
#pragma unroll
    for (int i = 0; i < STEPS; i++) {
        double partial = fma(-b, b, orbit->x);
        /* Doubling the result and not a factor, which is still needed, saves copying it. */
        b = doubled(fma(a, b, half_y));
        a = fma(a, a, partial);
    }
    if (!(squared_modulus(a, b) <= ESCAPE_NORM))
        return false;
    orbit->a = a;
    orbit->b = b;
    orbit->count += STEPS;
    return true;
}

/* Leaps for as long as that stays within `limit` steps in all. False if it stopped at an escape. */
template <int STEPS>
static __device__ __forceinline__ bool orbit_leap_until(struct orbit *orbit, int limit) {
#pragma unroll 1
    while (orbit->count <= limit - STEPS)
        if (!orbit_leap<STEPS>(orbit))
            return false;
    return true;
}

/* Starts the orbit with up to STEPS tested steps, in which most pixels escape. Returns whether it
 * is still bounded. The first step from zero gives c itself. */
template <int STEPS> static __device__ __forceinline__ bool orbit_open(struct orbit *orbit) {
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
