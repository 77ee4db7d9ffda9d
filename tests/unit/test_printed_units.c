/* Units, in the places on a line where programs print them. */
#include "base/random.h"
#include "printed_lines.h"

/* A unit as it is printed, and its size by a common measure of its family. */
typedef struct {
    const char *name;
    double size;
} Sized;

static const Sized families[][8] = {
    {{"s", 1},
     {"ms", 1e-3},
     {"usec", 1e-6},
     {"nsec", 1e-9},
     {"\u00B5s", 1e-6},
     {"seconds", 1},
     {"ps", 1e-12},
     {"ns/op", 1e-9}},
    {{"B", 1},
     {"kB", 1e3},
     {"KiB", 0x1p10},
     {"MB", 1e6},
     {"MiB", 0x1p20},
     {"GBytes", 1e9},
     {"Gbit", 1.25e8},
     {"TiB", 0x1p40}},
    {{"MB/s", 1e6},
     {"GB/sec", 1e9},
     {"MiB/s", 0x1p20},
     {"GiB/s", 0x1p30},
     {"Mbps", 1.25e5},
     {"Gbits/sec", 1.25e8},
     {"kB/ms", 1e6},
     {"bytes per second", 1}},
    {{"J", 1},
     {"kJ", 1e3},
     {"mJ", 1e-3},
     {"joules", 1},
     {"Wh", 3600},
     {"kWh", 3.6e6},
     {"mWh", 3.6},
     {"uJ", 1e-6}},
    {{"GFLOP/s", 1e9},
     {"MFLOPS", 1e6},
     {"Gflops", 1e9},
     {"TFlop/s", 1e12},
     {"flop/ns", 1e9},
     {"kFLOP/s", 1e3},
     {"mflop/s", 1e6},
     {"megaflops", 1e6}},
    {{"keys/s", 1},
     {"Mkeys/s", 1e6},
     {"Gkeys/sec", 1e9},
     {"keys/min", 1 / 60.},
     {"keys/ms", 1e3},
     {"kkeys/s", 1e3},
     {"Mkey/h", 1e6 / 3600},
     {"keys per hour", 1 / 3600.}},
};

/* N is the number and U its unit. The first layouts leave no doubt of whose unit it is. */
static const char *const layouts[] = {"took NU",
                                      "took N U",
                                      "took = N (U)",
                                      "took: N [U], done",
                                      "took (U): N",
                                      "took [U] = N",
                                      "took in U: N",
                                      "lat (U): min=1, took=N, max=9",
                                      "2 threads took N U on 3 nodes",
                                      "took N +/- 3 U",
                                      "took (N \u00B1 0.3) U",
                                      "took N+-3U",
                                      "took N (0.3) U",
                                      "| took | N | U |",
                                      "min/avg/max = 1/N/99.5 U",
                                      "took N (+- 0.3) U",
                                      "took N wall clock U on 3 nodes",
                                      "took,N,U,task-clock",
                                      "took_U=N",
                                      "U: N",
                                      "time (U) on 4 cores: N"};
enum { PREFIXED_LAYOUTS = 9, PLAIN_LAYOUTS = 18, BARE_HEADING = 19 };

static void lay_out(Text *line, const char *layout, const char *number, const char *unit) {
    for (; *layout; layout++)
        text_add(line, *layout == 'N' ? number : *layout == 'U' ? unit : (char[]){*layout, '\0'});
}

/* A quarter of the lines have a unit of another family, which no number is right for. */
static void no_unit_is_passed_over_in_silence(void **state) {
    (void)state;
    static const char *const pointers[] = {"(7[0-9.]*)", "(7)", "7.*?([0-9])",
                                           "(7[0-9]*\\.[0-9]+)"};
    static const Sized multipliers[] = {{"", 1}, {"", 1}, {"", 1}, {"k", 1e3}, {"M", 1e6}};
    Arena arena = {0};
    Pattern compiled[COUNT_OF(pointers)];
    Error error;
    for (size_t i = 0; i < COUNT_OF(pointers); i++)
        assert_true(pattern_compile(&compiled[i], &arena, pointers[i], &error));
    Random random = {5};
    for (size_t trial = 0; trial < 20000; trial++) {
        size_t family = random_below(&random, COUNT_OF(families)), other = family;
        size_t layout = random_below(&random, COUNT_OF(layouts));
        if (layout < 6 && random_below(&random, 4) == 0)
            other =
                (family + 1 + random_below(&random, COUNT_OF(families) - 1)) % COUNT_OF(families);
        /* The last two are both counts in a time, and a config may name what is counted freely. */
        other = MIN(family, other) >= 4 ? family : other;
        const Sized *wanted = &families[family][random_below(&random, 8)],
                    *printed = &families[other][random_below(&random, 8)];
        /* A letter on its own is more often a name than a unit. */
        if (!printed->name[1] && layout >= 2 && (*printed->name != 's' || layout == BARE_HEADING))
            continue;
        const Sized *multiplier = &multipliers[layout && layout < PREFIXED_LAYOUTS
                                                   ? random_below(&random, COUNT_OF(multipliers))
                                                   : 0];
        double number = 70 + (double)random_below(&random, 1000) / 100;
        Text line = {0};
        lay_out(&line, layouts[layout], arena_printf(&arena, "%.2f%s", number, multiplier->name),
                printed->name);
        bool means_kibibytes = string_equal(printed->name, "kB") && strstr(wanted->name, "iB");
        double size = means_kibibytes ? 0x1p10 : printed->size;
        double truth = other == family ? number * multiplier->size * size / wanted->size : NAN;
        Outcome outcome =
            read_line(&compiled[trial % COUNT_OF(pointers)], line.bytes, wanted->name, truth);
        if (other == family && layout < PLAIN_LAYOUTS && outcome != READ_RIGHT)
            fail_msg("\"%s\" is not read as %s", line.bytes, wanted->name);
        text_release(&line);
    }
    arena_release(&arena);
}

