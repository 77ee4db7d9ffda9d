/* Usage: bench-tune [FOLDER [SEEDS]]
 * How good the tunings are that the search finds, and what choosing them costs. It replays the
 * brute-forced spaces in FOLDER's CSV files, or else generated ones. A file has a column for each
 * parameter and then the time, or a word where the tuning failed; a combination without a row is
 * not allowed. Exits 1 if a target is missed. */
#include "../unit/tuning_spaces.h"
#include "analysis/estimate.h"
#include "base/clock.h"
#include "base/files.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

enum { MAX_COLUMNS = 64, GENERATED_SPACES = 10, DEFAULT_SEEDS = 20, BUILDS_AT_ONCE = 16 };
/* With the longest race, of 54 samples, these make 200. */
enum { NOISY_TRIALS = 136, FRESH_SAMPLES = 10 };
static const double NOISE = 0.1;

typedef LIST(double) Numbers;

typedef struct {
    const char *name;
    const SearchSpace *space;
    CostFunction *cost;
    double least_cost;
} KnownSpace;

typedef struct {
    SearchSpace space;
    SearchAxis axes[MAX_COLUMNS];
    Strings words[MAX_COLUMNS];
    HashIndex costs;
} Table;

typedef struct {
    Numbers at_50, at_100, in_batches, at_200, noisy, reported_over_true, covered, samples;
} Scores;

static Arena arena;
static bool missed;

static bool table_allows(void *context, const size_t *tuning) {
    const Table *table = context;
    return hash_index_get(&table->costs, tuning_hash(&table->space, tuning));
}

static double table_cost(void *context, const size_t *tuning) {
    const Table *table = context;
    return *(double *)hash_index_get(&table->costs, tuning_hash(&table->space, tuning));
}

static double number_or(const char *word, double otherwise) {
    char *end;
    double number = strtod(word, &end);
    return end == word || *end ? otherwise : number;
}

static size_t index_of_word(Strings *words, const char *word) {
    strings_add_once(&arena, words, word);
    size_t index = 0;
    while (!string_equal(words->items[index], word))
        index++;
    return index;
}

static SearchAxis axis_of(const Strings *words) {
    double *numbers = arena_array(&arena, words->count, sizeof *numbers);
    for (size_t i = 0; i < words->count; i++)
        if (isnan(numbers[i] = number_or(words->items[i], NAN)))
            return (SearchAxis){words->count, NULL};
    return (SearchAxis){words->count, numbers};
}

static _Noreturn void refuse(const char *path, const char *cause) {
    fprintf(stderr, "%s: %s\n", path, cause);
    exit(ERROR_USAGE);
}

static KnownSpace read_table(const char *path) {
    Text text = {0};
    Error error;
    if (!file_read(path, 1 << 30, &text, &error))
        refuse(path, error.message);
    Table *table = arena_new(&arena, Table);
    table->space = (SearchSpace){table->axes, 0, table_allows, table};
    char *rest, *line = strtok_r(text_finish(&text, &arena), "\r\n", &rest);
    for (const char *letter = line; letter && *letter; letter++)
        table->space.axis_count += *letter == ',';
    if (table->space.axis_count > MAX_COLUMNS)
        refuse(path, "too many columns");
    KnownSpace known = {path_last(path), &table->space, table_cost, INFINITY};
    while ((line = strtok_r(NULL, "\r\n", &rest))) {
        size_t tuning[MAX_COLUMNS];
        for (size_t axis = 0; axis < table->space.axis_count && line; axis++)
            tuning[axis] = index_of_word(&table->words[axis], strsep(&line, ","));
        if (!line)
            refuse(path, "a row has fewer columns than the heading");
        double *cost = arena_new(&arena, double);
        *cost = number_or(line, INFINITY);
        known.least_cost = fmin(known.least_cost, *cost);
        hash_index_set(&table->costs, tuning_hash(&table->space, tuning), cost);
    }
    if (isinf(known.least_cost))
        refuse(path, "no row has a time");
    for (size_t axis = 0; axis < table->space.axis_count; axis++)
        table->axes[axis] = axis_of(&table->words[axis]);
    return known;
}

