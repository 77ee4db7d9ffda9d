/* Verdicts, and how often they are wrong in seeded simulations. */
#include "../report/fixture.h"
#include "analysis/comparison.h"

#include <stdio.h>

enum { CASES = 200, TRIALS = 300 };

/* Two variants on 200 problems at 2% noise; on the first, "new" takes `factor` times as long. */
static Fixture *noisy_pair(Random *random, int samples, double factor) {
    Fixture *fixture = fixture_new();
    fixture_axis(fixture, "n", AXIS_PLAIN, false);
    for (int n = 1; n <= CASES; n++) {
        for (int side = 0; side < 2; side++) {
            CaseResult *result = fixture_case(fixture, side ? "new" : "old", AT(n));
            double truth = side && n == 1 ? factor : n;
            for (int i = 0; i < samples; i++)
                fixture_sample(fixture, result, truth * (1 + 0.02 * random_normal(random)), 1000);
        }
    }
    analysis_build(&fixture->analysis, &fixture->dataset);
    return fixture;
}

static Comparison compare_pair(Fixture *fixture, double threshold) {
    return compare_variants(&fixture->analysis, fixture_variant(fixture, "old"),
                            fixture_variant(fixture, "new"), threshold);
}

static bool raises_alarm(Fixture *fixture, double threshold) {
    Comparison comparison = compare_pair(fixture, threshold);
    bool alarm = comparison.verdicts[VERDICT_SLOWER] + comparison.verdicts[VERDICT_FASTER] > 0;
    comparison_release(&comparison);
    return alarm;
}

static void unchanged_cases_seldom_raise_an_alarm(void **state) {
    (void)state;
    Random random = {1};
    int by_default = 0, without_threshold = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Fixture *fixture = noisy_pair(&random, 10, 1);
        by_default += raises_alarm(fixture, 0.05);
        without_threshold += raises_alarm(fixture, 0);
        fixture_free(fixture);
    }
    printf("false alarms in %d trials: %d at a 5%% threshold, %d at none\n", TRIALS, by_default,
           without_threshold);
    assert_true(by_default <= TRIALS / 20);
    /* Holm's correction alone promises 5% in the long run: 15, and three deviations are 11. */
    assert_true(without_threshold <= 26);
}

static void a_tenth_slower_is_caught(void **state) {
    (void)state;
    Random random = {2};
    int caught = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Fixture *fixture = noisy_pair(&random, 10, 1.1);
        Comparison comparison = compare_pair(fixture, 0.05);
        caught += comparison.changes.items[0].verdict == VERDICT_SLOWER;
        comparison_release(&comparison);
        fixture_free(fixture);
    }
    printf("caught in %d of %d trials\n", caught, TRIALS);
    assert_true(caught >= TRIALS * 99 / 100);
}

static void seven_samples_have_no_power_among_200_cases(void **state) {
    (void)state;
    Random random = {3};
    Fixture *fixture = noisy_pair(&random, 7, 2);
    Comparison comparison = compare_pair(fixture, 0.05);
    assert_int_equal(comparison.verdicts[VERDICT_NO_POWER], CASES);
    assert_int_equal(comparison.samples_needed, 8);
    comparison_release(&comparison);
    fixture_free(fixture);
}

static void sweeps_pair_by_identity(void **state) {
    (void)state;
    static const Machine other = {.class_hash = 7};
    Fixture *before = fixture_new(), *after = fixture_new();
    const char *names[] = {"same", "bit", "slow", "fast", "broken", "moved", "gone"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        fixture_timed(before, names[i], NULL, 1, 2);
    fixture_timed(after, "moved", NULL, 9, 9)->machine = &other;
    fixture_timed(after, "broken", NULL, 1, 2)->status = STATUS_WRONG;
    fixture_timed(after, "fast", NULL, 0.5, 2);
    fixture_timed(after, "slow", NULL, NAN, 3);
    fixture_timed(after, "bit", NULL, 1.03, 2);
    fixture_timed(after, "same", NULL, 1, 2);
    fixture_timed(after, "added", NULL, 1, 2);
    Comparison comparison = compare_sweeps(fixture_analyse(before), fixture_analyse(after), 0.05);
    const Verdict expected[] = {VERDICT_OTHER_MACHINE, VERDICT_BROKEN,  VERDICT_FASTER,
                                VERDICT_SLOWER,        VERDICT_SMALL,   VERDICT_UNCHANGED,
                                VERDICT_ONLY_NEW,      VERDICT_ONLY_OLD};
    assert_int_equal(comparison.changes.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(comparison.changes.items[i].verdict, expected[i]);
    assert_false(estimate_exists(comparison.changes.items[0].ratio));
    assert_near(comparison.changes.items[3].ratio.value, 1.5, 1e-12);
    assert_int_equal(comparison_regressions(&comparison), 2);
    comparison_release(&comparison);
    fixture_free(before);
    fixture_free(after);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unchanged_cases_seldom_raise_an_alarm),
        cmocka_unit_test(a_tenth_slower_is_caught),
        cmocka_unit_test(seven_samples_have_no_power_among_200_cases),
        cmocka_unit_test(sweeps_pair_by_identity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
