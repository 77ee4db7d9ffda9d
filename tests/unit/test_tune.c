/* The strategy of `tune` on a made-up machine, all the way through the record to the analysis. */
#include "../report/fixture.h"
#include "analysis/analysis.h"
#include "analysis/tuning.h"
#include "made_up_machine.h"
#include "results/source.h"

#define VARIANT(name) "{'name': '" name "', 'command': ['/bin/sh', '" name "', '{T}']}"
#define TUNED(variants, settings)                                                                  \
    "{'variants': [" variants "], 'tuning': {'T': {'from': 1, 'to': 20}}, " settings "}"

typedef struct {
    MadeUpMachine machine;
    Random random;
    double slowness, noise;
    double first_use_s; /* what a tuning takes longer if this run has not started it before */
    size_t stopped_at;  /* the process, counted from 1, that is stopped for a while; or 0 */
    double set_up_s;    /* of the tuning with the fastest kernel */
    bool best_crashes;
    double stall_at_s;
    size_t loaded_from, loaded_until; /* the processes, counted from 1, that others' load slows */
    bool is_built[1001];              /* by tuning */
    Source source;
    Analysis analysis;
} Server;

/* Each tuning is 3% faster than the one before, and `w` is twice as fast as `v`. */
static double true_seconds(const Case *sweep_case) {
    return pow(1.03, 20 - sweep_case->values[0]->number) / (is_variant(sweep_case, "w") ? 2 : 1);
}

static double behave(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    Server *server = (Server *)machine;
    double seconds = true_seconds(sweep_case) * server->slowness *
                     exp(server->noise * random_normal(&server->random));
    size_t uses = 0;
    LIST_EACH (started, machine->started)
        uses += started->sweep_case == sweep_case;
    seconds += uses == 1 ? server->first_use_s : 0;
    if (machine->started.count == server->stopped_at) {
        sample->flags = 1u << FLAG_STOPPED;
        seconds += 2;
    }
    if (machine->started.count >= server->loaded_from &&
        machine->started.count < server->loaded_until) {
        sample->flags = 1u << FLAG_OTHER_LOAD;
        seconds *= 2.5;
    }
    return seconds;
}

/* The times of 1,000 tunings lie between 1 and 2 s, in no order that a model could learn. */
static double behave_in_a_large_space(MadeUpMachine *machine, const Case *sweep_case,
                                      Sample *sample) {
    (void)sample;
    Server *server = (Server *)machine;
    return (1 + fmod(sweep_case->values[0]->number * 377, 1000) / 1000) *
           exp(server->noise * random_normal(&server->random));
}

static double behave_quickly_with_a_stall(MadeUpMachine *machine, const Case *sweep_case,
                                          Sample *sample) {
    Server *server = (Server *)machine;
    if (machine->now_s >= server->stall_at_s) {
        machine->now_s += 0.2;
        server->stall_at_s = INFINITY;
    }
    return 0.01 * behave_in_a_large_space(machine, sweep_case, sample);
}

/* As a CUDA kernel's: a sample takes about 0.3 s, and a batch of builds 2.2 s. */
static double behave_with_builds(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    bool *is_built = ((Server *)machine)->is_built;
    if (!is_built[(size_t)sweep_case->values[0]->number]) {
        machine->now_s += 2.2;
        LIST_EACH (planned, machine->plan.cases)
            is_built[(size_t)planned->sweep_case->values[0]->number] |=
                planned->is_expected || planned->sweep_case == sweep_case;
    }
    return 0.2 * behave_in_a_large_space(machine, sweep_case, sample);
}

static Server server_of(uint64_t seed, double noise) {
    return (Server){.machine = {.behave = behave, .max_trials = 20},
                    .random = {seed},
                    .slowness = 1,
                    .noise = noise};
}

static void tune(Server *server, const char *config, double budget_s) {
    made_up_run(&server->machine, config, (PlanChoices){0}, budget_s);
}

/* Returns the best tuning of the first variant. */
static const Summary *analyse(Server *server) {
    made_up_open_results(&server->machine, &server->source);
    analysis_build(&server->analysis, &server->source.dataset);
    return server->analysis.variants.items[0].best;
}

static void release(Server *server) {
    analysis_release(&server->analysis);
    source_release(&server->source);
    made_up_release(&server->machine);
}

static bool holds(Estimate estimate, double truth) {
    return estimate.lo <= truth && truth <= estimate.hi;
}

