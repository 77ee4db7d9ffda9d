/* How the `profile` observer reads stacks, charges idle CPUs and finds a program's timed part. */
#include "../report/fixture.h"
#include "measure/observers/profile/timed_part.h"
#include "measure/observers/profile/timeline.h"

static const int64_t SECOND = 1000000000;

/* Adds visits by that many threads. */
static void visit(Visits *visits, Account *account, int threads, int from_s, int to_s) {
    for (int i = 0; i < threads; i++)
        list_push(NULL, visits, (Visit){from_s * SECOND, to_s * SECOND, account});
}

static void assert_spent(Account *account, const double expected_s[SPENT_KINDS]) {
    double spent_s[SPENT_KINDS] = {0};
    account_settle(account, spent_s);
    for (Spent spent = 0; spent < SPENT_KINDS; spent++)
        assert_near(spent_s[spent], expected_s[spent], 1e-9);
}

#define SPENT(...) ((const double[SPENT_KINDS]){__VA_ARGS__})

static void idle_cpus_are_charged_to_what_holds_them_up(void **state) {
    (void)state;
    Account alone = {.meaning.call = 1}, uneven = {0}, holder = {0};
    Account lock = {.meaning.doing = DOING_LOCK};
    Account barrier = {.meaning.doing = DOING_IDLE}, nap = {.meaning.doing = DOING_SLEEP};
    Visits visits = {0};
    visit(&visits, &alone, 1, 0, 2);
    visit(&visits, &barrier, 3, 0, 2);
    visit(&visits, &uneven, 3, 2, 3);
    visit(&visits, &uneven, 1, 2, 5);
    visit(&visits, &holder, 1, 5, 6);
    visit(&visits, &lock, 2, 5, 6);
    visit(&visits, &barrier, 4, 6, 7);
    visit(&visits, &nap, 1, 0, 9);
    timeline_charge(&visits, 4, 0, INT64_MAX);
    assert_spent(&alone, SPENT([SPENT_WORKING] = 2, [SPENT_SERIAL] = 6));
    assert_spent(&uneven, SPENT([SPENT_WORKING] = 6, [SPENT_IMBALANCE] = 6));
    assert_spent(&holder, SPENT([SPENT_WORKING] = 1));
    assert_spent(&lock, SPENT([SPENT_WAITING] = 3));
    assert_spent(&barrier, SPENT([SPENT_WAITING] = 4));
    assert_spent(&nap, SPENT([SPENT_WAITING] = 8));

    timeline_charge(&visits, 4, SECOND, 3 * SECOND);
    assert_spent(&alone, SPENT([SPENT_WORKING] = 1, [SPENT_SERIAL] = 3));
    assert_spent(&uneven, SPENT([SPENT_WORKING] = 4));
    free(visits.items);
}

static void threads_without_a_cpu_blame_no_line(void **state) {
    (void)state;
    Account work = {0}, queued = {.meaning.doing = DOING_QUEUED};
    Account lock = {.meaning.doing = DOING_LOCK};
    Visits visits = {0};
    visit(&visits, &work, 1, 0, 2);
    visit(&visits, &queued, 3, 0, 2);
    /* A fifth thread that waits at a lock all the time costs four CPUs nothing. */
    visit(&visits, &lock, 1, 0, 2);
    timeline_charge(&visits, 4, 0, INT64_MAX);
    assert_spent(&work, SPENT([SPENT_WORKING] = 2));
    assert_spent(&queued, SPENT(0));
    assert_spent(&lock, SPENT(0));
    free(visits.items);
}

static void a_line_that_few_ticks_find_alone_is_serial_only_if_its_function_is(void **state) {
    (void)state;
    Account loop = {0}, seldom = {0}, single = {0}, elsewhere = {.meaning.call = 1};
    Visits visits = {0};
    visit(&visits, &loop, 2, 0, 10);
    visit(&visits, &seldom, 1, 10, 11);
    for (int tick = 11; tick < 21; tick++)
        visit(&visits, &single, 1, tick, tick + 1);
    visit(&visits, &elsewhere, 1, 21, 22);
    timeline_charge(&visits, 2, 0, INT64_MAX);
    assert_spent(&seldom, SPENT([SPENT_WORKING] = 1, [SPENT_IMBALANCE] = 1));
    assert_spent(&single, SPENT([SPENT_WORKING] = 10, [SPENT_SERIAL] = 10));
    assert_spent(&elsewhere, SPENT([SPENT_WORKING] = 1, [SPENT_SERIAL] = 1));
    free(visits.items);
}

