/* "precision" and "paired", from the schedule to the speedups, on a made-up machine. */
#include "analysis/analysis.h"
#include "analysis/comparison.h"
#include "base/random.h"
#include "made_up_machine.h"
#include "schedule/forecast/probe.h"
#include "schedule/review.h"

#define SERIAL_AND_TEAM(settings)                                                                  \
    "{'variants': [{'name': 'serial', 'command': ['/bin/sh', '{size}']},"                          \
    "              {'name': 'team', 'command': ['/bin/sh', '{size}', '{threads}']}],"              \
    " 'warmups': 0, " settings "}"
#define THREE_SIZES(settings) SERIAL_AND_TEAM("'sizes': [1, 10, 100], " settings)

static const PlanChoices plainly = {0};

typedef struct {
    MadeUpMachine machine;
    Random random;
    double noise, team_noise;    /* standard deviations of the logarithm */
    double largest_noise;        /* if not 0, that of size 100 */
    double level;                /* of a load that changes once in about ten samples */
    double slows_at_s, slows_by; /* if not 0, everything takes that much longer from then on */
    bool has_load, serial_fails;
    size_t hangs_at; /* if not 0, the team's first process from that count on never ends */
    Dataset dataset;
    Analysis analysis;
} World;

static double draw_normal(Random *random) {
    double sum = 0;
    for (int i = 0; i < 12; i++)
        sum += (double)random_below(random, 1 << 20) / (1 << 20);
    return sum - 6;
}

static double behave(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    World *world = (World *)machine;
    double size = number_on_axis(machine, sweep_case, "size");
    double noise = size == 100 && world->largest_noise > 0                   ? world->largest_noise
                   : is_variant(sweep_case, "team") && world->team_noise > 0 ? world->team_noise
                                                                             : world->noise;
    if (world->has_load && !random_below(&world->random, 10))
        world->level = 0.4 * draw_normal(&world->random);
    if (world->slows_at_s > 0 && machine->now_s > world->slows_at_s)
        world->level = log(world->slows_by);
    if (world->hangs_at && machine->started.count >= world->hangs_at &&
        is_variant(sweep_case, "team")) {
        world->hangs_at = 0;
        return INFINITY;
    }
    if (world->serial_fails && is_variant(sweep_case, "serial")) {
        sample->status = STATUS_FAILED;
        sample->exit_code = 1;
        sample->reason = "exit status 1";
    }
    return size / number_on_axis(machine, sweep_case, "threads") *
           exp(world->level + noise * draw_normal(&world->random));
}

static void forget_report(World *world) {
    if (world->analysis.sweep)
        analysis_release(&world->analysis);
    dataset_release(&world->dataset);
}

/* Runs the config, and analyses the record as it is on the disk. Returns the samples it took. */
static size_t run(World *world, const char *config, double budget_s) {
    MadeUpMachine *machine = &world->machine;
    forget_report(world);
    machine->behave = behave;
    made_up_run(machine, config, plainly, budget_s);
    size_t samples = machine->started.count;
    made_up_plan(machine, config, plainly, INFINITY);
    const Record *record = &machine->record;
    dataset_join(&world->dataset, &machine->sweep,
                 &(JoinInput){.records = {.items = &record, .count = 1}});
    analysis_build(&world->analysis, &world->dataset);
    return samples;
}

static void release(World *world) {
    forget_report(world);
    made_up_release(&world->machine);
}

static double axis_of(const World *world, const Summary *summary, const char *name) {
    return number_on_axis(&world->machine, summary->sweep_case, name);
}

static bool is_team(const Summary *summary) {
    return is_variant(summary->sweep_case, "team");
}

static bool holds_truth(const World *world, const Summary *summary) {
    double truth = axis_of(world, summary, "threads");
    return summary->speedup[METRIC_E2E].lo <= truth && truth <= summary->speedup[METRIC_E2E].hi;
}

static void assert_kept_or_flagged(const World *world, double precision) {
    LIST_EACH (summary, world->analysis.cases)
        if (is_team(summary))
            assert_int_equal(estimate_half_width(summary->speedup[METRIC_E2E]) <= precision,
                             !set_has(summary->flags, FLAG_IMPRECISE));
}

static int count_flagged(const World *world, Flag flag) {
    int count = 0;
    LIST_EACH (summary, world->analysis.cases)
        count += set_has(summary->flags, flag);
    return count;
}

