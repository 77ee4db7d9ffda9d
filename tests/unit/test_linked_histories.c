/* Random histories of a sweep on a machine whose speed differs between runs, and differently for
 * each variant. Every pair of cases on a problem is held against its true ratio. SWEEPBENCH_SEEDS=N
 * tries another number of histories. */
#include "../report/fixture.h"
#include "analysis/analysis.h"
#include "analysis/run_links.h"
#include "made_up_machine.h"
#include "results/source.h"

#include <stdio.h>
#include <unistd.h>

enum { VARIANTS = 3, STEPS = 7, HISTORIES = 60 };
static const char *const NAMES[VARIANTS] = {"serial", "team", "rival"};

typedef struct {
    MadeUpMachine machine;
    Random random;
    int edits[VARIANTS], repeats;
    double noise;
    double slowness[STEPS + 2][VARIANTS]; /* by run number */
} World;

typedef struct {
    double pairs, held, width; /* the width is a sum, in logarithms */
} Tally;

static double true_time(const World *world, const Sweep *sweep, const Case *sweep_case, int run) {
    size_t variant = sweep_case->variant->position;
    const AxisValue *threads = case_threads(sweep, sweep_case);
    return 10 * world->slowness[run][variant] * pow(0.8, world->edits[variant]) *
           sweep_case->values[sweep_find_axis(sweep, "n")]->number /
           (threads ? threads->number : 1);
}

static double behave(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    (void)sample;
    World *world = (World *)machine;
    return true_time(world, &machine->sweep, sweep_case, machine->run.number) *
           exp(world->noise * random_normal(&world->random));
}

static bool one_in(World *world, size_t count) {
    return random_below(&world->random, count) == 0;
}

static void run(World *world, const char *sizes, const char *threads, PlanChoices choices) {
    char config[600];
    snprintf(config, sizeof config,
             "{'variants': [{'name': 'serial', 'command': ['/bin/sh', 's%d', '{n}']},"
             " {'name': 'team', 'command': ['/bin/sh', 't%d', '{n}', '{threads}']},"
             " {'name': 'rival', 'command': ['/bin/sh', 'r%d', '{n}', '{threads}']}],"
             " 'axes': {'n': [%s]}, 'threads': [%s], 'repeats': %d}",
             world->edits[0], world->edits[1], world->edits[2], sizes, threads, world->repeats);
    made_up_run(&world->machine, config, choices, INFINITY);
}

/* Leaves the last run's file as a kill would have, after its header and some of its samples. */
static void kill_last_run(World *world) {
    Arena arena = {0};
    const char *path = path_join(&arena, world->machine.folder, world->machine.run.file);
    FILE *file = fopen(path, "r");
    size_t left = random_below(&world->random, world->machine.started.count + 1), size = 0;
    char *line = NULL;
    while (file && left && getline(&line, &size, file) > 0)
        if (string_starts_with(line, SAMPLE_LINE_START) && !--left)
            assert_int_equal(truncate(path, ftell(file)), 0);
    if (file)
        fclose(file);
    free(line);
    arena_release(&arena);
}

static void take_step(World *world) {
    static const char *const sizes[] = {"1", "2", "1, 2", "1, 2"};
    static const char *const threads[] = {"1, 2", "3", "4", "1, 2, 3", "1, 2, 3, 4"};
    const char *only = NAMES[random_below(&world->random, VARIANTS)];
    PlanChoices choices = {.only = {.items = &only, .count = one_in(world, 4)},
                           .fresh = one_in(world, 6)};
    if (one_in(world, 4))
        world->edits[random_below(&world->random, VARIANTS)]++;
    if (one_in(world, 5))
        world->repeats += 1 + (int)random_below(&world->random, 8);
    const char *size = sizes[random_below(&world->random, COUNT_OF(sizes))];
    run(world, size, threads[random_below(&world->random, COUNT_OF(threads))], choices);
    if (one_in(world, 4))
        kill_last_run(world);
}

