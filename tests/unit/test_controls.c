/* A thread count that is added in a later run: its control samples, its interval, and whether it is
 * named best. Each trial goes all the way from the schedule, through the record, to the analysis.
 */
#include "../report/fixture.h"
#include "analysis/analysis.h"
#include "made_up_machine.h"
#include "results/source.h"

#include <stdio.h>

#define WITH_THREADS(threads, settings)                                                            \
    "{'variants': [{'name': 'serial', 'command': ['/bin/sh', '{n}']},"                             \
    "              {'name': 'team', 'command': ['/bin/sh', '{n}', '{threads}']}],"                 \
    " 'axes': {'n': [1]}, 'threads': [" threads "]" settings "}"
#define MATCHED ", 'baseline': 'team', 'baseline_match': 'threads'"
#define RATED ", 'shared': {'metrics': {'rate': {'regex': '(.+)', 'better': 'higher'}}}"

enum { TRIALS = 150 };

typedef struct {
    MadeUpMachine machine;
    Random *random;
    double slowness, noise;
    double cores;   /* more threads than this gain nothing, and are flagged */
    unsigned flags; /* those of such a case */
    Source source;
    Analysis analysis;
} Server;

static double behave(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    Server *server = (Server *)machine;
    double threads = number_on_axis(machine, sweep_case, "threads");
    if (machine->sweep.metrics.count > BUILTIN_METRICS)
        sample->values[BUILTIN_METRICS] = threads / server->slowness;
    sample->flags = threads > server->cores ? server->flags : 0;
    return server->slowness * exp(server->noise * random_normal(server->random)) /
           fmin(threads, server->cores);
}

static Server server_of(Random *random, double cores, unsigned flags) {
    return (Server){.machine.behave = behave,
                    .random = random,
                    .slowness = 1,
                    .noise = 0.03,
                    .cores = cores,
                    .flags = flags};
}

static void run_at(Server *server, const char *config, double slowness) {
    server->slowness = slowness;
    made_up_run(&server->machine, config, (PlanChoices){0}, INFINITY);
}

/* Returns the summary of the last case, which has the most threads. */
static const Summary *analyse(Server *server) {
    made_up_open_results(&server->machine, &server->source);
    analysis_build(&server->analysis, &server->source.dataset);
    return &server->analysis.cases.items[server->analysis.cases.count - 1];
}

static void release(Server *server) {
    analysis_release(&server->analysis);
    source_release(&server->source);
    made_up_release(&server->machine);
}

static double control_share(const MadeUpMachine *machine) {
    double control_s = 0, end_s = machine->now_s;
    for (size_t i = machine->started.count; i-- > 0; end_s = machine->started.items[i].started_s)
        if (machine->started.items[i].role == ROLE_CONTROL)
            control_s += end_s - machine->started.items[i].started_s;
    return control_s / (machine->now_s - machine->started.items[0].started_s);
}

typedef struct {
    double coverage, width, control_share; /* the width is the mean, in logarithms */
} Outcome;

/* Three threads are truly three times as fast. With no first config there is one run. */
static Outcome simulate(const char *first, const char *second, double shift, int trials) {
    Random random = {12};
    Outcome outcome = {0};
    for (int trial = 0; trial < trials; trial++) {
        Server server = server_of(&random, 8, 0);
        if (first)
            run_at(&server, first, 1);
        run_at(&server, second, trial % 2 ? shift : 1 / shift);
        outcome.control_share = fmax(outcome.control_share, control_share(&server.machine));
        Estimate speedup = analyse(&server)->speedup[METRIC_E2E];
        assert_true(estimate_has_interval(speedup));
        outcome.coverage += (speedup.lo <= 3 && 3 <= speedup.hi) / (double)trials;
        outcome.width += log(speedup.hi / speedup.lo) / trials;
        release(&server);
    }
    return outcome;
}

static void the_interval_holds_the_truth_across_a_shift_of_a_fifth(void **state) {
    (void)state;
    Outcome with = simulate(WITH_THREADS("1, 2", ""), WITH_THREADS("1, 2, 3", ""), 1.2, TRIALS);
    Outcome without =
        simulate(WITH_THREADS("1, 2", ""), WITH_THREADS("1, 2, 3", ", 'controls': false"), 1.2, 10);
    printf("coverage %.3f with controls, which took at most %.3f of a run\n", with.coverage,
           with.control_share);
    assert_true(with.coverage >= 0.9 && with.control_share <= 0.25);
    assert_true(without.control_share == 0 && without.width > 2 * with.width);
}

static void with_no_shift_the_interval_is_at_most_twice_as_wide_as_one_runs(void **state) {
    (void)state;
    double across =
        simulate(WITH_THREADS("1, 2", ""), WITH_THREADS("1, 2, 3", ""), 1, TRIALS / 2).width;
    double within = simulate(NULL, WITH_THREADS("1, 2, 3", ""), 1, TRIALS / 2).width;
    printf("%.2f times as wide\n", across / within);
    assert_true(across > within && across <= 2 * within);
}