static KnownSpace generate(size_t number) {
    const size_t shapes[][2] = {{4, 12}, {5, 8}, {6, 6}, {8, 4}, {10, 3}};
    const size_t *shape = shapes[number % COUNT_OF(shapes)];
    Landscape *landscape = landscape_new(&arena, number, shape[0], shape[1]);
    return (KnownSpace){arena_printf(&arena, "generated, %zu axes of %zu", shape[0], shape[1]),
                        &landscape->space, landscape_cost, landscape_least_cost(landscape)};
}

static void replay_exactly(const KnownSpace *known, uint64_t seed, Scores *scores) {
    Arena scratch = {0};
    Tuner tuner = {.arena = &scratch, .space = known->space, .seed = seed, .max_trials = 200};
    run_tuner(&tuner, known->cost, 0);
    list_push(&arena, &scores->at_50, known->least_cost / best_of_first(&tuner, 50, known->cost));
    list_push(&arena, &scores->at_100, known->least_cost / best_of_first(&tuner, 100, known->cost));
    list_push(&arena, &scores->at_200, known->least_cost / best_of_first(&tuner, 200, known->cost));
    tuner_release(&tuner);
    arena_release(&scratch);
}

static void replay_in_batches(const KnownSpace *known, uint64_t seed, Scores *scores) {
    Arena scratch SCOPED(arena_release) = {0};
    Tuner tuner = {&scratch, known->space, seed, .max_trials = 100, .batch_size = BUILDS_AT_ONCE};
    run_tuner(&tuner, known->cost, 0);
    list_push(&arena, &scores->in_batches,
              known->least_cost / best_of_first(&tuner, 100, known->cost));
    tuner_release(&tuner);
}

/* The median of fresh samples of the winner, which the tuner does not see. */
static Estimate measure_winner(const Tuner *tuner, CostFunction *cost, double noise) {
    Random random = {hash_word(tuner->seed, FRESH_SAMPLES)};
    const Trial *winner = tuner_favourite(tuner);
    double truth = winner ? cost(tuner->space->context, winner->tuning) : INFINITY;
    double costs[FRESH_SAMPLES];
    for (size_t i = 0; i < FRESH_SAMPLES; i++)
        costs[i] = truth * exp(noise * draw_normal(&random));
    return distribution_of(costs, FRESH_SAMPLES).median;
}

static void replay_with_noise(const KnownSpace *known, uint64_t seed, Scores *scores) {
    Arena scratch = {0};
    Tuner tuner = {.arena = &scratch,
                   .space = known->space,
                   .seed =
                       hash_string(seed, known->name), /* so that each space has its own noise */
                   .max_trials = NOISY_TRIALS};
    size_t samples = run_tuner(&tuner, known->cost, NOISE) + FRESH_SAMPLES;
    const Trial *winner = tuner_favourite(&tuner);
    double truth = winner ? known->cost(known->space->context, winner->tuning) : INFINITY;
    Estimate reported = measure_winner(&tuner, known->cost, NOISE);
    list_push(&arena, &scores->samples, (double)samples);
    list_push(&arena, &scores->noisy, known->least_cost / truth);
    list_push(&arena, &scores->reported_over_true, reported.value / truth);
    list_push(&arena, &scores->covered, reported.lo <= truth && truth <= reported.hi);
    tuner_release(&tuner);
    arena_release(&scratch);
}

static double mean_of_last(const Numbers *numbers, size_t count) {
    double sum = 0;
    for (size_t i = numbers->count - count; i < numbers->count; i++)
        sum += numbers->items[i];
    return sum / (double)count;
}

static double mean(const Numbers *numbers) {
    return mean_of_last(numbers, numbers->count);
}

static double quantile(Numbers *numbers, double share) {
    Distribution all = distribution_of(numbers->items, numbers->count);
    return all.sorted[(size_t)(share * (double)(all.count - 1))];
}

