/* Which case is measured next, and when it has enough, on a made-up machine. */
#include "analysis/ratio.h"
#include "base/random.h"
#include "made_up_machine.h"

#define TWO_VARIANTS                                                                               \
    "'variants': [{'name': 'a', 'command': ['/bin/sh', 'a', '{n}']},"                              \
    "             {'name': 'b', 'command': ['/bin/sh', 'b', '{n}']}]"
#define THREE_SIZES(settings) "{" TWO_VARIANTS ", 'axes': {'n': [100, 1, 10]}, " settings "}"
#define ONE_SIZE(settings) "{" TWO_VARIANTS ", 'axes': {'n': [1]}, " settings "}"

static const PlanChoices plainly = {0};

static double takes_n_seconds(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    (void)sample;
    return number_on_axis(machine, sweep_case, "n");
}

static void each_round_has_every_case_once_and_the_first_goes_by_size(void **state) {
    (void)state;
    MadeUpMachine machine = {.behave = takes_n_seconds};
    made_up_run(&machine, THREE_SIZES("'repeats': 4, 'warmups': 0"), plainly, INFINITY);
    assert_int_equal(machine.started.count, 24);
    const Started *started = machine.started.items;
    int moved = 0;
    for (size_t round = 0; round < 4; round++) {
        unsigned seen = 0;
        for (size_t i = 6 * round; i < 6 * round + 6; i++) {
            seen |= 1u << started[i].sweep_case->position;
            moved += round > 1 && started[i].sweep_case != started[i - 6].sweep_case;
        }
        assert_int_equal(seen, 0x3f);
    }
    assert_true(moved > 0);
    for (size_t i = 1; i < 6; i++)
        assert_true(number_on_axis(&machine, started[i - 1].sweep_case, "n") <=
                    number_on_axis(&machine, started[i].sweep_case, "n"));
    made_up_release(&machine);
}

static void a_run_keeps_to_its_budget_and_the_next_takes_only_the_rest(void **state) {
    (void)state;
    const char *config = THREE_SIZES("'repeats': 3, 'warmups': 0");
    MadeUpMachine machine = {.behave = takes_n_seconds};
    made_up_run(&machine, config, plainly, 300);
    assert_true(machine.schedule.budget_spent);
    assert_true(machine.now_s <= 300);
    size_t first = machine.started.count;
    made_up_run(&machine, config, plainly, INFINITY);
    assert_false(machine.schedule.budget_spent);
    assert_int_equal(first + machine.started.count, 18);
    made_up_run(&machine, config, plainly, INFINITY);
    assert_int_equal(machine.started.count, 0);
    made_up_release(&machine);
}

static void a_timeout_spares_the_larger_problems(void **state) {
    (void)state;
    MadeUpMachine machine = {.behave = takes_n_seconds};
    made_up_run(&machine, THREE_SIZES("'repeats': 3, 'warmups': 0, 'timeout': 5"), plainly,
                INFINITY);
    assert_float_equal(machine.now_s, 2 * (3 * 1 + 5), 1e-9);
    made_up_release(&machine);
}

static double b_is_always_stopped(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    (void)machine;
    sample->flags = (unsigned)is_variant(sweep_case, "b") << FLAG_STOPPED;
    return 1;
}

static void a_stopped_sample_is_taken_again_but_not_for_ever(void **state) {
    (void)state;
    MadeUpMachine machine = {.behave = b_is_always_stopped};
    made_up_run(&machine, ONE_SIZE("'repeats': 2"), plainly, INFINITY);
    assert_int_equal(count_started(&machine, "a", ROLE_TIMED), 2);
    assert_int_equal(count_started(&machine, "b", ROLE_TIMED), 6);
    made_up_release(&machine);
}

static double b_fails(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    (void)machine;
    if (is_variant(sweep_case, "b")) {
        sample->status = STATUS_FAILED;
        sample->exit_code = 1;
        sample->reason = "exit status 1";
    }
    return 1;
}

static void a_failure_is_repeated_only_on_request(void **state) {
    (void)state;
    const char *config = ONE_SIZE("'repeats': 3, 'warmups': 0");
    MadeUpMachine machine = {.behave = b_fails};
    made_up_run(&machine, config, plainly, INFINITY);
    assert_int_equal(count_started(&machine, "b", ROLE_TIMED), 1);
    machine.behave = takes_n_seconds;
    made_up_run(&machine, config, plainly, INFINITY);
    assert_int_equal(machine.started.count, 0);
    made_up_run(&machine, config, (PlanChoices){.retry_failed = true}, INFINITY);
    assert_int_equal(count_started(&machine, "a", ROLE_TIMED), 0);
    assert_int_equal(count_started(&machine, "b", ROLE_TIMED), 3);
    made_up_release(&machine);
}

