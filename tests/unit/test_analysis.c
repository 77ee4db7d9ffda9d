/* Speedups, scaling, limits, phases and the findings drawn from them. */
#include "../report/fixture.h"
#include "analysis/phases.h"
#include "analysis/trend.h"
#include "analysis/tuning.h"
#include "report/topics/topic.h"

#include <stdio.h>

static const Machine OTHER_MACHINE = {.class_hash = 7};

static int set_up(void **state) {
    *state = fixture_new();
    return 0;
}

static int tear_down(void **state) {
    fixture_free(*state);
    return 0;
}

static bool is_found(Fixture *fixture, const char *words) {
    Strings findings = topics_findings(&fixture->arena, &fixture->analysis);
    LIST_EACH (finding, findings)
        if (strstr(*finding, words))
            return true;
    return false;
}

static void only_good_cases_on_one_machine_get_a_speedup(void **state) {
    Fixture *fixture = *state;
    fixture_timed(fixture, "base", NULL, 8, 9);
    CaseResult *good = fixture_timed(fixture, "good", NULL, 2, 3);
    for (int i = 0; i < 20; i++)
        fixture_sample(fixture, good, 100, 100)->flags = 1u << FLAG_DISCARDED;
    fixture_timed(fixture, "wrong", NULL, 1, 1)->status = STATUS_WRONG;
    fixture_timed(fixture, "elsewhere", NULL, 1, 1)->machine = &OTHER_MACHINE;
    fixture_timed(fixture, "silent", NULL, NAN, 18);
    const Summary *cases = fixture_analyse(fixture)->cases.items;
    assert_near(cases[1].speedup[METRIC_KERNEL].value, 4, 1e-12);
    assert_near(cases[1].speedup[METRIC_E2E].value, 3, 1e-12);
    assert_int_equal(cases[1].samples, 10);
    assert_false(estimate_exists(cases[2].speedup[METRIC_E2E]));
    assert_false(estimate_exists(cases[3].speedup[METRIC_E2E]));
    assert_false(estimate_exists(cases[4].speedup[METRIC_KERNEL]));
    assert_near(cases[4].speedup[METRIC_E2E].value, 0.5, 1e-12);
}

static double fitted_serial_fraction(Random *random, double truth) {
    Fixture *fixture = fixture_new();
    fixture_axis(fixture, "threads", AXIS_IS_THREADS, true);
    for (int threads = 1; threads <= 64; threads *= 2) {
        CaseResult *result = fixture_case(fixture, "omp", AT(threads));
        double seconds = threads <= 16 ? truth + (1 - truth) / threads : 5;
        result->flags = (unsigned)(threads > 32) << FLAG_OVERSUBSCRIBED;
        for (int i = 0; i < 10; i++)
            fixture_sample(fixture, result, seconds * (1 + 0.02 * random_normal(random)), 9);
    }
    double fitted = fixture_analyse(fixture)->curves.items[0].fit.parameter;
    fixture_free(fixture);
    return fitted;
}

static void serial_fraction_is_recovered_from_noisy_times(void **state) {
    (void)state;
    Random random = {1};
    double worst = 0;
    for (int trial = 0; trial < 200; trial++)
        worst = fmax(worst, fabs(fitted_serial_fraction(&random, 0.05) - 0.05));
    printf("a serial fraction of 0.05 was missed by at most %.4f\n", worst);
    assert_true(worst > 0 && worst < 0.005);
}

static void oversubscribed_points_stay_out_of_the_fit(void **state) {
    Fixture *fixture = *state;
    fixture_axis(fixture, "threads", AXIS_IS_THREADS, true);
    fixture_timed(fixture, "omp", AT(4), 0.325, 9);
    fixture_timed(fixture, "omp", AT(1), 1, 9);
    fixture_timed(fixture, "omp", AT(2), 0.55, 9);
    fixture_timed(fixture, "omp", AT(8), 3, 9)->flags = 1u << FLAG_OVERSUBSCRIBED;
    const Analysis *analysis = fixture_analyse(fixture);
    assert_near(analysis->curves.items[0].fit.parameter, 0.1, 1e-12);
    assert_near(analysis->cases.items[0].efficiency.value, 1 / 1.3, 1e-12);
    assert_near(analysis->cases.items[0].karp_flatt, 0.1, 1e-12);
    assert_true(is_found(fixture, "Amdahl's law with a serial fraction of 10%"));
}

static void growing_overhead_is_not_called_a_serial_part(void **state) {
    Fixture *fixture = *state;
    fixture_axis(fixture, "threads", AXIS_IS_THREADS, true);
    for (int threads = 1; threads <= 16; threads *= 2)
        fixture_timed(fixture, "omp", AT(threads), 1.0 / threads + 0.03 * (threads - 1), 9);
    fixture_analyse(fixture);
    assert_true(is_found(fixture, "It is faster with "));
    assert_true(is_found(fixture, "growing overhead"));
    assert_false(is_found(fixture, "Amdahl"));
}

