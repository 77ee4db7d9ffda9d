/* A warp's batch of long-lived orbits from one row.
 *
 * The arithmetic units are saturated only if each lane interleaves four orbits and y lies in a
 * register that the whole warp shares. So a warp gathers a batch of 128 orbits in shared memory and
 * leaps with them together. When some escape during a leap, they move to the back of the batch in
 * the state that they had before it, and the rest close ranks and leap on. At the end, those at the
 * back take their last steps again, this time with tests. */
#ifndef KERNELS_MANDELBROT_BATCH_CUH
#define KERNELS_MANDELBROT_BATCH_CUH

#include "mandelbrot/common/leap.cuh"

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = ~0U;
constexpr int ORBITS_PER_LANE = 4;
constexpr int BATCH_ORBITS = ORBITS_PER_LANE * WARP;

/* Given more steps at once, the compiler runs a lane's orbits one after another. */
constexpr int UNROLLED_STEPS = 16;
/* A leap is a quarter as long as the orbits are old, which bounds the share that an escape wastes.
 */
constexpr int AGE_PER_LEAP = 4;
constexpr int LONGEST_LEAP = 512;

/* An orbit in a batch. Its y is the row's. */
struct batched_orbit {
    real x, a, b;
    int count;
    unsigned column;
};

struct batch {
    struct batched_orbit *orbits;
    int running;    /* how many at the front have not escaped */
    unsigned count; /* the steps that those have taken; the last leap may pass the limit */
};

DEVICE int lane_number(void) {
    return threadIdx.x % WARP;
}

/* Of the lanes in the mask `lanes`, how many come before the caller's. */
DEVICE int lanes_before(unsigned lanes) {
    return __popc(lanes & ((1U << lane_number()) - 1));
}

DEVICE unsigned leap_length(unsigned count, unsigned iterations) {
    unsigned wanted = min(min(count / AGE_PER_LEAP, LONGEST_LEAP), iterations - count);
    return (wanted + UNROLLED_STEPS - 1) / UNROLLED_STEPS * UNROLLED_STEPS;
}

/* Takes the leap's outcome into the batch: `a`, `b` and `bounded` describe the lane's orbits after
 * it, and `before` as they were. */
template <int ORBITS>
DEVICE void sort_batch(struct batch *batch, struct batched_orbit *before, const real *a,
                       const real *b, const bool *bounded) {
#pragma unroll
    for (int i = 0; i < ORBITS; i++)
        if (i * WARP + lane_number() < batch->running)
            before[i].column = batch->orbits[i * WARP + lane_number()].column;
    __syncwarp();

    int front = 0;
    int back = batch->running;
#pragma unroll
    for (int i = 0; i < ORBITS; i++) {
        bool listed = i * WARP + lane_number() < batch->running;
        unsigned going_on = __ballot_sync(ALL_LANES, listed && bounded[i]);
        unsigned escaped = __ballot_sync(ALL_LANES, listed && !bounded[i]);
        struct batched_orbit orbit = before[i];
        orbit.count = (int)batch->count;
        if (bounded[i]) {
            orbit.a = a[i];
            orbit.b = b[i];
        }
        back -= __popc(escaped);
        if (listed)
            batch->orbits[bounded[i] ? front + lanes_before(going_on)
                                     : back + lanes_before(escaped)] = orbit;
        front += __popc(going_on);
    }
    batch->running = front;
    __syncwarp();
}

/* Leaps with ORBITS orbits a lane, in registers, until one escapes or all reach the limit. A lane
 * with no orbit of its own repeats the last one. */
template <int ORBITS, typename STEP>
DEVICE void leap_to_next_escape(struct batch *batch, real addend, unsigned iterations) {
    struct batched_orbit before[ORBITS];
    real a[ORBITS], b[ORBITS];
#pragma unroll
    for (int i = 0; i < ORBITS; i++) {
        before[i] = batch->orbits[min(i * WARP + lane_number(), batch->running - 1)];
        a[i] = before[i].a;
        b[i] = before[i].b;
    }

    while (batch->count < iterations) {
        unsigned steps = leap_length(batch->count, iterations);
#pragma unroll 1
        for (unsigned left = steps; left > 0; left -= UNROLLED_STEPS)
#pragma unroll
            for (int taken = 0; taken < UNROLLED_STEPS; taken++)
#pragma unroll
                for (int i = 0; i < ORBITS; i++)
                    STEP::take(a[i], b[i], before[i].x, addend);

        bool bounded[ORBITS], all_bounded = true;
#pragma unroll
        for (int i = 0; i < ORBITS; i++) {
            bounded[i] = squared_modulus(a[i], b[i]) <= ESCAPE_NORM;
            all_bounded &= bounded[i];
        }
        if (!__all_sync(ALL_LANES, all_bounded)) {
            sort_batch<ORBITS>(batch, before, a, b, bounded);
            batch->count += steps;
            return;
        }
#pragma unroll
        for (int i = 0; i < ORBITS; i++) {
            before[i].a = a[i];
            before[i].b = b[i];
        }
        batch->count += steps;
    }
}

/* Leaps until every orbit of the batch has escaped or reached the limit. */
DEVICE void batch_advance(struct batch *batch, real y, unsigned iterations) {
    real addend = fast_step::addend(y);
    while (batch->running > 0 && batch->count < iterations) {
        if (!fast_step::suits(y))
            leap_to_next_escape<ORBITS_PER_LANE, plain_step>(batch, y, iterations);
        else if (batch->running > 3 * WARP)
            leap_to_next_escape<4, fast_step>(batch, addend, iterations);
        else if (batch->running > 2 * WARP)
            leap_to_next_escape<3, fast_step>(batch, addend, iterations);
        else if (batch->running > WARP)
            leap_to_next_escape<2, fast_step>(batch, addend, iterations);
        else
            leap_to_next_escape<1, fast_step>(batch, addend, iterations);
    }
}

#endif