static void controls_leave_the_stored_figures_alone_and_link_two_later_runs(void **state) {
    (void)state;
    Server server = server_of(&(Random){1}, 8, 0);
    server.noise = 0;
    run_at(&server, WITH_THREADS("1, 4", ""), 1);
    run_at(&server, WITH_THREADS("1, 2, 4", ""), 2);
    run_at(&server, WITH_THREADS("1, 2, 3, 4", ""), 0.5);
    const Summary *four = analyse(&server), *three = four - 1, *two = four - 2;
    assert_int_equal(four->samples, 10);
    assert_float_equal(four->values[METRIC_E2E].median.value, 0.25, 1e-6);
    assert_float_equal(two->values[METRIC_E2E].median.value, 1, 1e-6);
    assert_float_equal(summaries_ratio(two, three, METRIC_E2E).value, 1.5, 1e-6);
    assert_float_equal(three->own_speedup.value, 3, 1e-6);
    assert_ptr_equal(four->tunings->best, four);
    release(&server);
}

static void a_baseline_that_is_measured_again_is_linked_too(void **state) {
    (void)state;
    Server server = server_of(&(Random){1}, 8, 0);
    server.noise = 0;
    run_at(&server, WITH_THREADS("1, 2", ""), 1);
    run_at(&server,
           "{'variants': [{'name': 'serial', 'command': ['/bin/sh', '{n}', 'changed']},"
           "              {'name': 'team', 'command': ['/bin/sh', '{n}', '{threads}']}],"
           " 'axes': {'n': [1]}, 'threads': [1, 2]}",
           1.5);
    assert_float_equal(analyse(&server)->speedup[METRIC_E2E].value, 2, 1e-6);
    release(&server);
}

static void a_case_that_is_added_along_with_more_repeats_is_linked_too(void **state) {
    (void)state;
    Server server = server_of(&(Random){1}, 8, 0);
    server.noise = 0;
    run_at(&server, WITH_THREADS("1, 2", ""), 1);
    run_at(&server, WITH_THREADS("1, 2, 3", ", 'repeats': 12"), 1.5);
    assert_float_equal(analyse(&server)->speedup[METRIC_E2E].value, 3, 0.25);
    release(&server);
}

static void efficiency_is_linked_where_the_baseline_is_matched(void **state) {
    (void)state;
    Server server = server_of(&(Random){1}, 8, 0);
    server.noise = 0;
    run_at(&server, WITH_THREADS("1, 2", MATCHED), 1);
    run_at(&server, WITH_THREADS("1, 2, 3", MATCHED), 1.5);
    assert_float_equal(analyse(&server)->efficiency.value, 1, 1e-6);
    release(&server);
}

static void a_metric_that_is_not_the_measure_is_linked_too(void **state) {
    (void)state;
    Server server = server_of(&(Random){1}, 8, 0);
    run_at(&server, WITH_THREADS("1, 2", RATED), 1);
    run_at(&server, WITH_THREADS("1, 2, 3", RATED), 1.5);
    assert_float_equal(analyse(&server)->speedup[BUILTIN_METRICS].value, 3, 1e-6);
    release(&server);
}

static void controls_do_not_make_an_oversubscribed_case_best(void **state) {
    (void)state;
    Server server = server_of(&(Random){1}, 2, 1u << FLAG_OVERSUBSCRIBED);
    run_at(&server, WITH_THREADS("1, 2", ""), 1);
    server.cores = 2.6; /* as when three threads crowd out somebody else's one */
    run_at(&server, WITH_THREADS("1, 2, 3", ""), 1);
    const Summary *three = analyse(&server);
    assert_ptr_equal(three->tunings->best, three - 1);
    release(&server);
}

static void a_flagged_case_from_a_quieter_hour_is_not_best_over_its_equal(void **state) {
    (void)state;
    const char *adding[] = {WITH_THREADS("1, 2, 4", ""),
                            WITH_THREADS("1, 2, 4", ", 'controls': false")};
    const Flag flags[] = {FLAG_OVERSUBSCRIBED, FLAG_OTHER_LOAD};
    Random random = {3};
    for (size_t i = 0; i < 8; i++) {
        Server server = server_of(&random, 2, 1u << flags[i / 2 % 2]);
        run_at(&server, WITH_THREADS("1, 2", ""), 1);
        run_at(&server, adding[i % 2], 0.7);
        const Summary *four = analyse(&server);
        assert_ptr_equal(four->tunings->best, four - 1);
        release(&server);
    }
}

static void a_flagged_case_that_is_plainly_faster_is_still_best(void **state) {
    (void)state;
    Server server = server_of(&(Random){1}, 3, 1u << FLAG_OVERSUBSCRIBED);
    run_at(&server, WITH_THREADS("1, 2, 4", ""), 1);
    const Summary *four = analyse(&server);
    assert_ptr_equal(four->tunings->best, four);
    release(&server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_holds_the_truth_across_a_shift_of_a_fifth),
        cmocka_unit_test(with_no_shift_the_interval_is_at_most_twice_as_wide_as_one_runs),
        cmocka_unit_test(controls_leave_the_stored_figures_alone_and_link_two_later_runs),
        cmocka_unit_test(a_baseline_that_is_measured_again_is_linked_too),
        cmocka_unit_test(a_case_that_is_added_along_with_more_repeats_is_linked_too),
        cmocka_unit_test(efficiency_is_linked_where_the_baseline_is_matched),
        cmocka_unit_test(a_metric_that_is_not_the_measure_is_linked_too),
        cmocka_unit_test(controls_do_not_make_an_oversubscribed_case_best),
        cmocka_unit_test(a_flagged_case_from_a_quieter_hour_is_not_best_over_its_equal),
        cmocka_unit_test(a_flagged_case_that_is_plainly_faster_is_still_best),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