static void ordinary_words_change_no_number(void **state) {
    (void)state;
    static const char *const lines[] = {"7 iterations",
                                        "3 threads: 7",
                                        "7 threads",
                                        "7 Messages",
                                        "7 keys sorted",
                                        "7 GPUs",
                                        "7 MPI ranks",
                                        "7x faster",
                                        "7th step",
                                        "7 (per dom)",
                                        "avg 7 min 6 max 9",
                                        "min=7",
                                        "7 h=2",
                                        "M=7 K=3",
                                        "N 7 M: 3",
                                        "(b) 7",
                                        "7 (min)",
                                        "7 steps",
                                        "7 more",
                                        "7 of 9",
                                        "1 ms 7",
                                        "7 passes",
                                        "second 7",
                                        "7 GFLOPS=3",
                                        "7 on second try",
                                        "7 threads, ms 30",
                                        "7 gpu ms=3",
                                        "7 for 3 ms steps",
                                        "7, ms: 3",
                                        "opsPerMs 7",
                                        "Grind (us/z/c) = 1 (per dom) (7 overall)",
                                        "7 GB_total=3"};
    static const char *const units[] = {"", "s", "MB/s", "cycles", "1/s"};
    Arena arena = {0};
    Pattern pattern;
    Error error;
    assert_true(pattern_compile(&pattern, &arena, "(7)", &error));
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        for (size_t unit = 0; unit < COUNT_OF(units); unit++)
            if (read_line(&pattern, lines[i], units[unit], 7) != READ_RIGHT)
                fail_msg("\"%s\" is not read as 7 %s", lines[i], units[unit]);
    arena_release(&arena);
}

static void a_unit_is_found_at_a_distance(void **state) {
    (void)state;
    static const struct {
        const char *line, *unit;
        double truth; /* NAN if the line is to be refused */
    } lines[] = {{"Mop/s total = 7", "GFLOP/s", NAN},
                 {"MB/s: 7", "GFLOP/s", NAN},
                 {" Mop/s total     =     7", "Mop/s", 7},
                 {" Mop/s/thread    =     7", "Gop/s", 7e-3},
                 {"time of the MB/s test: 7", "s", 7},
                 {"ops: 1024 (7 per second)", "Mop/s", 7e-6},
                 {"Mops: 7 per second", "Mop/s", 7},
                 {"7 hours/ns", "ns/day", NAN},
                 {"7 us/day", "ns/day", 7000},
                 {"7 per rank", "MB/s", 7},
                 {"7 +/- 3%", "s", 7},
                 {"7 (3) MB", "s", 7},
                 {"7 | ms per step: 3 |", "s", 7},
                 {"7 +/- 3 MB", "s", NAN},
                 {"time (ms): 7 / 20 MB/s", "s", 7e-3},
                 {"7 minutes, 50 seconds", "s", 470},
                 {"7 minutes and 3 seconds", "s", 423},
                 {"7 min, 5 s per step", "s", 420},
                 {"7 min, 5 ms each", "s", 420},
                 {"7 CPU ms", "s", 7e-3},
                 {"7 in ms", "s", 7e-3},
                 {"7 (3.1%) ms", "s", 7e-3},
                 {"7 MS", "s", 7e-3},
                 {"7 S", "ms", 7e3},
                 {"7 MS/s", "kS/s", 7e3},
                 {"TIME (US): 7", "s", 7e-6},
                 {"elapsedMs: 7", "s", 7e-3},
                 {"run 2 durationNanos=7", "s", 7e-9},
                 {"time/ms: 7", "s", 7e-3},
                 {"7 s 250 ms", "s", 7.25},
                 {"7 s 250000 us", "s", 7.25},
                 {"7 s 2500000 us", "s", 7},
                 {"7 seconds and 250 milliseconds", "s", NAN},
                 {"7 s and 250 ms per step", "s", 7},
                 {"7ms 250us 5ns", "us", 7250.005},
                 {"7 s 250 ms/step", "s", 7},
                 {"7 s 2500 ms", "s", 7},
                 {"7 s  250 ms", "s", 7},
                 {"7.5 s 250 ms", "s", 7.5}};
    Arena arena = {0};
    Pattern pattern;
    Error error;
    assert_true(pattern_compile(&pattern, &arena, "(7)", &error));
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (read_line(&pattern, lines[i].line, lines[i].unit, lines[i].truth) !=
            (isnan(lines[i].truth) ? READ_REFUSED : READ_RIGHT))
            fail_msg("\"%s\" is not %g %s", lines[i].line, lines[i].truth, lines[i].unit);
    arena_release(&arena);
}

static void more_is_better_only_for_a_rate(void **state) {
    (void)state;
    static const char *const rates[] = {"MB/s", "GFLOPS", "Mop/s",        "1/s",
                                        "IOPS", "MFLUPS", "GUPS",         "fps",
                                        "Gbps", "ns/day", "Mlookups/sec", "images per hour"};
    static const char *const others[] = {"s", "ms/step", "hour/ns", "MB",          "W",    "J",
                                         "%", "steps",   "ops",     "cycles/byte", "s/it", ""};
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        if (!unit_is_rate(rates[i]) || unit_is_rate(others[i]))
            fail_msg("%s is a rate, and %s is none", rates[i], others[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_unit_is_passed_over_in_silence),
                                       cmocka_unit_test(ordinary_words_change_no_number),
                                       cmocka_unit_test(a_unit_is_found_at_a_distance),
                                       cmocka_unit_test(more_is_better_only_for_a_rate)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
