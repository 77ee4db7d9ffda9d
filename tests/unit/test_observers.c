#include "analysis/lost_efficiency.h"
#include "base/files.h"
#include "base/random.h"
#include "measure/observers/rapl.h"
#include "measure/observers/tracer.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define assert_near(actual, expected) assert_true(fabs((actual) - (expected)) < 1e-9)

static double uniform(Random *random) {
    return (double)(random_next(random) >> 11) / 0x1p53;
}

static ThreadSeconds any_sample(Random *random) {
    ThreadSeconds sample = {0};
    for (LossCause cause = 0; cause < LOSS_CAUSES; cause++)
        sample.by_cause[cause] = uniform(random) < 0.3 ? 0 : uniform(random);
    sample.by_cause[LOSS_SLOWER_WORK] += 0.1;
    return sample;
}

static void losses_are_never_negative_and_add_up(void **state) {
    (void)state;
    Random random = {1};
    for (int trial = 0; trial < 10000; trial++) {
        ThreadSeconds first = any_sample(&random), point = any_sample(&random);
        Losses losses = losses_between(first, point, trial % 2 ? 1 : 4, 1.2 * uniform(&random));
        double sum = 0;
        for (LossCause cause = 0; cause < LOSS_CAUSES; cause++) {
            assert_true(losses.lost[cause] >= 0);
            sum += losses.lost[cause];
        }
        assert_near(sum, fmax(0, 1 - losses.efficiency));
    }
}

static void a_serial_part_costs_what_amdahl_says(void **state) {
    (void)state;
    ThreadSeconds one = {{[LOSS_SERIAL] = 0.1, [LOSS_SLOWER_WORK] = 0.9}};
    ThreadSeconds sixteen = {{[LOSS_SERIAL] = 1.6, [LOSS_SLOWER_WORK] = 0.9}};
    assert_near(losses_between(one, sixteen, 1, 0.4).lost[LOSS_SERIAL], 0.6);
    /* What only the timed samples lose is not put down to it. */
    assert_near(losses_between(one, sixteen, 1, 0.1).lost[LOSS_SERIAL], 0.15);
    assert_near(losses_between(one, sixteen, 1, 0.1).lost[LOSS_UNSEEN], 0.75);
}

static void what_only_the_observed_samples_lose_is_no_cause(void **state) {
    (void)state;
    ThreadSeconds one = {{[LOSS_SERIAL] = 0.1, [LOSS_SLOWER_WORK] = 0.9}};
    ThreadSeconds loaded = {{[LOSS_SERIAL] = 1.6, [LOSS_SLOWER_WORK] = 0.9, [LOSS_WAITING] = 3}};
    Losses losses = losses_between(one, loaded, 1, 0.4);
    assert_near(losses.lost[LOSS_WAITING], 0);
    assert_near(losses.lost[LOSS_UNSEEN], 0.6);
    /* If nothing else grew, the timed samples lost theirs to it too. */
    ThreadSeconds slower = {{[LOSS_SERIAL] = 4.6, [LOSS_SLOWER_WORK] = 0.9}};
    assert_near(losses_between(one, slower, 1, 0.4).lost[LOSS_SERIAL], 0.6);
}

static void work_that_grows_with_the_problem_is_no_loss(void **state) {
    (void)state;
    Losses losses =
        losses_between((ThreadSeconds){{[LOSS_SLOWER_WORK] = 1}},
                       (ThreadSeconds){{[LOSS_SLOWER_WORK] = 4, [LOSS_IMBALANCE] = 1}}, 4, 0.8);
    assert_near(losses.lost[LOSS_IMBALANCE], 0.2);
    assert_near(losses.lost[LOSS_SLOWER_WORK], 0);
}

/* Each process's stretches end with one that has no time. */
static double nanoseconds_together(const Stretch *stretches, size_t count) {
    Arena arena = {0};
    TracerFiles files = {0};
    OpenmpFile *file = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!file) {
            file = arena_new(&arena, OpenmpFile);
            list_push(&arena, &files, &file->header);
        }
        if (stretches[i].ns)
            file->parallel.stretches[file->parallel.count++] = stretches[i];
        else
            file = NULL;
    }
    double seconds = tracer_files_time(&files, offsetof(OpenmpFile, parallel));
    arena_release(&arena);
    return seconds * 1e9;
}