static void the_promise_is_kept_with_honest_intervals_and_stays_kept(void **state) {
    (void)state;
    const char *config = THREE_SIZES("'threads': [2, 16], 'precision': '5%'");
    int covered = 0, speedups = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        World world = {.random = {seed}, .noise = 0.02, .team_noise = 0.05};
        run(&world, config, INFINITY);
        assert_kept_or_flagged(&world, 0.05);
        assert_int_equal(count_flagged(&world, FLAG_IMPRECISE), 0);
        LIST_EACH (summary, world.analysis.cases) {
            speedups += is_team(summary);
            covered += is_team(summary) && holds_truth(&world, summary);
        }
        assert_int_equal(run(&world, config, INFINITY), 0);
        release(&world);
    }
    assert_true(covered >= 0.91 * speedups);
}

static void a_slow_steady_case_borrows_and_a_noisier_one_does_not(void **state) {
    (void)state;
    const char *config = THREE_SIZES("'threads': 1, 'precision': '5%'");
    World world = {.noise = 0.002};
    run(&world, config, INFINITY);
    LIST_EACH (summary, world.analysis.cases) {
        double size = axis_of(&world, summary, "size");
        assert_true(size == 100 ? summary->samples == 3 : size > 1 || summary->samples >= 8);
        assert_true(estimate_has_interval(summary->values[METRIC_E2E].median));
    }
    assert_true(set_has(world.analysis.cases.items[5].flags, FLAG_BORROWED));
    assert_false(set_has(world.analysis.cases.items[1].flags, FLAG_BORROWED));
    release(&world);

    world = (World){.noise = 0.002, .largest_noise = 0.05};
    run(&world, config, INFINITY);
    assert_true(world.analysis.cases.items[5].samples > 3);
    assert_false(set_has(world.analysis.cases.items[5].flags, FLAG_BORROWED));
    release(&world);
}

static void the_cheap_side_of_a_speedup_takes_the_samples(void **state) {
    (void)state;
    World world = {.noise = 0.05};
    run(&world, SERIAL_AND_TEAM("'sizes': 1, 'threads': 64, 'precision': '3%', 'max_repeats': 999"),
        INFINITY);
    assert_true(world.analysis.cases.items[1].samples > 3 * world.analysis.cases.items[0].samples);
    assert_int_equal(count_flagged(&world, FLAG_IMPRECISE), 0);
    release(&world);
}

static void a_miss_is_flagged_and_does_not_cost_the_baseline_its_most(void **state) {
    (void)state;
    const char *config =
        SERIAL_AND_TEAM("'sizes': 1, 'threads': 2, 'precision': '2%', 'max_repeats': 40");
    World world = {.noise = 0.005, .team_noise = 0.3};
    run(&world, config, INFINITY);
    const Summary *serial = world.analysis.cases.items, *team = serial + 1;
    assert_int_equal(team->samples, 40);
    assert_int_equal(serial->samples, 8);
    assert_true(set_has(team->flags, FLAG_IMPRECISE) && !set_has(serial->flags, FLAG_IMPRECISE));
    assert_int_equal(run(&world, config, INFINITY), 0);
    release(&world);
}

/* Three samples of everything take 500 s. */
static void a_budget_gives_every_case_an_interval_and_the_next_run_goes_on(void **state) {
    (void)state;
    const char *config = THREE_SIZES("'threads': 2, 'precision': '2%', 'max_repeats': 999");
    for (uint64_t seed = 0; seed < 10; seed++) {
        World world = {.random = {seed}, .noise = 0.03};
        run(&world, config, 600);
        assert_true(world.machine.now_s <= 600);
        LIST_EACH (summary, world.analysis.cases)
            assert_true(estimate_has_interval(summary->speedup[METRIC_E2E]));
        assert_true(count_flagged(&world, FLAG_IMPRECISE) > 0);
        assert_kept_or_flagged(&world, 0.02);
        run(&world, config, INFINITY);
        assert_int_equal(count_flagged(&world, FLAG_IMPRECISE), 0);
        assert_int_equal(run(&world, config, INFINITY), 0);
        release(&world);
    }
}