static void reported_time_is_unbiased_and_the_best_is_named(void **state) {
    (void)state;
    enum { RUNS = 600 };
    double reported = 0, covered = 0, named = 0;
    size_t most_ties = 0;
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        Server server = server_of(seed, 0.1);
        tune(&server, TUNED(VARIANT("v"), "'repeats': 10"), INFINITY);
        const Summary *winner = analyse(&server);
        Estimate time = winner->values[METRIC_E2E].median;
        reported += time.value / true_seconds(winner->sweep_case) / RUNS;
        covered += holds(time, true_seconds(winner->sweep_case)) / (double)RUNS;
        double least_s = true_seconds(winner->sweep_case);
        Tuning tuning = tuning_of(&server.analysis.arena, winner->tunings);
        LIST_EACH (tie, tuning.ties)
            least_s = fmin(least_s, true_seconds((*tie)->sweep_case));
        most_ties = MAX(most_ties, tuning.ties.count);
        named += (least_s == 1) / (double)RUNS;
        release(&server);
    }
    assert_true(fabs(reported - 1) < 0.01);
    assert_true(covered >= 0.93);
    assert_true(named >= 0.93); /* Ties are decided by 95% intervals too. */
    assert_true(most_ties <= 5);
}

static void a_variant_that_joins_on_a_slow_day_shifts_no_speedup(void **state) {
    (void)state;
    const char *both = TUNED(VARIANT("v") "," VARIANT("w"), "'repeats': 6");
    for (int only_new = 0; only_new < 2; only_new++) {
        Server server = server_of(1, 0.001);
        tune(&server, TUNED(VARIANT("v"), "'repeats': 6"), INFINITY);
        server.slowness = 1.5;
        made_up_run(&server.machine, both,
                    (PlanChoices){.only = {(const char *[]){"w"}, .count = (size_t)only_new}},
                    INFINITY);
        /* The old winner is measured afresh, or else linked by controls. */
        assert_int_equal(count_started(&server.machine, "v", ROLE_FINAL), only_new ? 0 : 6);
        assert_int_equal(count_started(&server.machine, "v", ROLE_CONTROL) > 0, only_new);
        const Summary *old = analyse(&server), *new = server.analysis.variants.items[1].best;
        assert_true(fabs(old->speedup[METRIC_E2E].value / pow(1.03, 19) - 1) < 0.01);
        assert_true(fabs(new->speedup[METRIC_E2E].value / pow(1.03, 19) - 2) < 0.02);
        tune(&server, both, INFINITY);
        tune(&server, both, INFINITY);
        assert_int_equal(server.machine.started.count, 0);
        release(&server);
    }
}

static void a_budget_keeps_time_for_fresh_samples_and_the_next_call_goes_on(void **state) {
    (void)state;
    const char *config = TUNED(VARIANT("v"), "'repeats': 3");
    Server server = server_of(1, 0.001);
    tune(&server, config, 40);
    assert_true(server.machine.schedule.budget_spent && server.machine.now_s <= 40);
    assert_int_equal(count_started(&server.machine, NULL, ROLE_FINAL), 3);
    assert_int_equal(count_started(&server.machine, NULL, ROLE_BASELINE), 3);
    int tried = count_started(&server.machine, NULL, ROLE_SEARCH);
    assert_true(tried < 20);
    tune(&server, config, INFINITY);
    assert_int_equal(tried + count_started(&server.machine, NULL, ROLE_SEARCH), 20);
    assert_true(true_seconds(analyse(&server)->sweep_case) == 1);
    release(&server);
}

static void a_search_takes_up_the_time_that_a_decided_race_leaves(void **state) {
    (void)state;
    enum { BUDGET_S = 160 };
    const char *config =
        "{'tuning': {'T': {'from': 1, 'to': 1000}}, 'repeats': 3, 'variants': [" VARIANT("v") "]}";
    for (uint64_t seed = 0; seed < 5; seed++) {
        Server server = server_of(seed, 0.001);
        server.machine.behave = behave_in_a_large_space;
        server.machine.max_trials = 1000;
        tune(&server, config, BUDGET_S);
        assert_in_range(server.machine.now_s, 0.95 * BUDGET_S, BUDGET_S - 1);
        assert_true(server.machine.schedule.budget_spent);
        assert_int_equal(count_started(&server.machine, NULL, ROLE_FINAL), 3);
        made_up_release(&server.machine);
    }
}