static void weak_scaling_allows_for_rounded_sizes(void **state) {
    Fixture *fixture = *state;
    fixture_axis(fixture, "n", AXIS_PLAIN, false);
    fixture_axis(fixture, "threads", AXIS_IS_THREADS, true);
    fixture->sweep.scaling.weak = true;
    fixture->sweep.scaling.grown_axis = 0;
    fixture->sweep.scaling.growth_power = 3;
    for (int threads = 1; threads <= 4; threads *= 2) {
        double n = round(10 * cbrt(threads));
        double seconds = n * n * n / gustafson_speedup(0.2, threads);
        Case *sweep_case =
            (Case *)fixture_timed(fixture, "omp", AT(n, threads), seconds, 1e9)->sweep_case;
        sweep_case->ungrown = fixture->sweep.axes.items[0].values.items[0];
    }
    const Summary *four = &fixture_analyse(fixture)->cases.items[2];
    assert_near(four->own_speedup.value, 3.4, 1e-12);
    assert_near(four->efficiency.value, 0.85, 1e-12);
    assert_true(is_found(fixture, "Gustafson's law with a serial fraction of 20%"));
}

static void efficiency_starts_from_the_fewest_threads(void **state) {
    Fixture *fixture = *state;
    fixture_axis(fixture, "threads", AXIS_IS_THREADS, true);
    fixture_timed(fixture, "omp", AT(2), 1, 9);
    fixture_timed(fixture, "omp", AT(4), 0.5, 9);
    const Analysis *analysis = fixture_analyse(fixture);
    assert_near(analysis->cases.items[1].own_speedup.value, 2, 1e-12);
    assert_near(analysis->cases.items[1].efficiency.value, 1, 1e-12);
    assert_true(is_found(fixture, "over 2 threads"));
}

static void ties_are_the_tunings_within_the_noise(void **state) {
    Fixture *fixture = *state;
    fixture_axis(fixture, "block_size", AXIS_PLAIN, true);
    fixture_timed(fixture, "cuda", AT(32), 2, 9);
    fixture_timed(fixture, "cuda", AT(64), 1.001, 9);
    fixture_timed(fixture, "cuda", AT(128), 1, 9);
    fixture_sample(fixture, fixture_case(fixture, "cuda", AT(256)), 1.5, 9);
    const Analysis *analysis = fixture_analyse(fixture);
    Tuning tuning = tuning_of(&fixture->arena, analysis->variants.items);
    assert_ptr_equal(analysis->variants.items[0].best, &analysis->cases.items[2]);
    assert_int_equal(tuning.ties.count, 1);
    assert_ptr_equal(tuning.ties.items[0], &analysis->cases.items[1]);
    assert_int_equal(tuning.unjudged, 0); /* the others show the noise of the single sample */
    assert_true(is_found(fixture, "block size 32 takes 2.000\u00D7"));
}

static void a_clean_tuning_that_is_far_behind_is_not_best(void **state) {
    Fixture *fixture = *state;
    fixture_axis(fixture, "block_size", AXIS_PLAIN, true);
    CaseResult *clean = fixture_case(fixture, "cuda", AT(32));
    CaseResult *disturbed = fixture_case(fixture, "cuda", AT(64));
    fixture_sample(fixture, clean, 3, 9);
    fixture_sample(fixture, clean, 3.1, 9);
    fixture_sample(fixture, disturbed, 1, 9);
    fixture_sample(fixture, disturbed, 2, 9);
    disturbed->flags = 1u << FLAG_OTHER_LOAD;
    assert_ptr_equal(fixture_analyse(fixture)->variants.items[0].best->result, disturbed);
}

static void add_cpu_and_gpu(Fixture *fixture, double start_up) {
    fixture_axis(fixture, "size", AXIS_IS_SIZE, false);
    for (int size = 8; size >= 1; size /= 2) {
        fixture_timed(fixture, "cpu", AT(size), size * size, size * size);
        fixture_timed(fixture, "gpu", AT(size), 0.01 * size, 0.01 * size + start_up);
    }
    fixture_variant(fixture, "gpu")->gpu = true;
    fixture_analyse(fixture);
}

static void crossover_is_the_first_size_that_the_gpu_keeps(void **state) {
    Fixture *fixture = *state;
    add_cpu_and_gpu(fixture, 10);
    assert_true(is_found(fixture, "beats the best CPU variant from size 4 up"));
    Slices slices = slices_along(&fixture->arena, &fixture->analysis, 0);
    assert_near(slice_growth(slices.items, fixture->sweep.baseline, METRIC_KERNEL).parameter, 2,
                1e-12);
}

static void a_gpu_that_wins_only_on_kernel_time_never_pays(void **state) {
    Fixture *fixture = *state;
    add_cpu_and_gpu(fixture, 100);
    assert_true(is_found(fixture, "At size 8, gpu is fastest"));
    assert_true(is_found(fixture, "the GPU never beats the best CPU variant"));
}

