/* Vectors of `real` for *.isa.c files, as wide as the instruction set being compiled.
 *
 * `vec` takes the ordinary arithmetic operators, and `vec_counter` has a whole number for each of
 * its lanes. A `vec_mask` holds one truth value a lane; vec_bits() turns it into an integer with
 * lane 0 in bit 0. Comparisons with NaN are false. */
#ifndef KERNELS_COMMON_VECTOR_H
#define KERNELS_COMMON_VECTOR_H

#include "common/real.h"

#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#include <immintrin.h>
#define VEC_BYTES 64
#define VEC_REGISTERS 32
#elif defined(__AVX2__) && defined(__FMA__)
#include <immintrin.h>
#define VEC_BYTES 32
#define VEC_REGISTERS 16
#elif defined(__aarch64__)
#include <arm_neon.h>
#define VEC_BYTES 16
#define VEC_REGISTERS 32
#else
#define VEC_BYTES 16
#define VEC_REGISTERS 16
#endif

#ifdef SINGLE_PRECISION
#define BY_PRECISION(for_floats, for_doubles) for_floats
#else
#define BY_PRECISION(for_floats, for_doubles) for_doubles
#endif

enum { VEC_LANES = VEC_BYTES / sizeof(real) };
#define VEC_ALL_BITS ((1U << VEC_LANES) - 1)

/* Arrays of vectors stay in registers only if the loops over them are unrolled. */
#ifdef __clang__
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif

typedef real vec __attribute__((vector_size(VEC_BYTES)));
typedef BY_PRECISION(int32_t, int64_t) vec_counter __attribute__((vector_size(VEC_BYTES)));

static inline vec vec_all(real value) {
    return value - (vec){0};
}

static inline vec vec_load(const real *from) {
    vec v;
    memcpy(&v, from, sizeof v);
    return v;
}

static inline void vec_store(real *to, vec v) {
    memcpy(to, &v, sizeof v);
}

static inline void vec_store_counter(int32_t *to, vec_counter counter) {
    typedef int32_t narrow __attribute__((vector_size(VEC_LANES * sizeof(int32_t))));
    narrow converted = __builtin_convertvector(counter, narrow);
    memcpy(to, &converted, sizeof converted);
}

/* a * b + c, rounded once. */
static inline vec vec_fma(vec a, vec b, vec c) {
#if VEC_BYTES == 64
    return BY_PRECISION(_mm512_fmadd_ps, _mm512_fmadd_pd)(a, b, c);
#elif VEC_BYTES == 32
    return BY_PRECISION(_mm256_fmadd_ps, _mm256_fmadd_pd)(a, b, c);
#elif defined(__aarch64__)
    return BY_PRECISION(vfmaq_f32, vfmaq_f64)(c, a, b);
#else
    real lanes[VEC_LANES];
    for (int lane = 0; lane < VEC_LANES; lane++)
        lanes[lane] = real_fma(a[lane], b[lane], c[lane]);
    return vec_load(lanes);
#endif
}

#if VEC_BYTES == 64

typedef BY_PRECISION(__mmask16, __mmask8) vec_mask;

static inline vec_mask vec_at_most(vec a, vec b) {
    return BY_PRECISION(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)(a, b, _CMP_LE_OQ);
}

static inline vec_mask vec_equal(vec a, vec b) {
    return BY_PRECISION(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)(a, b, _CMP_EQ_OQ);
}

static inline unsigned vec_bits(vec_mask mask) {
    return mask;
}

/* Adds `amount` in the lanes of `mask`. */
static inline vec_counter vec_count_where(vec_mask mask, vec_counter counter, int amount) {
    return (vec_counter)BY_PRECISION(_mm512_mask_add_epi32, _mm512_mask_add_epi64)(
        (__m512i)counter, mask, (__m512i)counter, (__m512i)(amount + (vec_counter){0}));
}

/* Stores the lanes named in `bits` side by side. May overwrite a whole vector at `to`. */
static inline void vec_store_packed(real *to, unsigned bits, vec v) {
    vec_store(to,
              BY_PRECISION(_mm512_maskz_compress_ps, _mm512_maskz_compress_pd)((vec_mask)bits, v));
}

#else

typedef vec_counter vec_mask;

static inline vec_mask vec_at_most(vec a, vec b) {
    return (vec_mask)(a <= b);
}

static inline vec_mask vec_equal(vec a, vec b) {
    return (vec_mask)(a == b);
}

static inline unsigned vec_bits(vec_mask mask) {
#if VEC_BYTES == 32
    return (unsigned)BY_PRECISION(_mm256_movemask_ps, _mm256_movemask_pd)((vec)mask);
#else
    unsigned bits = 0;
    for (int lane = 0; lane < VEC_LANES; lane++)
        bits |= (unsigned)mask[lane] & 1U << lane;
    return bits;
#endif
}

static inline vec_counter vec_count_where(vec_mask mask, vec_counter counter, int amount) {
    return counter + (mask & amount);
}

static inline void vec_store_packed(real *to, unsigned bits, vec v) {
    if (bits == VEC_ALL_BITS) {
        vec_store(to, v);
        return;
    }
    for (int lane = 0; lane < VEC_LANES; lane++) {
        *to = v[lane];
        to += (bits >> lane) & 1;
    }
}

#endif

#endif
