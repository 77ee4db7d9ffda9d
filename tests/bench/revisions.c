/* Usage: bench-revisions FOLDER [TRIALS [WORLD]]
 * Rehearses `bisect` and `run` on 128 made-up commits, with a step of 5% at a random one and with
 * none, under made-up noise and under the real timings in FOLDER. WORLD is the start of the names
 * to take. Exits 1 if a target is missed. */
#include "../unit/made_up_history.h"
#include "traces.h"

enum { COMMITS = 128, SAMPLES_ALLOWED = 120 };

typedef struct {
    const char *name;
    MadeUpHistory history;
    bool counts_samples; /* a step counts as found only within SAMPLES_ALLOWED */
} World;

typedef LIST(World) Worlds;

/* The columns are read across and then down, so a pair is two samples of one real round. */
static void add_trace(Arena *arena, Worlds *worlds, const char *folder, const char *file,
                      Strings columns) {
    Trace trace = trace_read(arena, folder, file);
    size_t count = trace.rows * columns.count;
    double *times = arena_array(arena, count, sizeof *times);
    for (size_t column = 0; column < columns.count; column++) {
        const double *numbers = trace_numbers(arena, &trace, columns.items[column]);
        for (size_t row = 0; row < trace.rows; row++)
            times[row * columns.count + column] = numbers[row] / 1e6;
    }
    list_push(arena, worlds,
              (World){arena_printf(arena, "%s %s", file, columns.items[0]),
                      .history = {.trace = times, .trace_count = count}});
}

static Worlds list_worlds(Arena *arena, const char *folder) {
    Worlds worlds = {0};
    list_push(arena, &worlds, (World){"2% noise", {.noise = 0.02}, true});
    list_push(arena, &worlds,
              (World){"2% noise, 5% drift, spikes",
                      .history = {.noise = 0.02, .drift = 0.05, .spikes = 0.03}});
    Strings files = STRINGS("rounds-quiet", "rounds-light-load", "rounds-heavy-load");
    Strings programs = STRINGS("cpu", "ilp", "mem", "two");
    LIST_EACH (file, files)
        LIST_EACH (program, programs)
            add_trace(arena, &worlds, folder, *file,
                      STRINGS(arena_printf(arena, "%s_a", *program),
                              arena_printf(arena, "%s_b", *program)));
    add_trace(arena, &worlds, folder, "back-to-back-memory", STRINGS("kernel_us"));
    add_trace(arena, &worlds, folder, "back-to-back-two-threads", STRINGS("kernel_us"));
    return worlds;
}

/* Shares of the trials, and medians. */
typedef struct {
    double right, wrong, samples, builds;
} Score;

static Score rehearse(const World *world, bool bisects, double factor, size_t trials) {
    Score score = {0};
    double *samples = memory_zeroed(2 * trials, sizeof *samples), *builds = samples + trials;
    for (size_t trial = 0; trial < trials; trial++) {
        MadeUpHistory history = world->history;
        history.commits = COMMITS;
        history.random.state = hash_word(hash_string(0, world->name), trial);
        history.at = random_below(&history.random, history.trace_count + 1);
        size_t planted = factor > 0 ? 1 + random_below(&history.random, COMMITS - 1) : 0;
        history.steps[0] = (PlantedStep){planted, .factor = factor};
        HistoryOutcome outcome = history_trial(history, bisects);
        size_t named = bisects ? outcome.blamed : outcome.steps[0];
        bool is_wrong = (named && named != planted) || (!bisects && outcome.confirmed > 1);
        bool in_time = !bisects || !world->counts_samples || outcome.samples <= SAMPLES_ALLOWED;
        score.right += (named == planted && !is_wrong && in_time) / (double)trials;
        score.wrong += is_wrong / (double)trials;
        samples[trial] = (double)outcome.samples;
        builds[trial] = (double)outcome.commits_built;
    }
    score.samples = distribution_of(samples, trials).median.value;
    score.builds = distribution_of(builds, trials).median.value;
    free(samples);
    return score;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: bench-revisions FOLDER [TRIALS [WORLD]]\n", stderr);
        return 2;
    }
    Arena arena SCOPED(arena_release) = {0};
    size_t trials = argc > 2 ? strtoul(argv[2], NULL, 10) : 200;
    Worlds worlds = list_worlds(&arena, argv[1]);
    bool missed = false;
    printf("%-35s| bisect, step: found wrong samples builds | none: blamed samples | run: found "
           "false samples\n",
           "");
    LIST_EACH (world, worlds) {
        if (argc > 3 && !string_starts_with(world->name, argv[3]))
            continue;
        Score step = rehearse(world, true, 1.05, trials), none = rehearse(world, true, 0, trials);
        Score charted = rehearse(world, false, 1.05, trials),
              level = rehearse(world, false, 0, trials);
        bool misses = step.right < 0.9499 || none.wrong > 0.0501 || level.wrong > 0.0101;
        missed = missed || misses;
        printf("%-35s| %18.1f%% %4.1f%% %7.0f %6.0f | %11.1f%% %7.0f | %9.1f%% %4.1f%% %7.0f%s\n",
               world->name, 100 * step.right, 100 * step.wrong, step.samples, step.builds,
               100 * none.wrong, none.samples, 100 * charted.right, 100 * level.wrong,
               level.samples, misses ? "  missed" : "");
        fflush(stdout);
    }
    return missed;
}