static void an_added_thread_count_keeps_the_promise_across_runs(void **state) {
    (void)state;
    const char *more = THREE_SIZES("'threads': [2, 4], 'precision': '5%'");
    int missed = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        World world = {.random = {seed}, .noise = 0.02};
        run(&world, THREE_SIZES("'threads': 2, 'precision': '5%'"), INFINITY);
        world.level = 0.2;
        run(&world, more, INFINITY);
        assert_kept_or_flagged(&world, 0.05);
        missed += count_flagged(&world, FLAG_IMPRECISE);
        assert_int_equal(run(&world, more, INFINITY), 0);
        release(&world);
    }
    assert_in_range(missed, 0, 6);
}

/* The number of speedups whose interval misses the truth by over a tenth, of 400. */
static int far_misses_on_a_machine_that_slows(double slows_by, double budget_s) {
    const char *config = SERIAL_AND_TEAM("'sizes': [2, 4], 'threads': [2, 4], 'precision': '5%',"
                                         "'max_repeats': 30");
    int missed = 0;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        World world = {.random = {seed},
                       .noise = 0.02,
                       .team_noise = 0.05,
                       .slows_at_s = (double)seed,
                       slows_by};
        run(&world, config, budget_s);
        LIST_EACH (summary, world.analysis.cases) {
            Estimate speedup = summary->speedup[METRIC_E2E];
            double truth = axis_of(&world, summary, "threads");
            missed += speedup.lo > 1.1 * truth || 1.1 * speedup.hi < truth;
        }
        assert_kept_or_flagged(&world, 0.05);
        if (isinf(budget_s))
            assert_int_equal(run(&world, config, INFINITY), 0);
        release(&world);
    }
    return missed;
}

/* A noisy case goes on after its baseline has enough, and a budget can end the run just then. */
static void drift_does_not_fall_on_the_side_that_is_sampled_longer(void **state) {
    (void)state;
    assert_in_range(far_misses_on_a_machine_that_slows(1.3, INFINITY), 0, 2);
    assert_in_range(far_misses_on_a_machine_that_slows(3, INFINITY), 0, 0);
    assert_in_range(far_misses_on_a_machine_that_slows(1.3, 90), 0, 2);
}

/* The case is put off, and the machine slows just as its baseline has had all its samples. */
static void drift_does_not_fall_on_a_case_that_hung_once(void **state) {
    (void)state;
    World world = {.noise = 0.01, .hangs_at = 2, .slows_at_s = 221, .slows_by = 1.5};
    run(&world, SERIAL_AND_TEAM("'sizes': 2, 'threads': 2, 'repeats': 10"), 600);
    Estimate speedup = world.analysis.cases.items[1].speedup[METRIC_E2E];
    assert_true(speedup.value < 1.5 && speedup.hi > 1.9);
    release(&world);
}

/* Here none of its samples is beside the baseline's, so none shows that the machine slowed. */
static void drift_is_unknown_if_the_first_sample_hung(void **state) {
    (void)state;
    World world = {.noise = 0.01, .hangs_at = 1, .slows_at_s = 221, .slows_by = 1.2};
    run(&world, SERIAL_AND_TEAM("'sizes': 2, 'threads': 2, 'repeats': 10"), 600);
    const Summary *team = &world.analysis.cases.items[1];
    assert_true(team->speedup[METRIC_E2E].value < 1.8 && team->speedup[METRIC_E2E].hi > 2);
    assert_true(set_has(team->flags, FLAG_OTHER_RUN));
    release(&world);
}

/* The earlier samples are brought to one run with the rest, which must not lose the allowance. */
static void a_late_start_in_a_resumed_sweep_leaves_an_interval(void **state) {
    (void)state;
    World world = {.noise = 0.01};
    run(&world, SERIAL_AND_TEAM("'sizes': 2, 'threads': 2, 'repeats': 2"), INFINITY);
    world.hangs_at = 1;
    run(&world, SERIAL_AND_TEAM("'sizes': 2, 'threads': 2, 'repeats': 10"), 600);
    const Summary *team = &world.analysis.cases.items[1];
    assert_true(set_has(team->flags, FLAG_OTHER_RUN));
    Estimate speedup = team->speedup[METRIC_E2E];
    assert_true(speedup.lo < 2 / 1.25 && speedup.hi > 2 * 1.25);
    release(&world);
}

static void a_baseline_catches_up_with_a_case_whose_first_sample_hung(void **state) {
    (void)state;
    World world = {.noise = 0.002, .hangs_at = 1, .slows_at_s = 221, .slows_by = 1.15};
    run(&world, SERIAL_AND_TEAM("'sizes': 2, 'threads': 2, 'precision': '5%'"), 600);
    assert_true(world.analysis.cases.items[1].speedup[METRIC_E2E].hi > 1.99);
    release(&world);
}