static void findings_claim_no_more_than_the_data(void **state) {
    Fixture *fixture = *state;
    fixture_timed(fixture, "base", NULL, 1, 1);
    fixture_timed(fixture, "twin", NULL, 0.999, 1);
    fixture_timed(fixture, "pruned", NULL, 0.1, 0.1);
    fixture_variant(fixture, "pruned")->skips_work = true;
    fixture_analyse(fixture);
    assert_true(is_found(fixture, "twin is fastest without skipping work"));
    assert_true(is_found(fixture, "cannot be told from base."));
    assert_true(is_found(fixture, "By skipping work, pruned"));
    assert_int_equal(topics_findings(&fixture->arena, &fixture->analysis).count, 2);
}

static void add_work(Fixture *fixture, const char *name, double threads, double flops,
                     double bytes) {
    Sample *sample = fixture_sample(fixture, fixture_case(fixture, name, AT(threads)), 2, 3);
    sample->values[METRIC_FLOPS] = flops;
    sample->values[METRIC_BYTES] = bytes;
}

static void each_case_is_held_to_its_own_limit(void **state) {
    Fixture *fixture = *state;
    fixture_axis(fixture, "threads", AXIS_IS_THREADS, true);
    add_work(fixture, "serial", 0, 50, 1);
    add_work(fixture, "omp", 4, 40, 15);
    add_work(fixture, "gpu", 0, 900, NAN);
    add_work(fixture, "pruned", 4, 40, 15);
    fixture_variant(fixture, "pruned")->skips_work = true;
    fixture_variant(fixture, "fma")->limit = fixture_variant(fixture, "gpu-fma")->limit =
        LIMIT_FLOPS;
    fixture_variant(fixture, "memory")->limit = LIMIT_BYTES;
    fixture_variant(fixture, "gpu")->gpu = fixture_variant(fixture, "gpu-fma")->gpu = true;
    add_work(fixture, "fma", 1, 100, NAN);
    add_work(fixture, "fma", 4, 400, NAN);
    add_work(fixture, "memory", 1, NAN, 10);
    add_work(fixture, "memory", 4, NAN, 20);
    add_work(fixture, "gpu-fma", 0, 1000, NAN);
    const Summary *cases = fixture_analyse(fixture)->cases.items;
    assert_near(cases[0].rate[RATE_FLOPS].value, 25, 0);
    assert_near(cases[0].limit_share, 0.5, 1e-12);
    assert_near(cases[1].limit_share, 0.75, 1e-12);
    assert_int_equal(cases[1].bound, RATE_BYTES);
    assert_near(cases[2].limit_share, 0.9, 1e-12);
    assert_false(estimate_exists(cases[3].rate[RATE_FLOPS]));
    assert_true(isnan(cases[3].limit_share));
}

static void phases_add_up_to_the_median(void **state) {
    Fixture *fixture = *state;
    CaseResult *result = fixture_case(fixture, "gpu", NULL);
    fixture_sample(fixture, result, 1, 100)->values[METRIC_D2H] = 90;
    fixture_sample(fixture, result, 1, 4)->values[METRIC_D2H] = 2;
    fixture_sample(fixture, result, 3, 6)->values[METRIC_D2H] = 1;
    fixture_sample(fixture, result, 1, 2);
    fixture_timed(fixture, "wrong-unit", NULL, 1000, 1);
    const Summary *cases = fixture_analyse(fixture)->cases.items;
    Arena arena = {0};
    Phases phases = phases_of(&arena, &cases[0]);
    const double seconds[] = {1.5, 0, 0, 2, 1.5, 0};
    assert_int_equal(phases.count, COUNT_OF(seconds));
    for (size_t i = 0; i < COUNT_OF(seconds); i++)
        assert_near(phases.items[i].seconds, seconds[i], 0);
    assert_string_equal(phases.items[0].label, "start-up");
    assert_string_equal(phases.items[4].label, "copy out");
    assert_int_equal(phases_of(&arena, &cases[1]).count, 0);
    arena_release(&arena);
}

#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(only_good_cases_on_one_machine_get_a_speedup),
        cmocka_unit_test(serial_fraction_is_recovered_from_noisy_times),
        FIXTURE_TEST(oversubscribed_points_stay_out_of_the_fit),
        FIXTURE_TEST(growing_overhead_is_not_called_a_serial_part),
        FIXTURE_TEST(weak_scaling_allows_for_rounded_sizes),
        FIXTURE_TEST(efficiency_starts_from_the_fewest_threads),
        FIXTURE_TEST(ties_are_the_tunings_within_the_noise),
        FIXTURE_TEST(a_clean_tuning_that_is_far_behind_is_not_best),
        FIXTURE_TEST(crossover_is_the_first_size_that_the_gpu_keeps),
        FIXTURE_TEST(a_gpu_that_wins_only_on_kernel_time_never_pays),
        FIXTURE_TEST(findings_claim_no_more_than_the_data),
        FIXTURE_TEST(each_case_is_held_to_its_own_limit),
        FIXTURE_TEST(phases_add_up_to_the_median),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
