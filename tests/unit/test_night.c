/* Budgets, probes, waits and retakes, on a made-up machine. */
#include "made_up_machine.h"
#include "schedule/forecast/probe.h"
#include "schedule/forecast/reach.h"

#define SERIAL_AND_TEAM(settings)                                                                  \
    "{'variants': [{'name': 'serial', 'command': ['/bin/sh', '{size}']},"                          \
    "              {'name': 'team', 'command': ['/bin/sh', '{size}', '{threads}']}],"              \
    " 'threads': [1, 2, 8], " settings "}"

static const PlanChoices plainly = {0};

/* A second for each thousand elements on each thread, after a start-up. */
static double linear(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    (void)sample;
    return 0.01 + number_on_axis(machine, sweep_case, "size") / 1000 /
                      number_on_axis(machine, sweep_case, "threads");
}

static double cubic(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    (void)sample;
    return 0.01 + pow(number_on_axis(machine, sweep_case, "size") / 1000, 3) /
                      number_on_axis(machine, sweep_case, "threads");
}

static int samples_of(const MadeUpMachine *machine, const Case *sweep_case) {
    return machine->plan.cases.items[sweep_case->position].quota.taken[ROLE_TIMED];
}

static void under_any_budget_no_case_is_ever_ahead_of_its_baseline(void **state) {
    (void)state;
    for (int budget_s = 3; budget_s < 2000; budget_s = budget_s * 5 / 3) {
        MadeUpMachine machine = {.behave = linear};
        made_up_run(&machine, SERIAL_AND_TEAM("'sizes': [1000, 8000, 64000]"), plainly, budget_s);
        int taken[12] = {0};
        LIST_EACH (started, machine.started) {
            taken[started->sweep_case->position] += started->role == ROLE_TIMED;
            assert_true(taken[started->sweep_case->position] <=
                        taken[started->sweep_case->baseline->position]);
        }
        assert_true(machine.now_s <= budget_s);
        made_up_release(&machine);
    }
}

/* Six samples of everything take 16 s, 126 s and 1008 s on the three problems. */
static void a_budget_goes_first_to_intervals(void **state) {
    (void)state;
    MadeUpMachine machine = {.behave = linear};
    made_up_run(&machine, SERIAL_AND_TEAM("'sizes': [64000, 1000, 8000]"), plainly, 600);
    SWEEP_EACH_CASE (sweep_case, &machine.sweep) {
        bool fits = number_on_axis(&machine, sweep_case, "size") < 64000 ||
                    is_variant(sweep_case, "serial") ||
                    number_on_axis(&machine, sweep_case, "threads") == 8;
        assert_int_equal(samples_of(&machine, sweep_case) >= 6, fits);
    }
    made_up_release(&machine);
}

static double hangs_on_two_threads(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    bool hangs = number_on_axis(machine, sweep_case, "threads") == 2;
    return hangs ? INFINITY : linear(machine, sweep_case, sample);
}

/* The others take 192 s in all, and the timeout is an hour. */
static void cases_that_hang_leave_the_others_their_time(void **state) {
    (void)state;
    MadeUpMachine machine = {.behave = hangs_on_two_threads};
    made_up_run(&machine, SERIAL_AND_TEAM("'sizes': [1000, 2000, 4000, 8000], 'repeats': 6"),
                plainly, 600);
    SWEEP_EACH_CASE (sweep_case, &machine.sweep)
        assert_int_equal(samples_of(&machine, sweep_case),
                         number_on_axis(&machine, sweep_case, "threads") == 2 ? 0 : 6);
    assert_true(machine.schedule.budget_spent);
    made_up_release(&machine);
}

/* Both would otherwise be put off, in every run, until too little time was left for a timeout. */
static void a_timeout_that_fits_in_the_budget_is_recorded(void **state) {
    (void)state;
    MadeUpMachine machine = {.behave = hangs_on_two_threads};
    made_up_run(&machine, SERIAL_AND_TEAM("'sizes': [1000, 2000], 'repeats': 6"), plainly, 5400);
    assert_false(machine.schedule.budget_spent);
    SWEEP_EACH_CASE (sweep_case, &machine.sweep)
        if (number_on_axis(&machine, sweep_case, "threads") != 2)
            assert_int_equal(samples_of(&machine, sweep_case), 6);
    made_up_release(&machine);
}

static double slow_on_two_threads(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    bool is_slow = number_on_axis(machine, sweep_case, "threads") == 2;
    return is_slow ? 250 : linear(machine, sweep_case, sample);
}

