/* Intervals, their tests and fits, on fixed data and in seeded simulations. */
#include "../report/fixture.h"

#include <stdio.h>

static void median_has_no_interval_below_six_samples(void **state) {
    (void)state;
    Distribution five = distribution_of((double[]){5, 1, 4, 2, 3}, 5);
    Distribution six = distribution_of((double[]){5, 1, 4, 2, 3, 9}, 6);
    assert_near(five.median.value, 3, 0);
    assert_false(estimate_has_interval(five.median));
    assert_near(six.median.value, 3.5, 0);
    assert_near(six.median.lo, 1, 0);
    assert_near(six.median.hi, 9, 0);
    assert_near(estimate_ratio(&six, &five).value, 3.5 / 3, 1e-15);
    assert_false(estimate_has_interval(estimate_ratio(&six, &five)));
    assert_false(estimate_exists(distribution_of(NULL, 0).median));
}

static void median_interval_survives_many_samples(void **state) {
    (void)state;
    enum { COUNT = 10000 };
    static double values[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        values[i] = (double)(COUNT - i);
    Estimate median = distribution_of(values, COUNT).median;
    assert_near(median.lo, 4902, 0); /* 5000 less 1.96 standard deviations of 50 */
    assert_near(median.hi, 5099, 0);
}

static double noise_normal(Random *random) {
    return 1 + 0.02 * random_normal(random);
}

static double noise_wide(Random *random) {
    return exp(0.3 * random_normal(random));
}

static double noise_one_sided(Random *random) {
    return 1 - 0.1 * log(random_uniform(random));
}

static double noise_with_outliers(Random *random) {
    return noise_normal(random) * (random_uniform(random) < 0.1 ? 1.5 : 1);
}

static double coverage(double (*noise)(Random *), size_t slow_count, size_t fast_count) {
    enum { TRIALS = 4000, MOST = 100 };
    Random random = {slow_count * 1000 + fast_count};
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double slow[MOST], fast[MOST];
        for (size_t i = 0; i < slow_count; i++)
            slow[i] = 15 * noise(&random);
        for (size_t i = 0; i < fast_count; i++)
            fast[i] = noise(&random);
        Distribution top = distribution_of(slow, slow_count);
        Distribution bottom = distribution_of(fast, fast_count);
        Estimate ratio = estimate_ratio(&top, &bottom);
        covered += ratio.lo <= 15 && 15 <= ratio.hi;
    }
    return (double)covered / TRIALS;
}

static void speedup_intervals_cover_the_truth(void **state) {
    (void)state;
    double (*noises[])(Random *) = {noise_normal, noise_wide, noise_one_sided, noise_with_outliers};
    static const size_t counts[][2] = {{6, 6}, {7, 7}, {10, 10}, {20, 20}, {6, 30}, {100, 100}};
    double least = 1, most = 0;
    for (size_t noise = 0; noise < COUNT_OF(noises); noise++) {
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            double covered = coverage(noises[noise], counts[i][0], counts[i][1]);
            least = fmin(least, covered);
            most = fmax(most, covered);
        }
    }
    printf("coverage from %.1f%% to %.1f%%\n", 100 * least, 100 * most);
    assert_true(least >= 0.93 && most <= 0.98);
}

enum { MOST_BENCHMARKS = 12, MOST_SAMPLES = 30 };

/* Benchmark b is b + 1 times faster than its baseline, and its noise is `unequal` times that of the
 * one before it. */