static void a_probe_foresees_what_noise_will_cost(void **state) {
    (void)state;
    const char *config = SERIAL_AND_TEAM("'sizes': [1, 40], 'threads': [2, 4, 8, 16],"
                                         "'precision': '2%', 'max_repeats': 999");
    double foreseen_s = 0, taken_s = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        World world = {.machine.behave = behave, .random = {seed}, .noise = 0.03};
        MadeUpMachine *machine = &world.machine;
        made_up_plan(machine, config, plainly, PROBE_SECONDS);
        Probe probe;
        Error error;
        assert_true(probe_run(&probe, &machine->schedule, &error));
        arena_release(&probe.arena);
        foreseen_s += forecast_outlook(&machine->schedule.forecast).seconds;
        taken_s -= machine->now_s;
        run(&world, config, INFINITY);
        taken_s += machine->now_s;
        release(&world);
    }
    assert_float_equal(foreseen_s / taken_s, 1, 0.3);
}

static void any_history_ends_with_a_sweep_that_stays_finished(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 80; seed++) {
        Arena arena SCOPED(arena_release) = {0};
        Random lots = {seed};
        World world = {.machine.behave = behave,
                       .random = {seed},
                       .noise = seed % 3 ? 0.03 : 0,
                       .has_load = seed % 5 == 0,
                       .serial_fails = seed % 11 == 0};
        const char *config = NULL;
        for (int step = 0; step < 4; step++) {
            config = arena_printf(&arena,
                                  THREE_SIZES("'threads': [2, %zu], 'precision': '%zu%%',"
                                              "'max_repeats': 25, 'paired': %s"),
                                  3 + random_below(&lots, 2), 3 + random_below(&lots, 5),
                                  random_below(&lots, 2) ? "true" : "false");
            PlanChoices choices = {
                .only = {(const char *[]){"team"}, .count = !random_below(&lots, 4)}};
            world.level = 0.1 * draw_normal(&lots);
            made_up_run(&world.machine, config, choices, 20 + (double)random_below(&lots, 2000));
        }
        run(&world, config, INFINITY);
        assert_int_equal(run(&world, config, INFINITY), 0);
        release(&world);
    }
}

/* The baseline's own three samples may happen to agree, but those of its neighbours do not. */
static void no_case_borrows_on_a_problem_that_is_noisier_as_a_whole(void **state) {
    (void)state;
    int borrowing = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        World world = {.random = {seed}, .noise = 0.003, .largest_noise = 0.01};
        run(&world, THREE_SIZES("'threads': [1, 2, 3, 4, 5], 'precision': '10%'"), INFINITY);
        LIST_EACH (summary, world.analysis.cases)
            borrowing +=
                axis_of(&world, summary, "size") == 100 && set_has(summary->flags, FLAG_BORROWED);
        release(&world);
    }
    assert_in_range(borrowing, 0, 12);
}

static void each_sample_is_next_to_its_baselines_in_either_order(void **state) {
    (void)state;
    World world = {.machine.behave = behave, .noise = 0.01};
    MadeUpMachine *machine = &world.machine;
    made_up_run(machine, THREE_SIZES("'threads': 2, 'repeats': 20, 'paired': true"), plainly,
                INFINITY);
    made_up_run(machine, THREE_SIZES("'threads': [2, 4, 8], 'repeats': 20, 'paired': true"),
                plainly, INFINITY);
    int pairs = 0, baseline_first = 0;
    for (size_t i = 0; i < machine->started.count; i++) {
        const Started *first = &machine->started.items[i];
        if (first->role == ROLE_CONTROL)
            continue;
        const Case *a = first->sweep_case, *b = first[1].sweep_case;
        assert_true(first[1].role == ROLE_TIMED && a != b &&
                    (a->baseline == b || b->baseline == a));
        baseline_first += b->baseline == a;
        pairs++, i++;
    }
    assert_int_equal(pairs, 3 * 2 * 20);
    assert_in_range(baseline_first, 40, 80);
    assert_true(count_started(machine, NULL, ROLE_CONTROL) > 0);
    release(&world);
}