static void a_slow_sample_that_was_put_off_is_taken_last(void **state) {
    (void)state;
    MadeUpMachine machine = {.behave = slow_on_two_threads};
    made_up_run(&machine, SERIAL_AND_TEAM("'sizes': 1000, 'repeats': 1"), plainly, 600);
    SWEEP_EACH_CASE (sweep_case, &machine.sweep)
        assert_int_equal(samples_of(&machine, sweep_case), 1);
    assert_false(machine.schedule.budget_spent);
    made_up_release(&machine);
}

#define TEAM_OF_MANY(settings)                                                                     \
    "{'variants': [{'name': 'serial', 'command': ['/bin/sh']},"                                    \
    "              {'name': 'team', 'command': ['/bin/sh', '{threads}']}],"                        \
    " 'threads': [1, 2, 3, 4, 5, 6], " settings "}"

static double long_in_a_team(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    (void)machine, (void)sample;
    return is_variant(sweep_case, "team") ? 570 : 1;
}

static double long_or_hanging(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    bool hangs = number_on_axis(machine, sweep_case, "threads") > 4;
    return hangs ? INFINITY : long_in_a_team(machine, sweep_case, sample);
}

static int count_samples(const MadeUpMachine *machine) {
    int count = 0;
    SWEEP_EACH_CASE (sweep_case, &machine->sweep)
        count += samples_of(machine, sweep_case);
    return count;
}

/* Only the first run is lost, in finding out that the samples are long. */
static void each_run_takes_a_sample_that_needs_most_of_the_budget(void **state) {
    (void)state;
    MadeUpMachine machine = {.behave = long_in_a_team};
    for (int run = 0; run <= 12; run++) {
        made_up_run(&machine, TEAM_OF_MANY("'repeats': 2"), plainly, 600);
        assert_int_equal(count_samples(&machine), 2 + run);
    }
    made_up_release(&machine);
}

static void cases_that_hang_do_not_keep_long_ones_from_their_turn(void **state) {
    (void)state;
    MadeUpMachine machine = {.behave = long_or_hanging};
    for (int run = 0; run < 1 + 8 + 2; run++)
        made_up_run(&machine, TEAM_OF_MANY("'repeats': 2"), plainly, 600);
    assert_int_equal(count_samples(&machine), 2 + 8);
    made_up_release(&machine);
}

static double hangs_in_serial(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    return is_variant(sweep_case, "serial") ? INFINITY : linear(machine, sweep_case, sample);
}

static void a_baseline_that_hangs_takes_the_budget_of_one_run(void **state) {
    (void)state;
    MadeUpMachine machine = {.behave = hangs_in_serial};
    for (int run = 0; run < 2; run++)
        made_up_run(&machine, SERIAL_AND_TEAM("'sizes': 1000, 'repeats': 6"), plainly, 600);
    assert_int_equal(count_samples(&machine), 3 * 6);
    made_up_release(&machine);
}

static double one_baseline_hangs(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    bool is_small = number_on_axis(machine, sweep_case, "size") == 1000;
    return is_small ? hangs_in_serial(machine, sweep_case, sample)
                    : linear(machine, sweep_case, sample);
}

static void pairs_do_not_wait_again_for_a_baseline_that_hangs(void **state) {
    (void)state;
    MadeUpMachine machine = {.behave = one_baseline_hangs};
    const char *config = SERIAL_AND_TEAM("'sizes': [1000, 2000], 'repeats': 6, 'paired': true");
    for (int run = 0; run < 2; run++)
        made_up_run(&machine, config, plainly, 600);
    SWEEP_EACH_CASE (sweep_case, &machine.sweep)
        if (number_on_axis(&machine, sweep_case, "size") == 2000)
            assert_true(samples_of(&machine, sweep_case) >= 6);
    made_up_release(&machine);
}

static double slow_baseline_and_a_hang(MadeUpMachine *machine, const Case *sweep_case,
                                       Sample *sample) {
    return is_variant(sweep_case, "serial") ? 320
                                            : hangs_on_two_threads(machine, sweep_case, sample);
}

/* A run has time for one pair. The baseline leaves the case that hangs under half of the budget. */
static void a_case_that_hangs_after_its_slow_partner_is_put_off(void **state) {
    (void)state;
    for (int seed = 1; seed <= 8; seed++) {
        MadeUpMachine machine = {.behave = slow_baseline_and_a_hang};
        char config[512];
        snprintf(config, sizeof config,
                 SERIAL_AND_TEAM("'sizes': 1000, 'repeats': 2, 'paired': true, 'seed': %d"), seed);
        for (int run = 0; run < 2 + 2 * 2; run++)
            made_up_run(&machine, config, plainly, 600);
        SWEEP_EACH_CASE (sweep_case, &machine.sweep)
            if (number_on_axis(&machine, sweep_case, "threads") != 2)
                assert_true(samples_of(&machine, sweep_case) >= 2);
        made_up_release(&machine);
    }
}