static void a_short_stall_does_not_cost_a_quick_program_its_fresh_samples(void **state) {
    (void)state;
    const char *config = "{'tuning': {'T': {'from': 1, 'to': 1000}}, 'repeats': 2, 'warmups': 0, "
                         "'variants': [" VARIANT("v") "]}";
    for (int tenths = 25; tenths < 30; tenths++) {
        Server server = server_of(1, 0.001);
        server.machine.behave = behave_quickly_with_a_stall;
        server.machine.max_trials = 1000;
        server.stall_at_s = tenths / 10.0;
        tune(&server, config, 3);
        assert_true(count_started(&server.machine, NULL, ROLE_FINAL) > 0);
        made_up_release(&server.machine);
    }
}

static void a_search_with_builds_uses_nearly_all_of_its_budget(void **state) {
    (void)state;
    const char *config = "{'tuning': {'T': {'from': 1, 'to': 1000}}, 'repeats': 6, 'warmups': 0, "
                         "'variants': [" VARIANT("v") "]}";
    for (int budget_s = 30; budget_s < 42; budget_s++) {
        Server server = server_of((uint64_t)budget_s, 0.003);
        server.machine.behave = behave_with_builds;
        server.machine.max_trials = 1000;
        server.machine.builds_at_once = 16;
        tune(&server, config, budget_s);
        assert_true(server.machine.now_s <= budget_s);
        assert_true(server.machine.now_s >= 0.88 * budget_s);
        assert_int_equal(count_started(&server.machine, NULL, ROLE_FINAL), 6);
        made_up_release(&server.machine);
    }
}

static void a_search_warms_up_waits_for_quiet_and_retakes_a_stopped_try(void **state) {
    (void)state;
    Server server = server_of(1, 0.001);
    MadeUpMachine *machine = &server.machine;
    machine->busy_from_s = 20;
    machine->busy_until_s = 50;
    server.stopped_at = 8;
    tune(&server, TUNED(VARIANT("v"), "'warmups': 2, 'wait_for_quiet': '60s'"), INFINITY);
    assert_int_equal(count_started(machine, NULL, ROLE_WARM_UP), 2 + 2);
    assert_int_equal(count_started(machine, NULL, ROLE_SEARCH), 21);
    assert_ptr_equal(machine->started.items[8].sweep_case, machine->started.items[7].sweep_case);
    LIST_EACH (started, machine->started)
        assert_false(started->started_s >= 20 && started->started_s < 50);
    assert_true(machine->now_s > 50);
    made_up_release(machine);
}

static void a_first_use_that_fills_a_cache_is_no_try(void **state) {
    (void)state;
    Server server = server_of(1, 0.001);
    server.first_use_s = 20; /* enough for a try to be cut short */
    tune(&server, TUNED(VARIANT("v"), "'repeats': 6"), INFINITY);
    assert_int_equal(count_started(&server.machine, NULL, ROLE_WARM_UP), 20);
    assert_true(true_seconds(analyse(&server)->sweep_case) == 1);
    release(&server);
}

static double behave_with_hangs(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    (void)machine, (void)sample;
    return sweep_case->values[0]->number == 1 ? 0.1 : 1000;
}

static void a_warm_up_that_hangs_leaves_a_short_budget_time_for_its_try(void **state) {
    (void)state;
    Server server = server_of(1, 0);
    server.machine.behave = behave_with_hangs;
    const Tuner *tuner = NULL;
    for (size_t call = 0, tried = 1; call < 3; call++, tried = tuner->trials.count) {
        tune(&server, TUNED(VARIANT("v"), "'repeats': 3"), 20);
        tuner = &server.machine.targets.all.items[0]->tuner;
        assert_true(tuner->trials.count > tried);
    }
    made_up_release(&server.machine);
}

/* The baseline takes 100 s, T=2 takes 1 s, T=3 takes 10 s, and the others 20 s or more. T=2 crashes
 * from its second use on, if the server says so. */
static double behave_with_one_far_ahead(MadeUpMachine *machine, const Case *sweep_case,
                                        Sample *sample) {
    double tuning = sweep_case->values[0]->number;
    size_t uses = 0;
    LIST_EACH (started, machine->started)
        uses += started->sweep_case == sweep_case;
    if (tuning == 2 && uses > 1 && ((Server *)machine)->best_crashes) {
        sample->status = STATUS_FAILED;
        sample->exit_code = 1;
        sample->reason = "crashed";
    }
    return tuning == 1 ? 100 : tuning == 2 ? 1 : tuning == 3 ? 10 : 20 + tuning;
}