static void pairs_cancel_a_load_and_every_comparison_uses_them(void **state) {
    (void)state;
    const char *config = SERIAL_AND_TEAM("'sizes': 1, 'threads': 2, 'repeats': 40, 'paired': true");
    int covered = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        World world = {.random = {seed}, .noise = 0.01, .has_load = true};
        assert_int_equal(run(&world, config, INFINITY), 80);
        const Summary *serial = world.analysis.cases.items, *team = serial + 1;
        Estimate speedup = team->speedup[METRIC_E2E];
        assert_true(estimate_half_width(speedup) < 0.02);
        covered += holds_truth(&world, team);
        Comparison comparison = compare_variants(&world.analysis, serial->sweep_case->variant,
                                                 team->sweep_case->variant, 0.05);
        assert_float_equal(comparison.changes.items[0].ratio.estimate.hi * speedup.lo, 1, 1e-6);
        comparison_release(&comparison);
        assert_int_equal(run(&world, config, INFINITY), 0);
        release(&world);
    }
    assert_true(covered >= 53);
}

static void stored_samples_are_no_pairs_and_a_failed_baseline_is_no_partner(void **state) {
    (void)state;
    const char *paired = SERIAL_AND_TEAM("'sizes': 1, 'threads': 2, 'repeats': 6, 'paired': true");
    World world = {.noise = 0.01};
    run(&world, SERIAL_AND_TEAM("'sizes': 1, 'threads': 2, 'repeats': 6"), INFINITY);
    assert_int_equal(run(&world, paired, INFINITY), 12);
    release(&world);

    world = (World){.noise = 0.01, .serial_fails = true};
    assert_int_equal(run(&world, paired, INFINITY), 1 + 6);
    assert_int_equal(run(&world, paired, INFINITY), 0);
    release(&world);
}

static void a_case_stands_between_its_baseline_and_its_counterpart(void **state) {
    (void)state;
    World world = {.machine.behave = behave};
    MadeUpMachine *machine = &world.machine;
    made_up_plan(machine,
                 SERIAL_AND_TEAM("'sizes': 1, 'threads': [2, 4], 'repeats': 5, 'paired': true"),
                 plainly, INFINITY);
    Case **cases = machine->sweep.cases.items;
    cases[2]->counterpart = cases[1];
    plan_first_review(&machine->plan);
    machine->schedule.executor.store = NULL;
    Error error;
    assert_true(strategy_whole_run(&machine->schedule, &error));
    assert_int_equal(machine->started.count, 5 * 2 + 5 * 3);
    LIST_EACH (started, machine->started)
        if (started->sweep_case == cases[2])
            assert_int_equal(started[-1].sweep_case->position + started[1].sweep_case->position, 1);
    release(&world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_promise_is_kept_with_honest_intervals_and_stays_kept),
        cmocka_unit_test(a_slow_steady_case_borrows_and_a_noisier_one_does_not),
        cmocka_unit_test(the_cheap_side_of_a_speedup_takes_the_samples),
        cmocka_unit_test(a_miss_is_flagged_and_does_not_cost_the_baseline_its_most),
        cmocka_unit_test(a_budget_gives_every_case_an_interval_and_the_next_run_goes_on),
        cmocka_unit_test(an_added_thread_count_keeps_the_promise_across_runs),
        cmocka_unit_test(drift_does_not_fall_on_the_side_that_is_sampled_longer),
        cmocka_unit_test(drift_does_not_fall_on_a_case_that_hung_once),
        cmocka_unit_test(drift_is_unknown_if_the_first_sample_hung),
        cmocka_unit_test(a_late_start_in_a_resumed_sweep_leaves_an_interval),
        cmocka_unit_test(a_baseline_catches_up_with_a_case_whose_first_sample_hung),
        cmocka_unit_test(a_probe_foresees_what_noise_will_cost),
        cmocka_unit_test(any_history_ends_with_a_sweep_that_stays_finished),
        cmocka_unit_test(no_case_borrows_on_a_problem_that_is_noisier_as_a_whole),
        cmocka_unit_test(each_sample_is_next_to_its_baselines_in_either_order),
        cmocka_unit_test(pairs_cancel_a_load_and_every_comparison_uses_them),
        cmocka_unit_test(stored_samples_are_no_pairs_and_a_failed_baseline_is_no_partner),
        cmocka_unit_test(a_case_stands_between_its_baseline_and_its_counterpart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