static double hangs_in_time(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    return samples_of(machine, sweep_case) < 2 ? linear(machine, sweep_case, sample)
                                               : hangs_on_two_threads(machine, sweep_case, sample);
}

static void a_case_that_hangs_after_good_samples_leaves_the_others_their_time(void **state) {
    (void)state;
    MadeUpMachine machine = {.behave = hangs_in_time};
    made_up_run(&machine, SERIAL_AND_TEAM("'sizes': 1000, 'repeats': 6"), plainly, 600);
    assert_int_equal(count_samples(&machine), 3 * 6 + 2);
    assert_true(machine.schedule.budget_spent);
    made_up_release(&machine);
}

static void a_short_run_puts_nothing_off_in_a_long_one(void **state) {
    (void)state;
    MadeUpMachine machine = {.behave = long_in_a_team};
    const char *config = TEAM_OF_MANY("'repeats': 100000");
    made_up_run(&machine, config, plainly, 60);
    made_up_run(&machine, config, plainly, 36000);
    SWEEP_EACH_CASE (sweep_case, &machine.sweep)
        assert_true(samples_of(&machine, sweep_case) >= 6);
    made_up_release(&machine);
}

/* Returns the probe's estimate over what the sweep then takes. */
static double probe_over_truth(MadeUpMachine *machine, const char *config) {
    made_up_plan(machine, config, plainly, PROBE_SECONDS);
    Probe probe;
    Error error;
    assert_true(probe_run(&probe, &machine->schedule, &error));
    assert_true(machine->now_s <= PROBE_SECONDS);
    Outlook outlook = forecast_outlook(&machine->schedule.forecast);
    assert_int_equal(outlook.unknown + outlook.done, 0);
    arena_release(&probe.arena);
    double began_s = machine->now_s;
    made_up_run(machine, config, plainly, INFINITY);
    double ratio = outlook.seconds / (machine->now_s - began_s);
    made_up_release(machine);
    return ratio;
}

static void a_probe_estimates_a_night_whose_smallest_case_is_too_long_for_it(void **state) {
    (void)state;
    const char *config = SERIAL_AND_TEAM("'sizes': [200000, 1000000], 'warmups': 0");
    assert_float_equal(probe_over_truth(&(MadeUpMachine){.behave = linear}, config), 1, 0.02);
}

static void a_probe_sees_work_that_grows_faster_than_the_size(void **state) {
    (void)state;
    const char *config = SERIAL_AND_TEAM("'sizes': [500, 1000, 2000, 8000], 'warmups': 0");
    assert_float_equal(probe_over_truth(&(MadeUpMachine){.behave = cubic}, config), 1, 0.3);
}

static void a_budget_reaches_what_the_probe_said_it_would(void **state) {
    (void)state;
    const char *config = SERIAL_AND_TEAM("'sizes': [1000, 8000, 64000, 512000]");
    MadeUpMachine machine = {.behave = linear};
    made_up_plan(&machine, config, plainly, PROBE_SECONDS);
    Probe probe;
    Error error;
    assert_true(probe_run(&probe, &machine.schedule, &error));
    arena_release(&probe.arena);
    Reach *reaches = reach_within(&machine.schedule.forecast, 700);
    made_up_run(&machine, config, plainly, 700);
    unsigned kinds = 0;
    SWEEP_EACH_CASE (sweep_case, &machine.sweep) {
        int samples = samples_of(&machine, sweep_case);
        assert_int_equal(reaches[sweep_case->position], samples == 10  ? REACH_ALL
                                                        : samples >= 6 ? REACH_INTERVAL
                                                        : samples      ? REACH_FEW
                                                                       : REACH_NOTHING);
        kinds |= 1u << reaches[sweep_case->position];
    }
    assert_true(set_has(kinds, REACH_INTERVAL) && set_has(kinds, REACH_NOTHING));
    free(reaches);
    made_up_release(&machine);
}

static double disturbed_while_busy(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    sample->flags = (unsigned)made_up_is_busy(machine, sweep_case) << FLAG_OTHER_LOAD;
    return sample->flags ? 20 : 10;
}

static int count_disturbed(const MadeUpMachine *machine) {
    int count = 0;
    LIST_EACH (planned, machine->plan.cases)
        LIST_EACH (sample, planned->version->samples)
            count += sample_is_disturbed(sample);
    return count;
}