static void a_function_that_few_ticks_find_alone_is_judged_with_the_code_around_it(void **state) {
    (void)state;
    Account loop = {0}, amid = {.meaning.call = 1};
    Account flat[3] = {{.meaning.call = 2}, {.meaning.call = 3}, {.meaning.call = 4}};
    Visits visits = {0};
    visit(&visits, &loop, 2, 0, 10);
    for (int tick = 10; tick < 19; tick++)
        visit(&visits, tick == 14 ? &amid : &loop, 1, tick, tick + 1);
    for (int i = 0; i < 3; i++)
        visit(&visits, &flat[i], 1, 19 + i, 20 + i);
    visit(&visits, &loop, 2, 22, 30);
    timeline_charge(&visits, 2, 0, INT64_MAX);
    assert_spent(&amid, SPENT([SPENT_WORKING] = 1, [SPENT_IMBALANCE] = 1));
    for (int i = 0; i < 3; i++)
        assert_spent(&flat[i], SPENT([SPENT_WORKING] = 1, [SPENT_SERIAL] = 1));
    free(visits.items);
}

static void a_line_with_a_little_less_company_than_its_function_is_not_serial(void **state) {
    (void)state;
    Account loop = {0}, line = {0};
    Visits visits = {0};
    visit(&visits, &loop, 1, 0, 10);
    visit(&visits, &line, 1, 0, 1);
    visit(&visits, &line, 1, 1, 2);
    visit(&visits, &loop, 1, 2, 10);
    visit(&visits, &loop, 1, 10, 38);
    for (int tick = 38; tick < 50; tick++)
        visit(&visits, &line, 1, tick, tick + 1);
    timeline_charge(&visits, 2, 0, INT64_MAX);
    assert_spent(&line, SPENT([SPENT_WORKING] = 14, [SPENT_IMBALANCE] = 12));
    free(visits.items);
}

/* The share that ticks put on planted.c's uneven line, with 16 threads and rounds of 14 ms. */
static double sampled_imbalance(int64_t tick_ns, int64_t skew_ns) {
    enum { THREADS = 16, ROUNDS = 200, ROUND_NS = 14100000, MOST_WORK = 721 };
    Account uneven = {0};
    Visits visits = {0};
    for (int64_t thread = 0; thread < THREADS; thread++) {
        int64_t work_ns = ROUND_NS * (3 * thread * (thread + 1) + 1) / MOST_WORK;
        for (int64_t ns = tick_ns + thread * skew_ns; ns < (int64_t)ROUNDS * ROUND_NS;
             ns += tick_ns)
            if (ns % ROUND_NS < work_ns)
                list_push(NULL, &visits, (Visit){ns - tick_ns, ns, &uneven});
    }
    timeline_charge(&visits, THREADS, 0, INT64_MAX);
    double spent_s[SPENT_KINDS] = {0};
    account_settle(&uneven, spent_s);
    free(visits.items);
    return spent_s[SPENT_IMBALANCE] / (THREADS * ROUNDS * (ROUND_NS / 1e9));
}

static void ticks_find_the_whole_imbalance_of_threads_that_work_for_less_than_one(void **state) {
    (void)state;
    for (int64_t tick_ns = 1000000; tick_ns <= 10000000; tick_ns += 3000000) {
        assert_near(sampled_imbalance(tick_ns, 0), 1 - 256.0 / 721, 0.01);
        assert_near(sampled_imbalance(tick_ns, tick_ns / 16), 1 - 256.0 / 721, 0.01);
    }
}

#define FRAME(path, ...)                                                                           \
    &(Code) {                                                                                      \
        path, .places = {                                                                          \
            (SourcePlace[]){__VA_ARGS__},                                                          \
            COUNT_OF(((SourcePlace[]){__VA_ARGS__})),                                              \
            0                                                                                      \
        }                                                                                          \
    }
#define MEANING(kind, ...)                                                                         \
    stack_meaning(kind, (const Code *[]){__VA_ARGS__}, COUNT_OF(((const Code *[]){__VA_ARGS__})))

static void assert_meaning(StackMeaning meaning, Doing doing, const char *function) {
    assert_int_equal(meaning.doing, doing);
    assert_true(string_equal(meaning.place.function, function));
}

