/* Usage: bench-compare FOLDER [SAMPLES]
 * How often `compare` calls a program slower than itself, and how often it catches a doubling, on
 * the real timings in FOLDER. Those are rounds-quiet.csv, rounds-light-load.csv and
 * rounds-heavy-load.csv, with a row for each round and a column for each program. A run starts at a
 * random round. Exits 1 if a target is missed. */
#include "../report/fixture.h"
#include "analysis/comparison.h"
#include "traces.h"

/* Columns whose names differ only in _a and _b are one command, and lie side by side here. */
static const char *const PROGRAMS[] = {"cpu_a", "cpu_b", "ilp_a", "ilp_b",   "mem_a",
                                       "mem_b", "two_a", "two_b", "cpu_long"};
enum { PROGRAM_COUNT = COUNT_OF(PROGRAMS), TWINS = PROGRAM_COUNT / 2 };
static const double THRESHOLD = 0.05, MOST_FALSE_ALARMS = 0.05, LEAST_CAUGHT = 0.8;

typedef struct {
    const double *times[PROGRAM_COUNT];
    size_t rounds;
    size_t cases, samples;
    Random random;
} Replay;

typedef struct {
    size_t first_program; /* of the first case; the other cases take the next ones in turn */
    double factor;        /* on the new side of the first case */
} Trial;

static void add_case(Fixture *fixture, const Replay *replay, const char *variant, size_t number,
                     size_t program, size_t first_round, size_t stride, double factor) {
    CaseResult *result = fixture_case(fixture, variant, AT((double)number + 1));
    for (size_t i = 0; i < replay->samples; i++) {
        double time = factor * replay->times[program][first_round + i * stride];
        fixture_sample(fixture, result, time, time);
    }
}

static Fixture *new_sweep(Replay *replay) {
    Fixture *fixture = fixture_new();
    fixture_axis(fixture, "n", AXIS_PLAIN, false);
    fixture->run.id = arena_printf(&fixture->arena, "%zu", random_below(&replay->random, 1u << 31));
    return fixture;
}

/* A run starts at a random round, and takes its cases' samples in turn from those that follow. */
static Fixture *separate_run(Replay *replay, size_t first_program, double factor) {
    Fixture *fixture = new_sweep(replay);
    size_t stride = (replay->cases + PROGRAM_COUNT - 1) / PROGRAM_COUNT;
    size_t start = random_below(&replay->random, replay->rounds - stride * replay->samples);
    for (size_t i = 0; i < replay->cases; i++)
        add_case(fixture, replay, "v", i, (first_program + i) % PROGRAM_COUNT,
                 start + i / PROGRAM_COUNT, stride, i ? 1 : factor);
    analysis_build(&fixture->analysis, &fixture->dataset);
    return fixture;
}

static Comparison compare_separate_runs(Replay *replay, Trial trial, Fixture *sides[2]) {
    sides[0] = separate_run(replay, trial.first_program, 1);
    sides[1] = separate_run(replay, trial.first_program, trial.factor);
    return compare_sweeps(&sides[0]->analysis, &sides[1]->analysis, THRESHOLD);
}

/* The two variants are the _a and _b of one command, in the same rounds. */
static Comparison compare_in_one_run(Replay *replay, Trial trial, Fixture *sides[2]) {
    Fixture *fixture = sides[0] = new_sweep(replay);
    size_t stride = (replay->cases + TWINS - 1) / TWINS;
    size_t start = random_below(&replay->random, replay->rounds - stride * replay->samples);
    for (size_t i = 0; i < replay->cases; i++) {
        size_t program = 2 * ((trial.first_program + i) % TWINS), round = start + i / TWINS;
        add_case(fixture, replay, "old", i, program, round, stride, 1);
        add_case(fixture, replay, "new", i, program + 1, round, stride, i ? 1 : trial.factor);
    }
    analysis_build(&fixture->analysis, &fixture->dataset);
    return compare_variants(&fixture->analysis, fixture_variant(fixture, "old"),
                            fixture_variant(fixture, "new"), THRESHOLD);
}

