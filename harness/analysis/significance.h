/* Whether two sets of timings differ, and the correction for asking that many times. */
#ifndef ANALYSIS_SIGNIFICANCE_H
#define ANALYSIS_SIGNIFICANCE_H

#include "analysis/estimate.h"
#include "base/hash.h"

/* Keeps the exact distributions worked out so far. Zeroed, it is ready. */
typedef struct {
    HashIndex tails;
    Arena arena;
} RankTest;

/* The two-sided p-value of the Mann-Whitney test: exact up to 40 samples a side, where a tie
 * counts against a difference, and by the normal approximation past that. Neither may be empty. */
double rank_test_p(RankTest *test, const Distribution *a, const Distribution *b);
/* The least p-value that samples of these sizes can give. */
double rank_test_least_p(size_t a_count, size_t b_count);
void rank_test_release(RankTest *test);

/* Replaces p-values by Holm's adjusted ones. NANs are no tests, and stay. */
void holm_adjust(double *p, size_t count);

#endif