static void report(const char *what, double figure, double least, double most) {
    printf("%-58s %8.3f", what, figure);
    if (isfinite(least) || isfinite(most))
        printf("  (target: at %s %g)", isfinite(least) ? "least" : "most",
               isfinite(least) ? least : most);
    putchar('\n');
    missed = missed || !(figure >= least && figure <= most);
}

static void report_scores(Scores *scores) {
    report("50 evaluations: mean", mean(&scores->at_50), -INFINITY, INFINITY);
    report("100 evaluations: mean", mean(&scores->at_100), 0.96, INFINITY);
    report("100 evaluations: 10th percentile", quantile(&scores->at_100, 0.1), 0.85, INFINITY);
    report("100 evaluations in batches of 16: mean", mean(&scores->in_batches), 0.97, INFINITY);
    report("200 evaluations: mean", mean(&scores->at_200), 0.975, INFINITY);
    report("10% noise: most samples taken", quantile(&scores->samples, 1), -INFINITY, 200);
    report("10% noise: median true score of the winner", quantile(&scores->noisy, 0.5), 0.97,
           INFINITY);
    report("10% noise: bias of the reported time, %",
           100 * fabs(mean(&scores->reported_over_true) - 1), -INFINITY, 1);
    report("10% noise: intervals that hold the truth, %", 100 * mean(&scores->covered), 93,
           INFINITY);
}

static void report_cost_of_choosing(size_t axes, size_t size) {
    Landscape *landscape = landscape_new(&arena, 1, axes, size);
    Tuner tuner = {.arena = &arena, .space = &landscape->space, .max_trials = 1000};
    double slowest = 0;
    while (tuner.trials.count < tuner.max_trials) {
        double began = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
        TunerStep step = tuner_next(&tuner);
        slowest = fmax(slowest, clock_seconds(CLOCK_THREAD_CPUTIME_ID) - began);
        tuner_add_sample(&tuner, step.stage, step.tuning, landscape_cost(landscape, step.tuning),
                         false);
    }
    tuner_release(&tuner);
    report(arena_printf(&arena, "%zu axes of %zu: slowest of 1000 choices, CPU ms", axes, size),
           1000 * slowest, -INFINITY, 20);
}

int main(int argc, char **argv) {
    Strings files = argc > 1 ? folder_glob(&arena, argv[1], "*.csv") : (Strings){0};
    size_t seeds = argc > 2 ? strtoul(argv[2], NULL, 10) : DEFAULT_SEEDS;
    if (argc > 1 && (!files.count || !seeds))
        refuse(argv[1], "expected a folder of CSV files, and then perhaps a number of seeds");
    setvbuf(stdout, NULL, _IOLBF, 0);

    report_cost_of_choosing(4, 10);
    report_cost_of_choosing(9, 10);
    report_cost_of_choosing(3, 1000);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    report("peak memory of those searches, MB", (double)usage.ru_maxrss / 1000, -INFINITY, 200);

    Scores scores = {0};
    printf("\n%-34s %7s %7s %7s %7s\n", "Mean of best time / time found", "50", "100", "200",
           "noisy");
    for (size_t i = 0; i < (files.count ? files.count : GENERATED_SPACES); i++) {
        KnownSpace known = files.count ? read_table(files.items[i]) : generate(i);
        for (uint64_t seed = 1; seed <= seeds; seed++) {
            replay_exactly(&known, seed, &scores);
            replay_in_batches(&known, seed, &scores);
            replay_with_noise(&known, seed, &scores);
        }
        printf("%-34s %7.3f %7.3f %7.3f %7.3f\n", known.name, mean_of_last(&scores.at_50, seeds),
               mean_of_last(&scores.at_100, seeds), mean_of_last(&scores.at_200, seeds),
               mean_of_last(&scores.noisy, seeds));
    }
    putchar('\n');
    report_scores(&scores);
    return missed;
}
