/* Vectors of doubles for *.isa.c files, as wide as the instruction set being compiled.
 *
 * `vec` takes the ordinary arithmetic operators. A `vec_mask` holds one truth value a lane;
 * vec_bits() turns it into an integer with lane 0 in bit 0. Comparisons with NaN are false. */
#ifndef KERNELS_COMMON_VECTOR_H
#define KERNELS_COMMON_VECTOR_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#include <immintrin.h>
#define VEC_LANES 8
#define VEC_REGISTERS 32
#elif defined(__AVX2__) && defined(__FMA__)
#include <immintrin.h>
#define VEC_LANES 4
#define VEC_REGISTERS 16
#elif defined(__aarch64__)
#include <arm_neon.h>
#define VEC_LANES 2
#define VEC_REGISTERS 32
#else
#define VEC_LANES 2
#define VEC_REGISTERS 16
#endif

#define VEC_ALL_BITS ((1U << VEC_LANES) - 1)

/* Arrays of vectors stay in registers only if the loops over them are unrolled. */
#ifdef __clang__
#define UNROLLED _Pragma("unroll")
#define UNROLLED_TWICE _Pragma("unroll 2")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#define UNROLLED_TWICE _Pragma("GCC unroll 2")
#endif

typedef double vec __attribute__((vector_size(VEC_LANES * sizeof(double))));

static inline vec vec_all(double value) {
    return value - (vec){0};
}

static inline vec vec_load(const double *from) {
    vec v;
    memcpy(&v, from, sizeof v);
    return v;
}

static inline void vec_store(double *to, vec v) {
    memcpy(to, &v, sizeof v);
}

static inline void vec_store_integers(int32_t *to, vec v) {
    typedef int32_t integers __attribute__((vector_size(VEC_LANES * sizeof(int32_t))));
    integers converted = __builtin_convertvector(v, integers);
    memcpy(to, &converted, sizeof converted);
}

/* a * b + c, rounded once. */
static inline vec vec_fma(vec a, vec b, vec c) {
#if VEC_LANES == 8
    return _mm512_fmadd_pd(a, b, c);
#elif VEC_LANES == 4
    return _mm256_fmadd_pd(a, b, c);
#elif defined(__aarch64__)
    return vfmaq_f64(c, a, b);
#else
    return (vec){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
#endif
}

#if VEC_LANES == 8

typedef __mmask8 vec_mask;

static inline vec_mask vec_at_most(vec a, vec b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ);
}

static inline vec_mask vec_equal(vec a, vec b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ);
}

static inline unsigned vec_bits(vec_mask mask) {
    return mask;
}

/* a + b in the lanes of `mask`, and a in the others. */
static inline vec vec_add_where(vec_mask mask, vec a, vec b) {
    return _mm512_mask_add_pd(a, mask, a, b);
}

/* Stores the lanes named in `bits` side by side. May overwrite a whole vector at `to`. */
static inline void vec_store_packed(double *to, unsigned bits, vec v) {
    vec_store(to, _mm512_maskz_compress_pd((__mmask8)bits, v));
}

#else

typedef int64_t vec_mask __attribute__((vector_size(sizeof(vec))));

static inline vec_mask vec_at_most(vec a, vec b) {
    return (vec_mask)(a <= b);
}

static inline vec_mask vec_equal(vec a, vec b) {
    return (vec_mask)(a == b);
}

static inline unsigned vec_bits(vec_mask mask) {
#if VEC_LANES == 4
    return (unsigned)_mm256_movemask_pd((vec)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2));
#endif
}

static inline vec vec_add_where(vec_mask mask, vec a, vec b) {
    return a + (vec)(mask & (vec_mask)b);
}

static inline void vec_store_packed(double *to, unsigned bits, vec v) {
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