static bool suite_covers(Random *random, double (*noise)(Random *), size_t benchmarks,
                         size_t samples, double unequal) {
    double values[MOST_BENCHMARKS][2][MOST_SAMPLES], log_truth = 0;
    Distribution sides[MOST_BENCHMARKS][2];
    Ratio ratios[MOST_BENCHMARKS];
    for (size_t b = 0; b < benchmarks; b++) {
        double speedup = (double)b + 1, power = pow(unequal, (double)b);
        for (size_t side = 0; side < 2; side++) {
            for (size_t i = 0; i < samples; i++)
                values[b][side][i] = (side ? 1 : speedup) * pow(noise(random), power);
            sides[b][side] = distribution_of(values[b][side], samples);
        }
        ratios[b] = ratio_of(&sides[b][0], &sides[b][1], NO_SHIFT);
        log_truth += log(speedup) / (double)benchmarks;
    }
    Estimate mean = estimate_geometric_mean(ratios, benchmarks);
    return mean.lo <= exp(log_truth) && exp(log_truth) <= mean.hi;
}

static double suite_coverage(Random *random, double (*noise)(Random *), size_t benchmarks,
                             size_t samples, double unequal) {
    enum { TRIALS = 2000 };
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        covered += suite_covers(random, noise, benchmarks, samples, unequal);
    return (double)covered / TRIALS;
}

static void suite_intervals_cover_the_truth(void **state) {
    (void)state;
    double (*noises[])(Random *) = {noise_normal, noise_wide, noise_one_sided};
    static const size_t counts[] = {6, 10, 30};
    static const struct {
        size_t benchmarks;
        double unequal;
    } suites[] = {{2, 1}, {6, 1}, {6, 0.5}, {6, 0.1}, {12, 1}};
    double least = 1, most = 0;
    Random random = {14};
    for (size_t noise = 0; noise < COUNT_OF(noises); noise++) {
        for (size_t suite = 0; suite < COUNT_OF(suites); suite++) {
            for (size_t i = 0; i < COUNT_OF(counts); i++) {
                double covered = suite_coverage(&random, noises[noise], suites[suite].benchmarks,
                                                counts[i], suites[suite].unequal);
                least = fmin(least, covered);
                most = fmax(most, covered);
            }
        }
    }
    printf("a suite's coverage from %.1f%% to %.1f%%\n", 100 * least, 100 * most);
    assert_true(least >= 0.93 && most <= 0.98);
}

/* Among many small sets of samples, some have outliers even at the ranks that give their spread. */
static void outliers_make_a_suites_interval_cautious(void **state) {
    (void)state;
    double covered = suite_coverage(&(Random){14}, noise_with_outliers, MOST_BENCHMARKS, 10, 1);
    printf("a suite's coverage with outliers %.1f%%\n", 100 * covered);
    assert_true(covered >= 0.95);
}

static void laws_are_recovered_from_exact_points(void **state) {
    (void)state;
    FitPoint amdahl[] = {{1, 1}, {2, 1 / 0.55}, {10, 1 / 0.19}};
    FitPoint gustafson[] = {{1, 1}, {2, 1.8}, {11, 9}};
    FitPoint cubic[] = {{1, 5}, {2, 40}, {10, 5000}};
    assert_near(fit_serial_fraction(amdahl, 3, false).parameter, 0.1, 1e-12);
    assert_near(fit_serial_fraction(amdahl, 3, false).misfit, 0, 1e-12);
    assert_near(karp_flatt(1 / 0.19, 10), 0.1, 1e-12);
    assert_near(fit_serial_fraction(gustafson, 3, true).parameter, 0.2, 1e-12);
    assert_near(fit_power_law(cubic, 3).parameter, 3, 1e-12);
    assert_true(isnan(fit_serial_fraction(amdahl, 1, false).parameter));
    assert_true(isnan(fit_power_law((FitPoint[]){{2, 1}, {2, 3}}, 2).parameter));
}

static void superlinear_speedup_has_no_negative_serial_fraction(void **state) {
    (void)state;
    Fit fit = fit_serial_fraction((FitPoint[]){{1, 1}, {2, 2.5}, {4, 8}}, 3, false);
    assert_near(fit.parameter, 0, 0);
    assert_near(fit.misfit, 0.5, 1e-12);
}

