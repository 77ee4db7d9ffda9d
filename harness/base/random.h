/* Seeded random numbers (SplitMix64) that are the same on every machine. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state; /* any value is a good seed */
} Random;

static inline uint64_t random_next(Random *random) {
    uint64_t bits = random->state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

/* From 0 to bound - 1, for a bound below 2^32. */
static inline size_t random_below(Random *random, size_t bound) {
    return (size_t)((random_next(random) >> 32) * bound >> 32);
}
