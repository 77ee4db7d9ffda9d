/* The join of cases and stored samples, on records that are made up in memory. */
#include "cases/space.h"
#include "config/config.h"
#include "results/dataset.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const char CONFIG[] = "{\"axes\": {\"n\": [1, 2]}, \"variants\": ["
                             "{\"name\": \"base\", \"command\": [\"base\", \"{n}\"]},"
                             "{\"name\": \"fast\", \"command\": [\"fast\", \"{n}\"]},"
                             "{\"name\": \"other\", \"command\": [\"other\", \"{n}\"]}]}";

/* The positions of its cases. */
enum { BASE_1, FAST_1, OTHER_1, BASE_2, FAST_2, OTHER_2, CASES };

typedef struct {
    Sweep sweep;
    Record record;
    Dataset dataset;
    Run *run;
} Story;

static void begin_run(Story *story, Hash machine_class) {
    story->run = arena_new(&story->record.arena, Run);
    *story->run = (Run){.number = ++story->record.last_run_number,
                        .machine = {.cpu = "Made-up CPU", .class_hash = machine_class}};
    list_push(&story->record.arena, &story->record.runs, story->run);
}

static int set_up(void **state) {
    Story *story = *state = memory_zeroed(1, sizeof(Story));
    Error error;
    assert_true(config_parse(&story->sweep, &(ConfigOrigin){.path = "sweep.json"}, CONFIG,
                             strlen(CONFIG), &error) &&
                sweep_expand(&story->sweep, 2, 2, &error));
    begin_run(story, 1);
    return 0;
}

static int tear_down(void **state) {
    Story *story = *state;
    dataset_release(&story->dataset);
    record_release(&story->record);
    sweep_release(&story->sweep);
    free(story);
    return 0;
}

static const Case *case_at(const Story *story, size_t position) {
    SWEEP_EACH_CASE (sweep_case, &story->sweep)
        if (sweep_case->position == position)
            return sweep_case;
    abort();
}

static CaseKey key_of(const Story *story, size_t position, Hash program) {
    Hash machine = story->run->machine.class_hash;
    return (CaseKey){.program = program,
                     .arguments = position,
                     .machine = machine,
                     .whole = hash_word(hash_word(program, position), machine)};
}

/* Binds the case to a version of its program, in the present run. */
static CaseVersion *bind(Story *story, size_t position, Hash program) {
    CaseKey key = key_of(story, position, program);
    CaseVersion *version = record_version(&story->record, &key);
    version->sweep_case = case_at(story, position);
    version->last_run = story->run->number;
    record_bind(&story->record, version->sweep_case->identity, version);
    return version;
}

/* Only the members that tell samples apart are needed in `like`. */
static void add(Story *story, CaseVersion *version, double seconds, Sample like) {
    SampleEntry entry = {.sample = like, .timeout_s = NAN};
    entry.sample.run = story->run;
    entry.sample.values = sample_blank(&story->sweep.arena, &story->sweep).values;
    entry.sample.values[METRIC_WALL] = entry.sample.values[METRIC_E2E] = seconds;
    record_add_sample(&story->record, version, &entry, &story->sweep);
}

static CaseVersion *measure(Story *story, size_t position, Hash program, double seconds) {
    CaseVersion *version = bind(story, position, program);
    add(story, version, seconds, (Sample){.checksum = "right"});
    return version;
}

static const CaseResult *join(Story *story, const PresentPrograms *present) {
    dataset_release(&story->dataset);
    dataset_join(&story->dataset, &story->sweep,
                 &(JoinInput){.records = {.items = (const Record *[]){&story->record}, .count = 1},
                              .present = present});
    return story->dataset.cases.items;
}

static bool has_flag(const CaseResult *result, Flag flag) {
    return set_has(result->flags, flag);
}

static int first_time(const CaseResult *result) {
    return (int)result->samples.items[0].values[METRIC_E2E];
}

static void each_case_gets_its_samples_and_its_problems_baseline(void **state) {
    measure(*state, BASE_2, 1, 8);
    measure(*state, FAST_2, 1, 2);
    const CaseResult *results = join(*state, NULL);
    assert_int_equal(first_time(&results[FAST_2]), 2);
    assert_ptr_equal(results[FAST_2].baseline, &results[BASE_2]);
    assert_int_equal(results[FAST_2].verified, VERIFIED_BY_CHECKSUM);
    assert_int_equal(results[FAST_2].flags, 0);
    assert_true(results[FAST_1].pending && !results[FAST_2].pending);
}

