/* The search, the race and the final measurement, on generated spaces and with no process. */
#include "../report/fixture.h"
#include "analysis/search_story.h"
#include "analysis/surrogate/surrogate.h"
#include "tuning_spaces.h"

static Arena memory;

static int release_memory(void **state) {
    (void)state;
    arena_release(&memory);
    return 0;
}

static Tuner tuner_for(const SearchSpace *space, uint64_t seed, size_t max_trials) {
    return (Tuner){.arena = &memory, .space = space, .seed = seed, .max_trials = max_trials};
}

static bool allows_all(void *context, const size_t *tuning) {
    (void)context, (void)tuning;
    return true;
}

static void search_beats_random_tries(void **state) {
    (void)state;
    enum { SPACES = 12, TRIES = 60 };
    double searched = 0, random_score = 0;
    for (uint64_t seed = 0; seed < SPACES; seed++) {
        Landscape *landscape = landscape_new(&memory, 100 + seed, 5, 6);
        double least = landscape_least_cost(landscape), best = INFINITY;
        Tuner tuner = tuner_for(&landscape->space, seed, TRIES);
        run_tuner(&tuner, landscape_cost, 0);
        searched += least / landscape_cost(landscape, tuner_favourite(&tuner)->tuning) / SPACES;
        tuner_release(&tuner);
        Random random = {seed};
        for (size_t tries = 0, tuning[5]; tries < TRIES;) {
            for (size_t axis = 0; axis < 5; axis++)
                tuning[axis] = random_below(&random, 6);
            if (landscape_allows(landscape, tuning)) {
                best = fmin(best, landscape_cost(landscape, tuning));
                tries++;
            }
        }
        random_score += least / best / SPACES;
    }
    assert_true(searched > 0.92);
    assert_true(random_score < 0.88);
}

static void the_first_tunings_are_spread_over_the_values(void **state) {
    (void)state;
    enum { AXES = 4, SIZE = 6, SEEDS = 20 };
    Landscape *landscape = landscape_new(&memory, 1, AXES, SIZE);
    landscape->space.allows = allows_all;
    size_t missed = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Tuner tuner = tuner_for(&landscape->space, seed, 12);
        tuner.batch_size = 16;
        run_tuner(&tuner, landscape_cost, 0);
        for (size_t axis = 0; axis < AXES; axis++) {
            unsigned values = 0;
            LIST_EACH (trial, tuner.trials)
                values |= 1u << trial->tuning[axis];
            missed += SIZE - (size_t)__builtin_popcount(values);
        }
        tuner_release(&tuner);
    }
    assert_true(missed <= 5); /* Draws at random would miss about 54 of the 480. */
}

static void learning_leaves_the_fit_as_it_was(void **state) {
    (void)state;
    Landscape *landscape = landscape_new(&memory, 1, 5, 6);
    Tuner tuner = tuner_for(&landscape->space, 1, 20);
    run_tuner(&tuner, landscape_cost, 0);
    Surrogate *model = surrogate_new(&memory, &landscape->space, SCORE_BY_RANK);
    surrogate_fit(model, tuner.trials.items, tuner.trials.count);
    double before = surrogate_score(model, (size_t[5]){0});
    surrogate_learn(model);
    assert_near(surrogate_score(model, (size_t[5]){0}), before, 0);
    tuner_release(&tuner);
}

static void small_space_is_tried_once_each_to_its_end(void **state) {
    (void)state;
    Landscape *landscape = landscape_new(&memory, 1, 3, 4);
    Tuner tuner = tuner_for(&landscape->space, 1, 1000);
    tuner.batch_size = 16;
    for (TunerStep step; (step = tuner_next(&tuner)).stage == STAGE_SEARCH;) {
        assert_true(landscape_allows(landscape, step.tuning));
        assert_null(tuner_find(&tuner, step.tuning));
        tuner_add_sample(&tuner, step.stage, step.tuning, landscape_cost(landscape, step.tuning),
                         false);
    }
    assert_int_equal(tuner.trials.count, 13 * 4); /* 3 of the first two axes' 16 are not allowed */
    tuner_release(&tuner);
}

static bool allows_diagonal(void *context, const size_t *tuning) {
    (void)context;
    return tuning[0] == tuning[1] && tuning[1] == tuning[2];
}