static void samples_are_held_back_until_the_load_has_passed(void **state) {
    (void)state;
    MadeUpMachine machine = {
        .behave = disturbed_while_busy, .busy_from_s = 50, .busy_until_s = 500};
    made_up_run(&machine, SERIAL_AND_TEAM("'sizes': 1, 'wait_for_quiet': '10m'"), plainly,
                INFINITY);
    assert_int_equal(count_started(&machine, NULL, ROLE_TIMED), 40);
    assert_int_equal(count_disturbed(&machine), 0);
    assert_float_equal(machine.now_s, 42 * 10 + 450, 11);
    made_up_release(&machine);
}

static void a_machine_that_is_never_quiet_does_not_lose_the_night(void **state) {
    (void)state;
    const char *config = SERIAL_AND_TEAM("'sizes': 1, 'wait_for_quiet': 100, 'warmups': 0");
    MadeUpMachine machine = {.behave = disturbed_while_busy, .busy_until_s = INFINITY};
    made_up_run(&machine, config, plainly, INFINITY);
    assert_int_equal(count_disturbed(&machine), 40);
    for (size_t i = 1; i < machine.started.count; i++)
        assert_true(machine.started.items[i].started_s - machine.started.items[i - 1].started_s <
                    20 + 101);
    assert_true(machine.now_s > 800 + 100 && machine.now_s < 2 * 800 + 101);
    made_up_run(&machine, config, (PlanChoices){.fresh = true}, 1000);
    assert_int_equal(count_started(&machine, NULL, ROLE_TIMED), 40);
    made_up_release(&machine);
}

static void only_disturbed_samples_are_replaced_and_none_is_lost_on_the_way(void **state) {
    (void)state;
    const char *config = SERIAL_AND_TEAM("'sizes': 1, 'warmups': 0, 'controls': false");
    MadeUpMachine machine = {
        .behave = disturbed_while_busy, .busy_from_s = 50, .busy_until_s = 190};
    made_up_run(&machine, config, plainly, INFINITY);
    assert_int_equal(count_disturbed(&machine), 7);
    made_up_run(&machine, config, (PlanChoices){.retry_flagged = true}, 35);
    int replaced = count_started(&machine, NULL, ROLE_TIMED);
    assert_in_range(replaced, 1, 3);
    made_up_run(&machine, config, plainly, INFINITY);
    assert_int_equal(machine.started.count, 0);
    assert_int_equal(count_disturbed(&machine), 7 - replaced);
    made_up_run(&machine, config, (PlanChoices){.retry_flagged = true}, INFINITY);
    assert_int_equal(machine.started.count, 7 - replaced);
    made_up_plan(&machine, config, plainly, INFINITY);
    assert_int_equal(count_disturbed(&machine), 0);
    SWEEP_EACH_CASE (sweep_case, &machine.sweep)
        assert_int_equal(samples_of(&machine, sweep_case), 10);
    made_up_release(&machine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(under_any_budget_no_case_is_ever_ahead_of_its_baseline),
        cmocka_unit_test(a_budget_goes_first_to_intervals),
        cmocka_unit_test(cases_that_hang_leave_the_others_their_time),
        cmocka_unit_test(a_timeout_that_fits_in_the_budget_is_recorded),
        cmocka_unit_test(a_slow_sample_that_was_put_off_is_taken_last),
        cmocka_unit_test(each_run_takes_a_sample_that_needs_most_of_the_budget),
        cmocka_unit_test(cases_that_hang_do_not_keep_long_ones_from_their_turn),
        cmocka_unit_test(a_baseline_that_hangs_takes_the_budget_of_one_run),
        cmocka_unit_test(pairs_do_not_wait_again_for_a_baseline_that_hangs),
        cmocka_unit_test(a_case_that_hangs_after_its_slow_partner_is_put_off),
        cmocka_unit_test(a_case_that_hangs_after_good_samples_leaves_the_others_their_time),
        cmocka_unit_test(a_short_run_puts_nothing_off_in_a_long_one),
        cmocka_unit_test(a_probe_estimates_a_night_whose_smallest_case_is_too_long_for_it),
        cmocka_unit_test(a_probe_sees_work_that_grows_faster_than_the_size),
        cmocka_unit_test(a_budget_reaches_what_the_probe_said_it_would),
        cmocka_unit_test(samples_are_held_back_until_the_load_has_passed),
        cmocka_unit_test(a_machine_that_is_never_quiet_does_not_lose_the_night),
        cmocka_unit_test(only_disturbed_samples_are_replaced_and_none_is_lost_on_the_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