static void a_stack_says_what_a_thread_does_and_where(void **state) {
    (void)state;
    const Code *user = FRAME("/a", {"solve", "/src/a.c", 7});
    const Code *libc = FRAME("/lib/libc.so.6", {"", NULL, 0});
    const Code *runtime = FRAME("/lib/libgomp.so.1", {"", NULL, 0});
    const Code *blas = FRAME("/lib/libblas.so.3", {"dgemm_", NULL, 0});
    const Code *mutex =
        FRAME("/a", {"std::sys::sync::mutex::futex::Mutex::lock", "/rustc/x.rs", 1});
    const Code *barrier = FRAME("/a", {"std::sync::barrier::Barrier::wait", "/rustc/y.rs", 1});
    assert_meaning(MEANING(SPAN_RUNNING, libc, user, runtime), DOING_WORK, "solve");
    assert_meaning(MEANING(SPAN_RUNNING, blas, user), DOING_WORK, "solve");
    assert_meaning(MEANING(SPAN_RUNNING, blas, runtime, blas, user), DOING_WORK, "dgemm_");
    assert_meaning(MEANING(SPAN_RUNNING, libc, runtime, user), DOING_IDLE, "solve");
    assert_meaning(MEANING(SPAN_RUNNING, runtime, libc), DOING_IDLE, NULL);
    assert_meaning(MEANING(SPAN_AT_FUTEX, libc, mutex, user), DOING_LOCK, "solve");
    assert_meaning(MEANING(SPAN_AT_FUTEX, libc, mutex, barrier, user), DOING_IDLE, "solve");
    assert_meaning(MEANING(SPAN_PREEMPTED, user), DOING_QUEUED, "solve");
    /* The user's names are no ways of waiting. */
    assert_meaning(MEANING(SPAN_RUNNING, FRAME("/a", {"energy_barrier", NULL, 0})), DOING_WORK,
                   "energy_barrier");
}

static Hash call_from(const char *module, uint32_t address) {
    Code caller = *FRAME(module, {"", NULL, 0});
    caller.address = address;
    return MEANING(SPAN_RUNNING, FRAME("/stripped", {"", NULL, 0}), &caller).call;
}

static void code_without_names_is_told_apart_by_its_callers(void **state) {
    (void)state;
    assert_true(call_from("/stripped", 1) != call_from("/stripped", 2));
    assert_true(call_from("/lib/libc.so.6", 1) != call_from("/lib/libc.so.6", 2));
    assert_true(call_from("/lib/libgomp.so.1", 1) == call_from("/lib/libgomp.so.1", 2));
}

static void the_thinned_clock_keeps_time_and_the_log_short(void **state) {
    (void)state;
    const int64_t tick_ns = 4000000, hour_ns = 3600 * SECOND;
    int64_t logged = 0;
    for (int64_t ns = 0; ns < hour_ns; ns += tick_ns) {
        assert_true(thinned_ns(ns + tick_ns) >= thinned_ns(ns));
        assert_true(ns < 8 * SECOND ? thinned_ns(ns) == ns : llabs(thinned_ns(ns) - ns) < ns / 100);
        logged += thinned_ns(ns + tick_ns) > thinned_ns(ns);
    }
    assert_in_range(logged * tick_ns / SECOND, 40, 60);
}

static void the_timed_part_is_found_only_if_nothing_else_fits(void **state) {
    (void)state;
    static const int64_t at_us[] = {0, 300200, 600000, 1000000, 1001000};
    static ProfileFile file = {.reading_count = COUNT_OF(at_us)};
    for (size_t i = 0; i < COUNT_OF(at_us); i++)
        file.readings[i] = (ClockReading){1000 * at_us[i], 1000 * at_us[i] + 77 * SECOND};
    TracerFiles files = {(const TracerHeader *[]){&file.header}, 1, 0};
    Stretch part;
    assert_true(timed_part_find(&files, 0.2998, 0, &part));
    assert_int_equal(part.first_ns, 300200000);
    assert_int_equal(part.last_ns, 600000000);
    assert_true(timed_part_find(&files, 0.4, 0.01, &part));
    assert_int_equal(part.first_ns, 600000000);
    assert_false(timed_part_find(&files, 0.3, 0.01, &part));
    assert_false(timed_part_find(&files, 0.5, 0, &part));
    file.readings_missed = true;
    assert_false(timed_part_find(&files, 0.2998, 0, &part));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(idle_cpus_are_charged_to_what_holds_them_up),
        cmocka_unit_test(threads_without_a_cpu_blame_no_line),
        cmocka_unit_test(a_line_that_few_ticks_find_alone_is_serial_only_if_its_function_is),
        cmocka_unit_test(a_function_that_few_ticks_find_alone_is_judged_with_the_code_around_it),
        cmocka_unit_test(a_line_with_a_little_less_company_than_its_function_is_not_serial),
        cmocka_unit_test(ticks_find_the_whole_imbalance_of_threads_that_work_for_less_than_one),
        cmocka_unit_test(a_stack_says_what_a_thread_does_and_where),
        cmocka_unit_test(code_without_names_is_told_apart_by_its_callers),
        cmocka_unit_test(the_thinned_clock_keeps_time_and_the_log_short),
        cmocka_unit_test(the_timed_part_is_found_only_if_nothing_else_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