static void rare_allowed_tunings_are_all_found(void **state) {
    (void)state;
    Landscape *landscape = landscape_new(&memory, 1, 3, 40);
    landscape->space.allows = allows_diagonal;
    Tuner tuner = tuner_for(&landscape->space, 1, 100);
    run_tuner(&tuner, landscape_cost, 0);
    assert_int_equal(tuner.trials.count, 40);
    tuner_release(&tuner);
}

static void huge_space_is_searched_past_the_models_capacity(void **state) {
    (void)state;
    Landscape *landscape = landscape_new(&memory, 2, 12, 100); /* 10^24 combinations */
    Tuner tuner = tuner_for(&landscape->space, 1, 220);
    tuner.batch_size = 16;
    run_tuner(&tuner, landscape_cost, 0);
    assert_int_equal(tuner.trials.count, 220);
    assert_true(best_of_first(&tuner, 220, landscape_cost) <
                best_of_first(&tuner, 10, landscape_cost) / 1.5);
    tuner_release(&tuner);
}

static void check_rebuilt_tuners(size_t batch_size) {
    Landscape *landscape = landscape_new(&memory, 3, 5, 6);
    Tuner live = tuner_for(&landscape->space, 7, 30);
    live.batch_size = batch_size;
    TunerStep steps[100];
    double costs[100];
    Random random = {1};
    size_t count = 0;
    for (; (steps[count] = tuner_next(&live)).stage != STAGE_DONE; count++) {
        costs[count] =
            landscape_cost(landscape, steps[count].tuning) * exp(0.1 * draw_normal(&random));
        tuner_add_sample(&live, steps[count].stage, steps[count].tuning, costs[count], false);
    }
    for (size_t killed_at = 0; killed_at <= count; killed_at++) {
        Tuner resumed = tuner_for(&landscape->space, 7, 30);
        resumed.batch_size = batch_size;
        for (size_t i = 0; i < killed_at; i++)
            tuner_add_sample(&resumed, steps[i].stage, steps[i].tuning, costs[i], false);
        TunerStep step = tuner_next(&resumed);
        assert_int_equal(step.stage, steps[killed_at].stage);
        assert_memory_equal(step.tuning, steps[killed_at].tuning, 5 * sizeof(size_t));
        tuner_release(&resumed);
    }
    Tuner other_seed = tuner_for(&landscape->space, 8, 30);
    assert_memory_not_equal(tuner_next(&other_seed).tuning, steps[0].tuning, 5 * sizeof(size_t));
    tuner_release(&other_seed);
    tuner_release(&live);
}

static void rebuilt_tuner_makes_the_same_choice_at_every_stage(void **state) {
    (void)state;
    check_rebuilt_tuners(1);
    check_rebuilt_tuners(16);
}

/* Twenty tunings, each 3% slower than the one before. */
static const SearchSpace LADDER = {&(SearchAxis){20, NULL}, 1, allows_all, NULL};

static double ladder_cost(void *context, const size_t *tuning) {
    (void)context;
    return pow(1.03, (double)tuning[0]);
}

static void race_finds_what_single_samples_miss(void **state) {
    (void)state;
    enum { RUNS = 300 };
    double luckiest = 0, regret = 0;
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        Tuner tuner = tuner_for(&LADDER, seed, 20);
        assert_true(run_tuner(&tuner, ladder_cost, 0.1) <= 20 + 54);
        luckiest += tuner.race.items[0].costs[0] / RUNS;
        regret += (ladder_cost(NULL, tuner_favourite(&tuner)->tuning) - 1) / RUNS;
        tuner_release(&tuner);
        arena_release(&memory);
    }
    assert_true(luckiest < 0.95); /* Trusting the best single sample would mislead. */
    assert_true(regret < 0.025);
}

/* They met another day's machine. */
static void race_samples_of_another_run_do_not_count(void **state) {
    (void)state;
    Tuner tuner = tuner_for(&LADDER, 1, 20);
    for (size_t rung = 0; rung < 20; rung++)
        tuner_add_sample(&tuner, STAGE_SEARCH, &rung, ladder_cost(NULL, &rung), false);
    for (int round = 0; round < RACE_MAX_SAMPLES; round++)
        tuner_add_sample(&tuner, STAGE_RACE, &(size_t){5}, 0.5, false);
    tuner_change_run(&tuner);
    assert_int_equal(run_tuner(&tuner, ladder_cost, 0), 12 + 4); /* and the best four again */
    assert_int_equal(tuner_favourite(&tuner)->tuning[0], 0);
    tuner_release(&tuner);
}