typedef Comparison Layout(Replay *replay, Trial trial, Fixture *sides[2]);

typedef struct {
    double all;
    double worst; /* the share among the trials that begin with one program, where it is worst */
} Shares;

/* The share of trials with a verdict of "slower": for any case, or else for the one that is. */
static Shares share_slower(Replay *replay, Layout *layout, double factor) {
    size_t trials = replay->cases == 1 ? 1000 : replay->cases <= 20 ? 100 : 24;
    Shares shares = {.worst = NAN};
    for (size_t program = 0; program < PROGRAM_COUNT; program++) {
        double share = 0;
        for (size_t i = 0; i < trials; i++) {
            Fixture *sides[2] = {0};
            Comparison comparison = layout(replay, (Trial){program, factor}, sides);
            bool slower = factor == 1 ? comparison.verdicts[VERDICT_SLOWER] > 0
                                      : comparison.changes.items[0].verdict == VERDICT_SLOWER;
            share += slower / (double)trials;
            comparison_release(&comparison);
            for (size_t side = 0; side < 2 && sides[side]; side++)
                fixture_free(sides[side]);
        }
        shares.all += share / PROGRAM_COUNT;
        shares.worst = factor == 1 ? fmax(shares.worst, share) : fmin(shares.worst, share);
    }
    return shares;
}

static void print_shares(const Replay *replay, Shares shares) {
    printf("  %5.1f%%", 100 * shares.all);
    printf(replay->cases == 1 ? " (%5.1f%%)" : "         ", 100 * shares.worst);
}

static bool replay_trace(const char *folder, const char *name, size_t samples, bool is_quiet) {
    static const size_t CASES[] = {1, 20, 200};
    Arena arena = {0};
    Trace trace = trace_read(&arena, folder, name);
    Replay replay = {.rounds = trace.rows, .samples = samples, .random = {1}};
    for (size_t i = 0; i < PROGRAM_COUNT; i++)
        replay.times[i] = trace_numbers(&arena, &trace, PROGRAMS[i]);
    bool met = true;
    for (size_t i = 0; i < COUNT_OF(CASES) && CASES[i] * samples < TWINS * trace.rows; i++) {
        replay.cases = CASES[i];
        Shares apart = share_slower(&replay, compare_separate_runs, 1);
        Shares doubled = share_slower(&replay, compare_separate_runs, 2);
        Shares together = share_slower(&replay, compare_in_one_run, 1);
        printf("%-18s %5zu", name, replay.cases);
        print_shares(&replay, apart);
        print_shares(&replay, doubled);
        print_shares(&replay, together);
        print_shares(&replay, share_slower(&replay, compare_in_one_run, 1.25));
        putchar('\n');
        met = met && apart.all <= MOST_FALSE_ALARMS && together.all <= MOST_FALSE_ALARMS &&
              (!is_quiet || doubled.all >= LEAST_CAUGHT);
    }
    arena_release(&arena);
    return met;
}

int main(int count, char **arguments) {
    size_t samples = count == 3 ? strtoul(arguments[2], NULL, 10) : 10;
    if (count < 2 || count > 3 || !samples) {
        fprintf(stderr, "usage: bench-compare FOLDER [SAMPLES]\n");
        return 2;
    }
    printf("Trials that say \"slower\", at %zu samples a side; in brackets, the worst program.\n"
           "%26s%-36s%s\n%-18s %5s  %-17s %-17s %-17s %s\n",
           samples, "", "separate runs", "one run", "trace", "cases", "unchanged", "doubled",
           "unchanged", "a quarter slower");
    bool met = replay_trace(arguments[1], "rounds-quiet", samples, true);
    met &= replay_trace(arguments[1], "rounds-light-load", samples, false);
    met &= replay_trace(arguments[1], "rounds-heavy-load", samples, false);
    puts(met ? "Every target is met." : "A target is missed.");
    return !met;
}