static void warm_ups_take_at_most_a_tenth_of_a_budget(void **state) {
    (void)state;
    MadeUpMachine machine = {.behave = takes_n_seconds};
    made_up_run(&machine, ONE_SIZE("'repeats': 3, 'warmups': 50"), plainly, 100);
    assert_int_equal(count_started(&machine, NULL, ROLE_TIMED), 6);
    assert_true(count_started(&machine, NULL, ROLE_WARM_UP) > 0);
    assert_true(machine.now_s <= 10 + 6);
    made_up_release(&machine);
}

/* One program under two names, on a machine that slows by a fifth during the run. */
static double drifts(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    (void)sweep_case, (void)sample;
    Random random = {hash_word(machine->sweep.sampling.seed, machine->started.count)};
    double noise = 0.00004 * (double)random_below(&random, 1000);
    return 1 + 0.003 * (double)machine->started.count + noise;
}

static Distribution times_of(const PlannedCase *planned, double *room) {
    size_t count = 0;
    LIST_EACH (sample, planned->version->samples)
        room[count++] = sample->values[METRIC_E2E];
    return distribution_of(room, count);
}

static void few_and_many_repeats_meet_the_same_drift(void **state) {
    (void)state;
    enum { SEEDS = 60 };
    const struct {
        int a, b;
        double budget_s;
    } runs[] = {{6, 60, INFINITY}, {60, 6, INFINITY}, {6, 60, 1000},
                {60, 6, 1000},     {6, 60, 50},       {60, 6, 50}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        int covered = 0;
        double bias = 0;
        for (int seed = 1; seed <= SEEDS; seed++) {
            Text config = {0};
            text_printf(&config,
                        "{'variants': [{'name': 'a', 'command': ['/bin/sh', 'a'], 'repeats': %d},"
                        "              {'name': 'b', 'command': ['/bin/sh', 'b'], 'repeats': %d}],"
                        " 'warmups': 0, 'seed': %d}",
                        runs[i].a, runs[i].b, seed);
            MadeUpMachine machine = {.behave = drifts};
            made_up_run(&machine, config.bytes, plainly, runs[i].budget_s);
            double room_a[60], room_b[60];
            Distribution a = times_of(&machine.plan.cases.items[0], room_a),
                         b = times_of(&machine.plan.cases.items[1], room_b);
            Estimate ratio = ratio_of(&a, &b, NO_SHIFT).estimate;
            covered += ratio_order(ratio) == ORDER_TIED;
            bias += log(ratio.value) / SEEDS;
            made_up_release(&machine);
            text_release(&config);
        }
        assert_true(covered >= 0.95 * SEEDS);
        assert_true(fabs(bias) < 0.01);
    }
}

static void a_round_holds_neighbours_and_begins_again_in_each_run(void **state) {
    (void)state;
    MadeUpMachine machine = {.behave = takes_n_seconds};
    made_up_run(&machine, THREE_SIZES("'repeats': 3, 'warmups': 1"), plainly, INFINITY);
    made_up_run(&machine, THREE_SIZES("'repeats': 6, 'warmups': 1"), plainly, INFINITY);
    LIST_EACH (planned, machine.plan.cases)
        for (int i = 0; i < 6; i++) {
            const Sample *sample = &planned->version->samples.items[i];
            assert_int_equal(sample->round, i % 3 + 1);
            assert_int_equal(sample->order / machine.plan.cases.count, i);
        }
    made_up_release(&machine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_round_has_every_case_once_and_the_first_goes_by_size),
        cmocka_unit_test(a_run_keeps_to_its_budget_and_the_next_takes_only_the_rest),
        cmocka_unit_test(few_and_many_repeats_meet_the_same_drift),
        cmocka_unit_test(a_round_holds_neighbours_and_begins_again_in_each_run),
        cmocka_unit_test(a_timeout_spares_the_larger_problems),
        cmocka_unit_test(a_stopped_sample_is_taken_again_but_not_for_ever),
        cmocka_unit_test(a_failure_is_repeated_only_on_request),
        cmocka_unit_test(warm_ups_take_at_most_a_tenth_of_a_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