static void tries_that_were_cut_short_are_made_again_when_the_best_is_gone(void **state) {
    (void)state;
    static const char *const configs[] = {TUNED(VARIANT("v"), "'warmups': 0, 'seed': 1"),
                                          TUNED(VARIANT("v"), "'warmups': 0, 'seed': 2"),
                                          TUNED(VARIANT("v"), "'warmups': 0, 'seed': 3"),
                                          TUNED(VARIANT("v"), "'warmups': 0, 'seed': 4")};
    for (size_t i = 0; i < 2 * COUNT_OF(configs); i++) {
        Server server = server_of(1, 0);
        server.machine.behave = behave_with_one_far_ahead;
        server.best_crashes = i % 2;
        tune(&server, configs[i / 2], INFINITY);
        if (!server.best_crashes)
            tune(&server, TUNED(VARIANT("v"), "'warmups': 0, 'where': ['T != 2']"), INFINITY);
        assert_true(analyse(&server)->sweep_case->values[0]->number == 3);
        release(&server);
    }
}

static double behave_with_a_long_set_up(MadeUpMachine *machine, const Case *sweep_case,
                                        Sample *sample) {
    double kernel_s = sample->values[METRIC_KERNEL] = true_seconds(sweep_case);
    return kernel_s + (kernel_s == 1 ? ((Server *)machine)->set_up_s : 0);
}

static void a_fast_kernel_is_found_behind_a_long_set_up(void **state) {
    (void)state;
    static const char config[] = TUNED(VARIANT("v"), "'warmups': 0");
    for (int is_endless = 0; is_endless < 2; is_endless++) {
        Server server = server_of(1, 0);
        server.machine.behave = behave_with_a_long_set_up;
        server.set_up_s = is_endless ? 200 : 50;
        tune(&server, config, INFINITY);
        assert_int_equal(count_started(&server.machine, NULL, ROLE_SEARCH), 20);
        if (is_endless)
            made_up_run(&server.machine, config, (PlanChoices){.retry_failed = true}, INFINITY);
        assert_true(true_seconds(analyse(&server)->sweep_case) == 1);
        release(&server);
    }
}

static void load_during_its_try_does_not_cost_the_best_tuning_its_win(void **state) {
    (void)state;
    static const size_t lengths[] = {1, 4, 1000};
    for (size_t from = 1; from <= 20; from++)
        for (size_t i = 0; i < COUNT_OF(lengths); i++) {
            Server server = server_of(from, 0.001);
            server.loaded_from = from;
            server.loaded_until = from + lengths[i];
            tune(&server, TUNED(VARIANT("v"), "'warmups': 0"), INFINITY);
            assert_true(true_seconds(analyse(&server)->sweep_case) == 1);
            release(&server);
        }
}

static void a_single_disturbed_try_is_not_shown_to_be_worse(void **state) {
    (void)state;
    for (int is_loaded = 0; is_loaded < 2; is_loaded++) {
        Server server = server_of(1, 0.001);
        server.machine.max_trials = 40;
        server.loaded_until = is_loaded ? SIZE_MAX : 0;
        tune(&server, "{'tuning': {'T': {'from': 1, 'to': 40}}, 'variants': [" VARIANT("v") "]}",
             INFINITY);
        const Summary *winner = analyse(&server);
        /* The baseline has fresh samples, and twice 12 tunings have raced. */
        assert_int_equal(tuning_of(&server.analysis.arena, winner->tunings).unjudged,
                         is_loaded ? 40 - 1 - 2 * 12 : 0);
        release(&server);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_variant_that_joins_on_a_slow_day_shifts_no_speedup),
        cmocka_unit_test(reported_time_is_unbiased_and_the_best_is_named),
        cmocka_unit_test(a_budget_keeps_time_for_fresh_samples_and_the_next_call_goes_on),
        cmocka_unit_test(a_search_takes_up_the_time_that_a_decided_race_leaves),
        cmocka_unit_test(tries_that_were_cut_short_are_made_again_when_the_best_is_gone),
        cmocka_unit_test(a_fast_kernel_is_found_behind_a_long_set_up),
        cmocka_unit_test(load_during_its_try_does_not_cost_the_best_tuning_its_win),
        cmocka_unit_test(a_single_disturbed_try_is_not_shown_to_be_worse),
        cmocka_unit_test(a_first_use_that_fills_a_cache_is_no_try),
        cmocka_unit_test(a_warm_up_that_hangs_leaves_a_short_budget_time_for_its_try),
        cmocka_unit_test(a_short_stall_does_not_cost_a_quick_program_its_fresh_samples),
        cmocka_unit_test(a_search_with_builds_uses_nearly_all_of_its_budget),
        cmocka_unit_test(a_search_warms_up_waits_for_quiet_and_retakes_a_stopped_try),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