static double true_ratio(const World *world, const Summary *a, const Summary *b, const Run *run) {
    return true_time(world, a->sweep, a->sweep_case, run->number) /
           true_time(world, b->sweep, b->sweep_case, run->number);
}

/* Cases that were measured side by side in several runs have had a true ratio in each. */
static void judge_pair(const World *world, const Summary *a, const Summary *b, Tally *by_kind) {
    Footing footing = summaries_footing(a, METRIC_E2E, b, METRIC_E2E);
    Estimate ratio = summaries_ratio(a, b, METRIC_E2E), inverse = summaries_ratio(b, a, METRIC_E2E);
    assert_float_equal(ratio.value * inverse.value, 1, 1e-6);
    double least = INFINITY, most = 0;
    LIST_EACH (sample, a->result->samples) {
        double truth = true_ratio(world, a, b, footing.run ? footing.run : sample->run);
        least = fmin(least, truth);
        most = fmax(most, truth);
    }
    Tally *tally = &by_kind[estimate_has_interval(ratio) ? footing.kind : FOOTING_UNLINKED];
    tally->pairs++;
    tally->held += ratio.lo <= most && least <= ratio.hi;
    tally->width += log(ratio.hi / ratio.lo);
}

static void judge(const World *world, Tally *by_kind) {
    Source source;
    Analysis analysis;
    made_up_open_results(&world->machine, &source);
    analysis_build(&analysis, &source.dataset);
    LIST_EACH (a, analysis.cases)
        for (const Summary *b = analysis.cases.items; b < a; b++)
            if (a->sweep_case->problem == b->sweep_case->problem)
                judge_pair(world, a, b, by_kind);
    analysis_release(&analysis);
    source_release(&source);
}

static void live_a_history(uint64_t seed, Tally *by_kind) {
    World world = {.machine.behave = behave, .random = {seed}, .repeats = 10};
    world.noise = one_in(&world, 2) ? 0.01 : 0.05;
    for (size_t number = 0; number < COUNT_OF(world.slowness); number++)
        for (size_t variant = 0; variant < VARIANTS; variant++)
            world.slowness[number][variant] = exp(0.25 * random_normal(&world.random));
    for (size_t steps = 1 + random_below(&world.random, STEPS); steps > 0; steps--)
        take_step(&world);
    run(&world, "1, 2", "1, 2, 3, 4", (PlanChoices){0});
    judge(&world, by_kind);
    made_up_release(&world.machine);
}

static void nearly_every_ratio_is_linked_and_its_interval_holds_the_truth(void **state) {
    (void)state;
    const char *asked = getenv("SWEEPBENCH_SEEDS");
    Tally by_kind[3] = {0};
    for (uint64_t seed = 1; seed <= (asked ? strtoull(asked, NULL, 10) : HISTORIES); seed++)
        live_a_history(seed, by_kind);
    const Tally *same = &by_kind[FOOTING_SAME_RUNS], *linked = &by_kind[FOOTING_LINKED];
    double unlinked = by_kind[FOOTING_UNLINKED].pairs;
    printf("side by side: %.0f pairs, %.3f held; linked: %.0f pairs, %.3f held, %.3f wide; "
           "unlinked or without an interval: %.0f pairs\n",
           same->pairs, same->held / same->pairs, linked->pairs, linked->held / linked->pairs,
           linked->width / linked->pairs, unlinked);
    assert_true(linked->pairs > same->pairs / 2 && unlinked < 0.02 * linked->pairs);
    assert_true(same->held >= 0.94 * same->pairs && linked->held >= 0.94 * linked->pairs);
    /* Unlinked, an interval would have to be 1.4 wide to hold the truth as often. */
    assert_true(linked->width < 0.25 * linked->pairs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nearly_every_ratio_is_linked_and_its_interval_holds_the_truth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
