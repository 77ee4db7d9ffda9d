/* `bisect` and histories on a made-up machine. tests/bench/revisions.c has far more trials. */
#include "made_up_history.h"

static MadeUpHistory history_of(size_t commits, uint64_t seed) {
    return (MadeUpHistory){.commits = commits, .random = {seed}, .noise = 0.02};
}

static void bisect_names_a_small_step_within_few_samples_and_builds(void **state) {
    (void)state;
    int found = 0;
    size_t builds = 0;
    for (size_t seed = 0; seed < 40; seed++) {
        MadeUpHistory history = history_of(128, seed);
        history.steps[0] = (PlantedStep){1 + seed * 126 / 39, .factor = 1.05};
        HistoryOutcome outcome = history_trial(history, true);
        found += outcome.blamed == history.steps[0].commit && outcome.samples <= 120;
        builds += outcome.commits_built;
    }
    assert_true(found >= 37);
    assert_true(builds <= 40 * 13);
}

static void bisect_blames_nobody_for_drift_spikes_or_a_gain(void **state) {
    (void)state;
    for (size_t seed = 0; seed < 20; seed++) {
        MadeUpHistory history = history_of(128, seed);
        history.drift = 0.1;
        history.spikes = 0.05;
        history.steps[0] = (PlantedStep){50, .factor = seed % 2 ? 0.8 : 1};
        assert_int_equal(history_trial(history, true).state, BISECT_NONE);
    }
}

static void bisect_finds_a_loss_behind_a_gain_broken_commits_or_one_thread_count(void **state) {
    (void)state;
    for (size_t seed = 0; seed < 9; seed++) {
        MadeUpHistory history = history_of(64, seed);
        history.spikes = 0.1;
        history.steps[0] = (PlantedStep){40, .factor = 1.2};
        if (seed % 3 == 0) {
            history.steps[1] = (PlantedStep){20, .factor = 0.9};
        } else if (seed % 3 == 1) {
            history.broken_from = 25;
            history.broken_count = 12;
        } else {
            history.settings = "'threads': [1, 2, 4, 8],";
            history.steps[0].threads = 4;
        }
        assert_int_equal(history_trial(history, true).blamed, 40);
    }
}

static void a_bisection_in_pieces_costs_little_more_than_a_whole_one(void **state) {
    (void)state;
    MadeUpHistory history = history_of(128, 1);
    history.steps[0] = (PlantedStep){77, .factor = 1.1};
    HistoryOutcome outcome = {0};
    for (int calls = 0; outcome.state != BISECT_FOUND; calls++) {
        assert_true(calls < 8);
        outcome = history_run(&history, true, 14);
    }
    assert_int_equal(outcome.blamed, 77);
    assert_int_equal(history_run(&history, true, INFINITY).samples, 0);
    made_up_release(&history.machine);
}

static void a_history_confirms_true_steps_and_no_others(void **state) {
    (void)state;
    for (size_t seed = 0; seed < 10; seed++) {
        MadeUpHistory history = history_of(40, seed);
        history.drift = 0.03;
        history.spikes = 0.05;
        history.steps[0] = (PlantedStep){17, .factor = seed % 2 ? 1.15 : 1};
        history.steps[1] = (PlantedStep){18, .factor = 1 / history.steps[0].factor};
        HistoryOutcome outcome = history_run(&history, false, INFINITY);
        assert_int_equal(outcome.confirmed, seed % 2 ? 2 : 0);
        assert_true(!outcome.confirmed || (outcome.steps[0] == 17 && outcome.steps[1] == 18));
        assert_int_equal(history_run(&history, false, INFINITY).samples, 0);
        made_up_release(&history.machine);
    }
}

static double on_a_slow_night(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    return 1.3 * history_behave(machine, sweep_case, sample);
}

static void a_slow_night_is_no_step_and_hides_none(void **state) {
    (void)state;
    for (size_t seed = 0; seed < 6; seed++) {
        MadeUpHistory history = history_of(12, seed);
        history.steps[0] = (PlantedStep){12, .factor = seed % 2 ? 1 / 1.3 : 1};
        history_run(&history, false, INFINITY);
        history.commits = 15;
        history.machine.behave = on_a_slow_night;
        HistoryOutcome outcome = history_run(&history, false, INFINITY);
        assert_int_equal(count_started(&history.machine, NULL, ROLE_TIMED), 3 * 10);
        assert_int_equal(outcome.confirmed, seed % 2);
        made_up_release(&history.machine);
    }
}

static size_t random_up_to(Random *random, size_t most) {
    return 1 + random_next(random) % most;
}

/* The range grows night by night, and `run` or `bisect` stores pairs for each. One loss is undone.
 * None of that may mislead the search for a later loss, or use up its allowance. */
static void what_earlier_nights_stored_does_not_mislead_bisect(void **state) {
    (void)state;
    for (size_t seed = 0; seed < 12; seed++) {
        Random chance = {seed + 1000};
        MadeUpHistory history = history_of(1, seed);
        history.noise = 0.005;
        history.settings = "'max_repeats': 12,";
        size_t made = random_up_to(&chance, 4), undone = made + random_up_to(&chance, 3);
        double factor = seed % 3 ? 1.2 + 0.1 * (double)random_up_to(&chance, 5) : 1;
        history.steps[0] = (PlantedStep){made, .factor = factor};
        history.steps[1] = (PlantedStep){undone, .factor = 1 / factor};
        for (size_t nights = 10 + random_up_to(&chance, 20); nights; nights--) {
            size_t last = (history.commits += random_up_to(&chance, 2)) - 1;
            bool bisects = random_up_to(&chance, 6) > 1,
                 is_worse = factor > 1 && last >= made && last < undone;
            HistoryOutcome outcome = history_run(&history, bisects, INFINITY);
            if (bisects)
                assert_int_equal(outcome.blamed, is_worse ? made : 0);
        }
        size_t culprit = history.commits + random_up_to(&chance, 3) - 1;
        history.steps[2] = (PlantedStep){culprit, .factor = 1.15};
        history.commits = culprit + random_up_to(&chance, 3);
        HistoryOutcome outcome = history_run(&history, true, INFINITY);
        assert_int_equal(outcome.blamed, culprit);
        assert_in_range(outcome.samples, 1, 150);
        made_up_release(&history.machine);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bisect_names_a_small_step_within_few_samples_and_builds),
        cmocka_unit_test(bisect_blames_nobody_for_drift_spikes_or_a_gain),
        cmocka_unit_test(bisect_finds_a_loss_behind_a_gain_broken_commits_or_one_thread_count),
        cmocka_unit_test(a_bisection_in_pieces_costs_little_more_than_a_whole_one),
        cmocka_unit_test(a_history_confirms_true_steps_and_no_others),
        cmocka_unit_test(a_slow_night_is_no_step_and_hides_none),
        cmocka_unit_test(what_earlier_nights_stored_does_not_mislead_bisect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
