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

static void assert_verdict_fits_interval(const Change *change) {
    Estimate ratio = change->ratio.estimate;
    bool holds_one = ratio.lo <= 1 && 1 <= ratio.hi;
    bool is_within = ratio.lo >= 1 / 1.05 && ratio.hi <= 1.05;
    switch (change->verdict) {
    case VERDICT_UNCHANGED:
        assert_true(holds_one && is_within);
        break;
    case VERDICT_SMALL:
        assert_true(!holds_one && ratio.hi <= 1.05 && ratio.value >= 1 / 1.05);
        break;
    case VERDICT_SLOWER:
        assert_true(ratio.lo > 1 && ratio.value > 1.05 && change->p < 0.05);
        break;
    case VERDICT_FASTER:
        assert_true(ratio.hi < 1 && ratio.value < 1 / 1.05 && change->p < 0.05);
        break;
    default:
        assert_int_equal(change->verdict, VERDICT_INCONCLUSIVE);
        assert_true(!is_within &&
                    (holds_one || change->p >= 0.05 || (ratio.value > 1 && ratio.value <= 1.05)));
    }
}

static void verdicts_agree_with_their_intervals(void **state) {
    (void)state;
    Random random = {3};
    Fixture *fixture = fixture_new();
    fixture_axis(fixture, "n", AXIS_PLAIN, false);
    for (int n = 1; n <= CASES; n++) {
        double factor = exp(0.08 * random_normal(&random)), noise = 0.06 * random_uniform(&random);
        for (int side = 0; side < 2; side++) {
            CaseResult *result = fixture_case(fixture, side ? "new" : "old", AT(n));
            for (int i = 0; i < 4 + n % 12; i++)
                fixture_sample(fixture, result,
                               (side ? factor : 1) * exp(noise * random_normal(&random)), 9);
        }
    }
    fixture_analyse(fixture);
    Comparison comparison = compare_pair(fixture, 0.05);
    size_t widened = 0;
    LIST_EACH (change, comparison.changes) {
        widened += change->widened;
        Estimate speedup = change->after->speedup[METRIC_KERNEL];
        assert_int_equal(estimate_has_interval(change->ratio.estimate),
                         estimate_has_interval(speedup));
        if (estimate_has_interval(speedup)) {
            assert_verdict_fits_interval(change);
            assert_near(change->ratio.estimate.lo * speedup.hi, 1, 1e-12);
        }
    }
    assert_true(widened > 0);
    for (Verdict verdict = VERDICT_UNCHANGED; verdict <= VERDICT_INCONCLUSIVE; verdict++)
        assert_true(comparison.verdicts[verdict] > 0);
    comparison_release(&comparison);
    fixture_free(fixture);
}

static void p_values_are_adjusted_by_holms_steps(void **state) {
    (void)state;
    Fixture *fixture = fixture_new();
    fixture_axis(fixture, "n", AXIS_PLAIN, false);
    const double times[] = {1.004, 1.01, 1.0041};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        fixture_timed(fixture, "old", AT((double)i + 1), 1, 2);
        fixture_timed(fixture, "new", AT((double)i + 1), times[i], 2);
    }
    fixture_analyse(fixture);
    Comparison comparison = compare_pair(fixture, 0.05);
    const Change *changes = comparison.changes.items;
    assert_near(changes[1].p, 3 * ratio_p(&changes[1].ratio), 1e-15);
    assert_near(changes[2].p, 2 * ratio_p(&changes[2].ratio), 1e-15);
    assert_near(changes[0].p, changes[2].p, 0);
    comparison_release(&comparison);
    fixture_free(fixture);
}

static void sweeps_pair_by_identity(void **state) {
    (void)state;
    static const Machine other = {.class_hash = 7};
    Fixture *before = fixture_new(), *after = fixture_new();
    before->run.id = "before";
    after->run.id = "after";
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
    const Verdict expected[] = {VERDICT_OTHER_MACHINE, VERDICT_BROKEN,       VERDICT_FASTER,
                                VERDICT_SLOWER,        VERDICT_INCONCLUSIVE, VERDICT_INCONCLUSIVE,
                                VERDICT_ONLY_NEW,      VERDICT_ONLY_OLD};
    assert_int_equal(comparison.changes.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(comparison.changes.items[i].verdict, expected[i]);
    assert_false(estimate_exists(comparison.changes.items[0].ratio.estimate));
    assert_near(comparison.changes.items[3].ratio.estimate.value, 1.5, 1e-12);
    assert_int_equal(comparison_regressions(&comparison), 2);
    comparison_release(&comparison);
    fixture_free(before);
    fixture_free(after);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unchanged_cases_seldom_raise_an_alarm),
        cmocka_unit_test(a_tenth_slower_is_caught),
        cmocka_unit_test(verdicts_agree_with_their_intervals),
        cmocka_unit_test(p_values_are_adjusted_by_holms_steps),
        cmocka_unit_test(sweeps_pair_by_identity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