static Distribution noisy_set(Random *random, double *values, size_t count, double median) {
    for (size_t i = 0; i < count; i++)
        values[i] = median * noise_one_sided(random);
    return distribution_of(values, count);
}

static void the_test_agrees_with_the_interval_at_every_level(void **state) {
    (void)state;
    Random random = {5};
    int shown = 0, tied = 0;
    for (int trial = 0; trial < 5000; trial++) {
        double a[30], b[30];
        Distribution top = noisy_set(&random, a, 2 + random_below(&random, 28),
                                     0.7 + 0.6 * random_uniform(&random));
        Distribution bottom = noisy_set(&random, b, 2 + random_below(&random, 28), 1);
        scatter_add(&top.scatter, &top);
        scatter_add(&bottom.scatter, &bottom);
        distribution_set_step(&top, trial % 2 ? 0.02 : 0);
        top.drift = bottom.drift = (Margins){0.05, 0.01};
        const Shift shifts[] = {NO_SHIFT, {0.1, 0.03}, UNKNOWN_SHIFT};
        Ratio ratio = ratio_of(&top, &bottom, shifts[trial % 3]);
        bool is_tie = ratio_order(ratio.estimate) == ORDER_TIED;
        assert_int_equal(is_tie, ratio_p(&ratio) >= 0.05);
        tied += is_tie;
        shown += !is_tie;
    }
    assert_true(tied > 1000 && shown > 1000);
}

/* With 9 degrees of freedom, Student's t is 2.262 at 5% and 4.781 at 0.1%. */
static void a_p_value_follows_students_t(void **state) {
    (void)state;
    Estimate estimate = {exp(4.781), exp(4.781 - 2.262), exp(4.781 + 2.262)};
    assert_near(ratio_p(&(Ratio){.estimate = estimate, .noise = {2.262, 2.262}, .freedom = 9}),
                0.001, 1e-4);
}

static void a_lent_scatter_gives_few_samples_a_true_interval(void **state) {
    (void)state;
    enum { TRIALS = 4000 };
    Random random = {6};
    for (size_t count = 2; count < MIN_SAMPLES_FOR_INTERVAL; count++) {
        int covered = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            double a[MIN_SAMPLES_FOR_INTERVAL], b[MIN_SAMPLES_FOR_INTERVAL];
            Distribution top = noisy_set(&random, a, count, 1),
                         bottom = noisy_set(&random, b, count, 1);
            scatter_add(&top.scatter, &top);
            scatter_add(&top.scatter, &bottom);
            bottom.scatter = top.scatter;
            covered += ratio_order(estimate_ratio(&top, &bottom)) == ORDER_TIED;
        }
        printf("coverage at %zu samples %.1f%%\n", count, 100.0 * covered / TRIALS);
        assert_in_range(covered, TRIALS * 94 / 100, TRIALS * 99 / 100);
    }
}

static void unknown_drift_without_an_allowance_gives_no_interval(void **state) {
    (void)state;
    Distribution low = distribution_of((double[]){1, 2, 3, 4, 5, 6}, 6), high = low;
    assert_false(estimate_has_interval(ratio_of(&high, &low, UNKNOWN_SHIFT).estimate));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(median_has_no_interval_below_six_samples),
        cmocka_unit_test(median_interval_survives_many_samples),
        cmocka_unit_test(speedup_intervals_cover_the_truth),
        cmocka_unit_test(suite_intervals_cover_the_truth),
        cmocka_unit_test(outliers_make_a_suites_interval_cautious),
        cmocka_unit_test(laws_are_recovered_from_exact_points),
        cmocka_unit_test(superlinear_speedup_has_no_negative_serial_fraction),
        cmocka_unit_test(the_test_agrees_with_the_interval_at_every_level),
        cmocka_unit_test(a_p_value_follows_students_t),
        cmocka_unit_test(a_lent_scatter_gives_few_samples_a_true_interval),
        cmocka_unit_test(unknown_drift_without_an_allowance_gives_no_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