static void processes_in_turn_add_up_and_side_by_side_the_slowest_counts(void **state) {
    (void)state;
    Stretch in_turn[] = {{20, 30, 2}, {0}, {0, 10, 1}, {0}, {10, 20, 4}};
    Stretch ranks[] = {{0, 10, 3}, {0}, {1, 11, 5}, {0}, {2, 9, 4}};
    Stretch two_steps[] = {{0, 10, 3}, {0}, {1, 11, 5}, {0}, {12, 20, 2}, {0}, {13, 19, 1}};
    Stretch ranks_that_pause[] = {{0, 4, 4}, {10, 11, 1}, {0}, {0, 1, 1}, {10, 15, 5}};
    Stretch children_in_a_pause[] = {{0, 2, 2}, {10, 12, 2}, {0}, {3, 7, 4}, {0}, {4, 9, 5}};
    assert_near(nanoseconds_together(in_turn, COUNT_OF(in_turn)), 7);
    assert_near(nanoseconds_together(ranks, COUNT_OF(ranks)), 5);
    assert_near(nanoseconds_together(two_steps, COUNT_OF(two_steps)), 7);
    assert_near(nanoseconds_together(ranks_that_pause, COUNT_OF(ranks_that_pause)), 6);
    assert_near(nanoseconds_together(children_in_a_pause, COUNT_OF(children_in_a_pause)), 9);
}

static void write_zone_file(Arena *arena, const char *zone, const char *name, const char *line) {
    Error error;
    Text text = {0};
    text_printf(&text, "%s\n", line);
    assert_true(folder_make(zone, &error));
    assert_true(file_replace(path_join(arena, zone, name), &text, &error));
    text_release(&text);
}

/* A NULL count leaves the counter unreadable. */
static void write_zone(Arena *arena, const char *root, const char *number, const char *name,
                       const char *microjoules) {
    const char *zone = arena_printf(arena, "%s/intel-rapl:%s", root, number);
    write_zone_file(arena, zone, "name", name);
    write_zone_file(arena, zone, "max_energy_range_uj", "100000000000");
    if (microjoules)
        write_zone_file(arena, zone, "energy_uj", microjoules);
}

static void rapl_sums_sockets_across_a_wrap_or_says_why_not(void **state) {
    (void)state;
    Arena arena = {0};
    char root[] = "/tmp/sweepbench-rapl-XXXXXX";
    const char *gap;
    assert_non_null(mkdtemp(root));
    RaplCounters none = rapl_read(&arena, root);
    assert_true(isnan(rapl_joules(&none, &none, 2, &gap)) && strstr(gap, "no RAPL"));

    write_zone(&arena, root, "0", "package-0", NULL);
    RaplCounters hidden = rapl_read(&arena, root);
    assert_true(isnan(rapl_joules(&hidden, &hidden, 2, &gap)) && strstr(gap, "root"));

    write_zone(&arena, root, "0", "package-0", "5000000");
    write_zone(&arena, root, "0:0", "core", "0");
    write_zone(&arena, root, "1", "package-1", "99990000000");
    RaplCounters before = rapl_read(&arena, root);
    write_zone(&arena, root, "0", "package-0", "105000000");
    write_zone(&arena, root, "0:0", "core", "70000000");
    write_zone(&arena, root, "1", "package-1", "40000000");
    RaplCounters after = rapl_read(&arena, root);
    assert_near(rapl_joules(&before, &after, 2, &gap), 150);
    assert_null(gap);
    assert_true(isnan(rapl_joules(&before, &after, 3600, &gap)) && strstr(gap, "wrapped"));
    folder_remove(root);
    arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(losses_are_never_negative_and_add_up),
        cmocka_unit_test(a_serial_part_costs_what_amdahl_says),
        cmocka_unit_test(what_only_the_observed_samples_lose_is_no_cause),
        cmocka_unit_test(work_that_grows_with_the_problem_is_no_loss),
        cmocka_unit_test(processes_in_turn_add_up_and_side_by_side_the_slowest_counts),
        cmocka_unit_test(rapl_sums_sockets_across_a_wrap_or_says_why_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
