/* A limit is the best of its clean samples, and is withdrawn if a case exceeds it. */
#include "../report/fixture.h"
#include "report/topics/topic.h"

static void add_rate(Fixture *fixture, CaseResult *result, MetricId work, double giga,
                     unsigned flags) {
    Sample *sample = fixture_sample(fixture, result, 1, 2);
    sample->values[work] = giga * 1e9;
    sample->flags = flags;
}

static CaseResult *add_peak(Fixture *fixture, LimitKind kind) {
    fixture_variant(fixture, "peak")->limit = kind;
    return fixture_case(fixture, "peak", NULL);
}

static bool findings_say(Fixture *fixture, const char *words) {
    Strings findings = topics_findings(&fixture->arena, &fixture->analysis);
    LIST_EACH (finding, findings)
        if (strstr(*finding, words))
            return true;
    return false;
}

static void a_peak_is_its_best_clean_sample(void **state) {
    Fixture *fixture = *state;
    add_rate(fixture, fixture_case(fixture, "simd", NULL), METRIC_FLOPS, 90, 0);
    CaseResult *peak = add_peak(fixture, LIMIT_FLOPS);
    add_rate(fixture, peak, METRIC_FLOPS, 60, 0);
    add_rate(fixture, peak, METRIC_FLOPS, 100, 0);
    add_rate(fixture, peak, METRIC_FLOPS, 70, 0);
    add_rate(fixture, peak, METRIC_FLOPS, 500, 1u << FLAG_OTHER_LOAD);
    assert_near(fixture_analyse(fixture)->cases.items[0].limit_share, 0.9, 1e-12);
    assert_false(findings_say(fixture, "unreliable"));
}

static void an_exceeded_limit_gives_no_case_a_share(void **state) {
    Fixture *fixture = *state;
    add_rate(fixture, fixture_case(fixture, "serial", NULL), METRIC_FLOPS, 10, 0);
    add_rate(fixture, fixture_case(fixture, "simd", NULL), METRIC_FLOPS, 293, 0);
    add_rate(fixture, add_peak(fixture, LIMIT_FLOPS), METRIC_FLOPS, 100, 1u << FLAG_OTHER_LOAD);
    const Analysis *analysis = fixture_analyse(fixture);
    LIST_EACH (summary, analysis->cases)
        assert_true(isnan(summary->limit_share) && summary->limit_is_unreliable);
    assert_true(findings_say(fixture, "is unreliable: simd reaches 293"));
    assert_false(findings_say(fixture, "293%"));
}

static void data_in_cache_may_exceed_a_clean_bandwidth(void **state) {
    Fixture *fixture = *state;
    add_rate(fixture, fixture_case(fixture, "saxpy", NULL), METRIC_BYTES, 30, 0);
    add_rate(fixture, add_peak(fixture, LIMIT_BYTES), METRIC_BYTES, 10, 0);
    assert_near(fixture_analyse(fixture)->cases.items[0].limit_share, 3, 1e-12);
    assert_true(findings_say(fixture, "stay in cache"));
}

static void an_exceeded_bandwidth_with_no_clean_sample_is_unreliable(void **state) {
    Fixture *fixture = *state;
    add_rate(fixture, fixture_case(fixture, "saxpy", NULL), METRIC_BYTES, 30, 0);
    add_rate(fixture, add_peak(fixture, LIMIT_BYTES), METRIC_BYTES, 10, 1u << FLAG_OTHER_LOAD);
    assert_true(fixture_analyse(fixture)->cases.items[0].limit_is_unreliable);
}

static void floats_are_not_held_to_the_limit_of_doubles(void **state) {
    Fixture *fixture = *state;
    add_rate(fixture, fixture_case(fixture, "simd", NULL), METRIC_FLOPS, 90, 0);
    add_rate(fixture, fixture_case(fixture, "floats", NULL), METRIC_FLOPS, 180, 0);
    fixture_variant(fixture, "floats")->less_precise = true;
    add_rate(fixture, add_peak(fixture, LIMIT_FLOPS), METRIC_FLOPS, 100, 0);
    const Summary *cases = fixture_analyse(fixture)->cases.items;
    assert_near(cases[0].limit_share, 0.9, 1e-12);
    assert_true(isnan(cases[1].limit_share) && !cases[1].limit_is_unreliable);
}

static int set_up(void **state) {
    *state = fixture_new();
    return 0;
}

static int tear_down(void **state) {
    fixture_free(*state);
    return 0;
}

#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_peak_is_its_best_clean_sample),
        FIXTURE_TEST(an_exceeded_limit_gives_no_case_a_share),
        FIXTURE_TEST(data_in_cache_may_exceed_a_clean_bandwidth),
        FIXTURE_TEST(an_exceeded_bandwidth_with_no_clean_sample_is_unreliable),
        FIXTURE_TEST(floats_are_not_held_to_the_limit_of_doubles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