static void the_best_of_every_run_is_raced_whatever_its_time(void **state) {
    (void)state;
    Tuner tuner = tuner_for(&LADDER, 1, 20);
    for (size_t rung = 0; rung < 20; rung++) {
        tuner_add_sample(&tuner, STAGE_SEARCH, &rung, ladder_cost(NULL, &rung) * (rung ? 1 : 10),
                         false);
        tuner_change_run(&tuner);
    }
    run_tuner(&tuner, ladder_cost, 0);
    assert_int_equal(tuner_favourite(&tuner)->tuning[0], 0);
    tuner_release(&tuner);
}

static double ladder_rate(void *context, const size_t *tuning) {
    return -1 / ladder_cost(context, tuning);
}

static void a_race_ends_once_it_is_decided(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        Tuner tuner = tuner_for(&LADDER, seed, 20);
        assert_true(run_tuner(&tuner, seed % 2 ? ladder_rate : ladder_cost, 0.005) <= 20 + 10);
        assert_int_equal(tuner_favourite(&tuner)->tuning[0], 0);
        tuner_release(&tuner);
    }
}

static void tunings_that_fail_late_cannot_win(void **state) {
    (void)state;
    /* The first 14, which are more than all the leaders, fail in the race or once they have won. */
    Tuner tuner = tuner_for(&LADDER, 1, 20);
    for (TunerStep step; (step = tuner_next(&tuner)).stage != STAGE_DONE || step.tuning[0] < 14;) {
        bool fails = step.stage != STAGE_SEARCH && step.tuning[0] < 14;
        tuner_add_sample(&tuner, step.stage, step.tuning,
                         fails ? INFINITY : ladder_cost(NULL, step.tuning), false);
    }
    assert_int_equal(tuner_favourite(&tuner)->tuning[0], 14);
    tuner_release(&tuner);
}

static double always_fails(void *context, const size_t *tuning) {
    (void)context, (void)tuning;
    return INFINITY;
}

static void nothing_wins_when_everything_fails(void **state) {
    (void)state;
    Tuner tuner = tuner_for(&LADDER, 1, 15);
    assert_int_equal(run_tuner(&tuner, always_fails, 0), 15);
    assert_null(tuner_favourite(&tuner));
    tuner_release(&tuner);
}

static double two_axes_matter(void *context, const size_t *tuning) {
    (void)context;
    return 1 + fabs((double)tuning[3] - 2) + 0.5 * (double)tuning[1];
}

static void influence_finds_the_axes_that_matter(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        Landscape *landscape = landscape_new(&memory, seed, 6, 6);
        Tuner tuner = tuner_for(&landscape->space, seed, 60);
        run_tuner(&tuner, two_axes_matter, 0.02);
        double shares[6];
        influence_of_axes(&landscape->space, tuner.trials.items, tuner.trials.count, shares);
        for (size_t axis = 0; axis < 6; axis++)
            assert_true(axis == 1 || axis == 3 ? shares[axis] > 0.2 : shares[axis] < 0.03);
        tuner_release(&tuner);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(search_beats_random_tries),
        cmocka_unit_test(the_first_tunings_are_spread_over_the_values),
        cmocka_unit_test(learning_leaves_the_fit_as_it_was),
        cmocka_unit_test(small_space_is_tried_once_each_to_its_end),
        cmocka_unit_test(rare_allowed_tunings_are_all_found),
        cmocka_unit_test(huge_space_is_searched_past_the_models_capacity),
        cmocka_unit_test(rebuilt_tuner_makes_the_same_choice_at_every_stage),
        cmocka_unit_test(race_finds_what_single_samples_miss),
        cmocka_unit_test(race_samples_of_another_run_do_not_count),
        cmocka_unit_test(the_best_of_every_run_is_raced_whatever_its_time),
        cmocka_unit_test(a_race_ends_once_it_is_decided),
        cmocka_unit_test(tunings_that_fail_late_cannot_win),
        cmocka_unit_test(nothing_wins_when_everything_fails),
        cmocka_unit_test(influence_finds_the_axes_that_matter),
    };
    return cmocka_run_group_tests(tests, NULL, release_memory);
}