static void a_wrong_answer_is_marked_in_the_dataset_and_not_in_the_record(void **state) {
    measure(*state, BASE_1, 1, 8);
    CaseVersion *version = measure(*state, FAST_1, 1, 2);
    add(*state, version, 2, (Sample){.checksum = "other"});
    for (int again = 0; again < 2; again++) {
        const CaseResult *result = &join(*state, NULL)[FAST_1];
        assert_int_equal(result->status, STATUS_WRONG);
        assert_int_equal(result->samples.items[0].status, STATUS_OK);
        assert_int_equal(result->samples.items[1].status, STATUS_WRONG);
        assert_int_equal(version->samples.items[1].status, STATUS_OK);
    }
}

static void a_version_without_samples_shows_the_last_one_flagged(void **state) {
    measure(*state, FAST_1, 1, 4);
    begin_run(*state, 1);
    CaseVersion *second = bind(*state, FAST_1, 2);
    assert_true(has_flag(&join(*state, NULL)[FAST_1], FLAG_OLD_VERSION));
    add(*state, second, 3, (Sample){0});
    const CaseResult *result = &join(*state, NULL)[FAST_1];
    assert_int_equal(first_time(result), 3);
    assert_false(has_flag(result, FLAG_OLD_VERSION));
}

static void the_present_program_chooses_among_the_versions(void **state) {
    measure(*state, FAST_1, 1, 4);
    begin_run(*state, 1);
    measure(*state, FAST_1, 2, 3);
    CaseKey keys[CASES] = {[FAST_1] = key_of(*state, FAST_1, 1)};
    PresentPrograms present = {.keys = keys, .runnable = (bool[CASES]){[FAST_1] = true}};
    const CaseResult *result = &join(*state, &present)[FAST_1];
    assert_true(first_time(result) == 4 && !has_flag(result, FLAG_OLD_VERSION));
    keys[FAST_1] = key_of(*state, FAST_1, 9);
    result = &join(*state, &present)[FAST_1];
    assert_true(first_time(result) == 3 && has_flag(result, FLAG_OLD_VERSION));
}

static void a_problem_comes_from_one_class_of_machine(void **state) {
    for (size_t position = 0; position < CASES; position++)
        measure(*state, position, 1, 8);
    begin_run(*state, 2);
    measure(*state, FAST_1, 1, 1);
    const CaseResult *results = join(*state, NULL);
    assert_int_equal(results[FAST_1].machine->class_hash, 2);
    assert_true(results[BASE_1].pending);
    assert_int_equal(results[FAST_2].machine->class_hash, 1);
}

static void samples_of_other_roles_are_kept_apart_from_the_times(void **state) {
    CaseVersion *version = measure(*state, BASE_1, 1, 8);
    for (SampleRole role = ROLE_PILOT; role <= ROLE_CONTROL; role++)
        add(*state, version, 99, (Sample){.role = role, .checksum = "right"});
    const CaseResult *result = &join(*state, NULL)[BASE_1];
    assert_int_equal(result->samples.count, 1);
    assert_int_equal(result->extras.count, ROLE_CONTROL - ROLE_PILOT + 1);
    LIST_EACH (sample, result->extras)
        assert_false(sample_counts(sample));
}

static void superseding_a_version_keeps_its_samples_behind_it(void **state) {
    Story *story = *state;
    CaseVersion *version = measure(story, BASE_1, 1, 8);
    add(story, version, 1, (Sample){.status = STATUS_FAILED, .reason = "crashed"});
    assert_int_equal(join(story, NULL)[BASE_1].status, STATUS_FAILED);
    record_supersede(&story->record, version, true);
    assert_int_equal(join(story, NULL)[BASE_1].status, STATUS_OK);
    assert_int_equal(version->superseded->samples.count, 2);
}

#define story_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        story_test(each_case_gets_its_samples_and_its_problems_baseline),
        story_test(a_wrong_answer_is_marked_in_the_dataset_and_not_in_the_record),
        story_test(a_version_without_samples_shows_the_last_one_flagged),
        story_test(the_present_program_chooses_among_the_versions),
        story_test(a_problem_comes_from_one_class_of_machine),
        story_test(samples_of_other_roles_are_kept_apart_from_the_times),
        story_test(superseding_a_version_keeps_its_samples_behind_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
