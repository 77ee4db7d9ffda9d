#include "analysis/significance.h"

enum { MOST_FOR_EXACT_TEST = 40 };

typedef struct {
    double u;    /* pairs in which a's value is the larger; a tie counts half */
    double ties; /* the sum of t^3 - t over the groups of t equal values */
} Ranks;

static size_t count_equal(const Distribution *distribution, size_t from, double value) {
    size_t to = from;
    while (to < distribution->count && distribution->sorted[to] == value)
        to++;
    return to - from;
}

static Ranks rank(const Distribution *a, const Distribution *b) {
    Ranks ranks = {0};
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        double value =
            fmin(i < a->count ? a->sorted[i] : INFINITY, j < b->count ? b->sorted[j] : INFINITY);
        size_t in_a = count_equal(a, i, value), in_b = count_equal(b, j, value);
        double group = (double)(in_a + in_b);
        ranks.u += (double)in_a * ((double)j + (double)in_b / 2);
        ranks.ties += group * group * group - group;
        i += in_a;
        j += in_b;
    }
    return ranks;
}

/* P(U <= u) for u up to the middle. The number of orderings with each U is a coefficient of the
 * product of (1 - q^(n+k)) / (1 - q^k) over k from 1 to m. */
static const double *exact_tail(RankTest *test, size_t m, size_t n) {
    Hash key = hash_word(hash_word(0, m), n);
    double *tail = hash_index_get(&test->tails, key);
    if (tail)
        return tail;
    size_t middle = m * n / 2;
    tail = arena_array(&test->arena, middle + 1, sizeof *tail);
    tail[0] = rank_test_least_p(m, n) / 2;
    for (size_t k = 1; k <= m; k++) {
        for (size_t u = middle; u >= n + k; u--)
            tail[u] -= tail[u - n - k];
        for (size_t u = k; u <= middle; u++)
            tail[u] += tail[u - k];
    }
    for (size_t u = 1; u <= middle; u++)
        tail[u] += tail[u - 1];
    hash_index_set(&test->tails, key, tail);
    return tail;
}

double rank_test_p(RankTest *test, const Distribution *a, const Distribution *b) {
    Ranks ranks = rank(a, b);
    double pairs = (double)a->count * (double)b->count, all = (double)(a->count + b->count);
    double u = fmin(ranks.u, pairs - ranks.u);
    if (ceil(u) >= pairs / 2)
        return 1;
    if (a->count <= MOST_FOR_EXACT_TEST && b->count <= MOST_FOR_EXACT_TEST)
        return fmin(1, 2 * exact_tail(test, a->count, b->count)[(size_t)ceil(u)]);
    double variance = pairs / 12 * (all + 1 - ranks.ties / (all * (all - 1)));
    double normal = erfc((pairs / 2 - u - 0.5) / sqrt(2 * variance));
    return fmin(1, fmax(normal, rank_test_least_p(a->count, b->count)));
}

double rank_test_least_p(size_t a_count, size_t b_count) {
    double p = 2;
    for (size_t k = 1; k <= a_count; k++)
        p *= (double)k / (double)(b_count + k);
    return p;
}

void rank_test_release(RankTest *test) {
    hash_index_release(&test->tails);
    arena_release(&test->arena);
}

static int by_value_pointed_to(const void *a, const void *b) {
    double left = **(double *const *)a, right = **(double *const *)b;
    return (left > right) - (left < right);
}

void holm_adjust(double *p, size_t count) {
    double **rising = memory_zeroed(count, sizeof *rising);
    size_t tests = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(p[i]))
            rising[tests++] = &p[i];
    qsort(rising, tests, sizeof *rising, by_value_pointed_to);
    double floor = 0;
    for (size_t i = 0; i < tests; i++) {
        floor = fmax(floor, fmin(1, *rising[i] * (double)(tests - i)));
        *rising[i] = floor;
    }
    free(rising);
}
