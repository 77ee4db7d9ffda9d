/* Usage: bench-precision FOLDER [TRIALS]
 * Rehearses `run` with "precision" on a made-up machine that has the costs and the noise of the
 * real timings in FOLDER, and judges the report's speedups. Exits 1 if a target is missed.
 *
 * Besides the rounds-*.csv of bench-compare, FOLDER has:
 * - costs-*.csv, the costs and scatter of the shipped sweeps' cases. They get log-normal noise, and
 *   a drift that the CPU cases share;
 * - sweep-16-cores.csv, the rounds of one sweep;
 * - back-to-back-*.csv, one program run again and again under load. */
#include "../unit/made_up_machine.h"
#include "analysis/analysis.h"
#include "base/random.h"
#include "schedule/forecast/probe.h"
#include "traces.h"

enum { MOST_PROGRAMS = 64, MOST_SIZES = 8, MOST_REPEATS = 1000, SLOW_PROGRAMS = 6 };
static const double DRIFT_MEMORY_S = 30;

typedef LIST(double) Numbers;

/* One program on one problem. Its times are log-normal, unless it has real ones. */
typedef struct {
    double kernel_s, start_up_s, log_sd;
    bool on_cpu;
    Numbers times;
} Cell;

/* The first program is the baseline. */
typedef struct {
    Strings programs, sizes;
    Cell cells[MOST_PROGRAMS][MOST_SIZES];
    double drift_sd;        /* of a drift that all programs on the CPU share */
    double largest_noise;   /* the largest problem's noise is this many times what its cells say */
    bool is_baseline_alone; /* the other programs stay as they are there */
    bool is_in_order;       /* the real times are replayed as they came, and not drawn by lot */
} World;

typedef struct {
    MadeUpMachine machine; /* first, so that `behave` can find the rest */
    const World *world;
    Random random;
    double drift, drift_at_s;
    size_t row;
} Stage;

static size_t place_of(Arena *arena, Strings *names, const char *name, size_t most) {
    for (size_t i = 0; i < names->count; i++)
        if (string_equal(names->items[i], name))
            return i;
    if (names->count == most) {
        fprintf(stderr, "a trace has more than %zu programs or sizes\n", most);
        exit(2);
    }
    list_push(arena, names, name);
    return names->count - 1;
}

static Cell *cell_named(Arena *arena, World *world, const char *program, double side) {
    size_t size =
        place_of(arena, &world->sizes, arena_printf(arena, "%.0f", side * side), MOST_SIZES);
    return &world->cells[place_of(arena, &world->programs, program, MOST_PROGRAMS)][size];
}

static World *world_of_costs(Arena *arena, const char *folder, const char *name, double drift_sd) {
    Trace trace = trace_read(arena, folder, name);
    const double *side = trace_numbers(arena, &trace, "side"),
                 *wall = trace_numbers(arena, &trace, "wall_s"),
                 *kernel = trace_numbers(arena, &trace, "kernel_s"),
                 *sd = trace_numbers(arena, &trace, "log_sd");
    World *world = arena_new(arena, World);
    *world = (World){.drift_sd = drift_sd, .largest_noise = 1};
    for (size_t row = 0; row < trace.rows; row++) {
        const char *program = arena_printf(arena, "%s %s %s %s", trace_text(&trace, row, 0),
                                           trace_text(&trace, row, 1), trace_text(&trace, row, 2),
                                           trace_text(&trace, row, 3));
        *cell_named(arena, world, program, side[row]) =
            (Cell){kernel[row], wall[row] - kernel[row], sd[row],
                   .on_cpu = !string_starts_with(program, "cuda")};
    }
    return world;
}

static World *world_of_sweep(Arena *arena, const char *folder) {
    Trace trace = trace_read(arena, folder, "sweep-16-cores");
    const double *side = trace_numbers(arena, &trace, "resolution"),
                 *wall = trace_numbers(arena, &trace, "wall_s"),
                 *kernel = trace_numbers(arena, &trace, "kernel_s");
    World *world = arena_new(arena, World);
    list_push(arena, &world->programs, "serial ");
    for (size_t row = 0; row < trace.rows; row++) {
        const char *program =
            arena_printf(arena, "%s %s", trace_text(&trace, row, 1), trace_text(&trace, row, 3));
        Cell *cell = cell_named(arena, world, program, side[row]);
        list_push(arena, &cell->times, kernel[row]);
        cell->start_up_s = wall[row] - kernel[row];
    }
    for (size_t program = 0; program < world->programs.count; program++)
        for (Cell *cell = world->cells[program]; cell < world->cells[program] + MOST_SIZES; cell++)
            cell->kernel_s = distribution_of(cell->times.items, cell->times.count).median.value;
    return world;
}

/* One command under two names, so that the true speedup is 1. Its real times are those of the
 * columns, row by row. */
static World *world_of_twins(Arena *arena, const Trace *trace, const char *first,
                             const char *second) {
    World *world = arena_new(arena, World);
    const double *columns[] = {trace_numbers(arena, trace, first),
                               second ? trace_numbers(arena, trace, second) : NULL};
    Cell cell = {.kernel_s = 1};
    for (size_t row = 0; row < trace->rows; row++)
        for (size_t i = 0; i < 2 && columns[i]; i++)
            list_push(arena, &cell.times, 1e-6 * columns[i][row]);
    *cell_named(arena, world, "old", 1) = cell;
    *cell_named(arena, world, "new", 1) = cell;
    world->is_in_order = true;
    return world;
}

static const Cell *cell_of(const World *world, const Case *sweep_case) {
    size_t size = 0;
    while (strtod(world->sizes.items[size], NULL) != sweep_case->values[0]->number)
        size++;
    return &world->cells[sweep_case->variant->position][size];
}

static double draw_normal(Random *random) {
    double radius = sqrt(-2 * log(ldexp((double)(random_next(random) >> 11) + 1, -53)));
    return radius * cos(2 * M_PI * ldexp((double)(random_next(random) >> 11), -53));
}

/* A long sample meets many states of the drift, and takes their mean. */
static double mean_drift(Stage *stage, double seconds) {
    int steps = 1 + (int)(4 * seconds / DRIFT_MEMORY_S);
    double sum = 0;
    for (int step = 0; step < steps; step++) {
        double at_s = fmax(stage->drift_at_s, stage->machine.now_s + seconds * step / steps);
        double kept = exp((stage->drift_at_s - at_s) / DRIFT_MEMORY_S);
        double news = stage->world->drift_sd * draw_normal(&stage->random);
        sum += stage->drift = kept * stage->drift + sqrt(1 - kept * kept) * news;
        stage->drift_at_s = at_s;
    }
    return sum / steps;
}

static double draw_time(Stage *stage, const Cell *cell, const Cell *largest) {
    const World *world = stage->world;
    if (cell->times.count)
        return cell->times
            .items[world->is_in_order ? stage->row++ % cell->times.count
                                      : random_below(&stage->random, cell->times.count)];
    double noise = cell->log_sd * (cell == largest ? world->largest_noise : 1);
    return cell->kernel_s * exp(noise * draw_normal(&stage->random) +
                                cell->on_cpu * mean_drift(stage, cell->kernel_s));
}

static double behave(MadeUpMachine *machine, const Case *sweep_case, Sample *sample) {
    Stage *stage = (Stage *)machine;
    const World *world = stage->world;
    const Cell *cell = cell_of(world, sweep_case);
    const Cell *largest =
        &world->cells[world->is_baseline_alone ? 0 : sweep_case->variant->position]
                     [world->sizes.count - 1];
    sample->values[METRIC_KERNEL] = draw_time(stage, cell, largest);
    return sample->values[METRIC_KERNEL] + cell->start_up_s;
}

/* How a world is measured. */
typedef struct {
    double precision;
    bool paired;
    int max_repeats;
    double first_night_s; /* if not 0, a run with this budget comes before the one that finishes */
} Settings;

static const char *config_of(Arena *arena, const World *world, Settings settings, size_t seed) {
    Text config = {0};
    text_printf(
        &config,
        "{'precision': %g, 'max_repeats': %d, %s 'seed': %zu, 'warmups': 0, 'timeout': '1d',"
        " 'axes': {'n': [%s]}, 'variants': [",
        settings.precision, settings.max_repeats ? settings.max_repeats : MOST_REPEATS,
        settings.paired ? "'paired': true," : "", seed, strings_joined(arena, &world->sizes, ", "));
    for (size_t program = 0; program < world->programs.count; program++) {
        text_printf(&config,
                    "%s{'name': 'v%zu', 'command': ['/bin/sh', '%zu', '{n}'], 'where': 'n > 0",
                    program ? ", " : "", program, program);
        for (size_t size = 0; size < world->sizes.count; size++)
            if (!(world->cells[program][size].kernel_s > 0))
                text_printf(&config, " and n != %s", world->sizes.items[size]);
        text_add(&config, "'}");
    }
    text_add(&config, "]}");
    return text_finish(&config, arena);
}

/* Sums over trials. */
typedef struct {
    double trials, seconds, samples;
    double probes, foreseen; /* trials with a probe, and those whose time it told within 30% */
    double speedups, covered, kept;
    double largest_speedups, largest_covered; /* on the largest problem */
    double silent;                            /* speedups that are too wide, and not flagged */
    double unfinished; /* trials after which the same command would measure more */
} Tally;

static void judge_speedups(Tally *tally, const Stage *stage, double precision) {
    const MadeUpMachine *machine = &stage->machine;
    const Record *record = &machine->record;
    Dataset dataset;
    Analysis analysis;
    dataset_join(&dataset, &machine->sweep,
                 &(JoinInput){.records = {.items = &record, .count = 1}});
    analysis_build(&analysis, &dataset);
    LIST_EACH (summary, analysis.cases) {
        const Case *own = summary->sweep_case;
        if (own->baseline == own)
            continue;
        Estimate speedup = summary->speedup[METRIC_KERNEL];
        double truth =
            cell_of(stage->world, own->baseline)->kernel_s / cell_of(stage->world, own)->kernel_s;
        bool covers = speedup.lo <= truth && truth <= speedup.hi;
        bool is_kept = (speedup.hi - speedup.lo) / 2 <= precision * speedup.value;
        bool is_largest = own->problem->position + 1 == machine->sweep.problems.count;
        tally->speedups++;
        tally->covered += covers;
        tally->kept += is_kept;
        tally->largest_speedups += is_largest;
        tally->largest_covered += is_largest && covers;
        tally->silent += !is_kept && !set_has(summary->flags, FLAG_IMPRECISE);
    }
    analysis_release(&analysis);
    dataset_release(&dataset);
}

static double foresee(MadeUpMachine *machine, const char *config) {
    made_up_plan(machine, config, (PlanChoices){0}, PROBE_SECONDS);
    Probe probe;
    Error never;
    probe_run(&probe, &machine->schedule, &never);
    arena_release(&probe.arena);
    return forecast_outlook(&machine->schedule.forecast).seconds;
}

static void rehearse(Tally *tally, const World *world, Settings settings, size_t trials) {
    for (size_t trial = 0; trial < trials; trial++) {
        Arena arena SCOPED(arena_release) = {0};
        Stage stage = {
            .machine.behave = behave, .world = world, .random = {trial}, .drift_at_s = -INFINITY};
        stage.row = trial * world->cells[0][0].times.count / trials;
        MadeUpMachine *machine = &stage.machine;
        const char *config = config_of(&arena, world, settings, trial);
        double foreseen_s = world->is_in_order ? 0 : foresee(machine, config);
        double began_s = machine->now_s;
        if (settings.first_night_s > 0)
            made_up_run(machine, config, (PlanChoices){0}, settings.first_night_s);
        made_up_run(machine, config, (PlanChoices){0}, INFINITY);
        tally->trials++;
        tally->probes += foreseen_s > 0;
        tally->foreseen += fabs(foreseen_s / (machine->now_s - began_s) - 1) <= 0.3;
        tally->seconds += machine->now_s - began_s;
        made_up_plan(machine, config, (PlanChoices){0}, INFINITY);
        Outlook outlook = forecast_outlook(&machine->schedule.forecast);
        tally->samples += (double)outlook.done;
        tally->unfinished += outlook.remaining > 0;
        judge_speedups(tally, &stage, settings.precision);
        made_up_release(machine);
    }
}

static size_t faults; /* silent misses and unfinished sweeps, of which there must be none */

static Tally shown(const char *name, Tally tally) {
    printf("%-42s %9.1f %8.0f %7.1f%% %6.1f%%", name, tally.seconds / tally.trials,
           tally.samples / tally.trials, 100 * tally.covered / tally.speedups,
           100 * tally.kept / tally.speedups);
    printf(tally.probes > 0 ? " %7.0f%%\n" : "\n", 100 * tally.foreseen / tally.probes);
    faults += (size_t)(tally.silent + tally.unfinished);
    return tally;
}

static Tally row(const char *name, const World *world, Settings settings, size_t trials) {
    Tally tally = {0};
    rehearse(&tally, world, settings, trials);
    return shown(name, tally);
}

static double mean_seconds(Tally tally) {
    return tally.seconds / tally.trials;
}

/* The shares of intervals that held the truth, a number for each trace and setting. */
static Numbers coverages;

static Tally noted(Tally tally) {
    list_push(NULL, &coverages, 100 * tally.covered / tally.speedups);
    return tally;
}

static void rehearse_rounds(Arena *arena, const char *folder, const char *name, size_t trials) {
    static const char *const programs[] = {"cpu", "ilp", "mem", "two"};
    Trace trace = trace_read(arena, folder, name);
    Tally tally = {0};
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        rehearse(&tally,
                 world_of_twins(arena, &trace, arena_printf(arena, "%s_a", programs[i]),
                                arena_printf(arena, "%s_b", programs[i])),
                 (Settings){.precision = 0.05}, trials);
    noted(shown(arena_printf(arena, "%s, 5%%", name), tally));
}

/* Returns the paired samples over the unpaired. Neither is held back by "max_repeats". */
static double rehearse_back_to_back(Arena *arena, const char *folder, const char *name,
                                    size_t trials) {
    Trace trace = trace_read(arena, folder, name);
    World *world = world_of_twins(arena, &trace, "kernel_us", NULL);
    Settings settings = {0.05, .max_repeats = (int)trace.rows / 2};
    Tally unpaired = noted(row(arena_printf(arena, "%s, 5%%", name), world, settings, trials));
    settings.paired = true;
    return noted(row("  paired", world, settings, trials)).samples / unpaired.samples;
}

/* It takes the slow programs, which are the ones that borrow, and judges only that problem. */
static double coverage_with_noisy_largest(const World *world, double factor, bool alone,
                                          size_t trials) {
    Arena arena SCOPED(arena_release) = {0};
    World *noisy = arena_new(&arena, World);
    *noisy = *world;
    noisy->largest_noise = factor;
    noisy->is_baseline_alone = alone;
    noisy->programs.count = SLOW_PROGRAMS;
    Tally tally = row(arena_printf(&arena, "  5%%, largest %s %g times as noisy",
                                   alone ? "baseline" : "problem", factor),
                      noisy, (Settings){.precision = 0.05}, trials);
    return 100 * tally.largest_covered / tally.largest_speedups;
}

static bool holds(const char *name, double value, const char *unit, bool is_most, double target) {
    bool met = is_most ? value <= target : value >= target;
    printf("%-52s %8.2f %-2s %s %g%s\n", name, value, unit, is_most ? "at most" : "at least",
           target, met ? "" : "  MISSED");
    return met;
}

int main(int count, char **arguments) {
    size_t trials = count == 3 ? strtoul(arguments[2], NULL, 10) : 30;
    if (count < 2 || count > 3 || !trials) {
        fprintf(stderr, "usage: bench-precision FOLDER [TRIALS]\n");
        return 2;
    }
    Arena arena SCOPED(arena_release) = {0};
    const char *folder = arguments[1];
    const Settings five = {.precision = 0.05}, two = {.precision = 0.02};
    printf("Means of %zu trials, and of ten times as many where the programs are few.\n"
           "%-42s %9s %8s %8s %7s %8s\n",
           trials, "", "seconds", "samples", "covered", "kept", "foreseen");
    World *overnight = world_of_costs(&arena, folder, "costs-overnight-h100", 0.005);
    World *headline = world_of_costs(&arena, folder, "costs-headline-h200", 0.02);
    double night_5 = mean_seconds(noted(row("overnight, H100 noise, 5%", overnight, five, trials)));
    double night_2 = mean_seconds(noted(row("  2%", overnight, two, trials)));
    double thrice = coverage_with_noisy_largest(overnight, 3, false, 10 * trials);
    double eightfold = coverage_with_noisy_largest(overnight, 8, false, 10 * trials);
    double alone = coverage_with_noisy_largest(overnight, 3, true, 10 * trials);
    noted(row("  5%, an hour and then the rest", overnight, (Settings){0.05, .first_night_s = 3600},
              trials));
    double headline_5 =
        mean_seconds(noted(row("headline, H200 noise, 5%", headline, five, trials)));
    noted(row("  5%, two minutes and then the rest", headline,
              (Settings){0.05, .first_night_s = 120}, trials));
    noted(row("sweep-16-cores, 5%", world_of_sweep(&arena, folder), five, trials));
    rehearse_rounds(&arena, folder, "rounds-quiet", 10 * trials);
    rehearse_rounds(&arena, folder, "rounds-light-load", 10 * trials);
    rehearse_rounds(&arena, folder, "rounds-heavy-load", 10 * trials);
    double memory = rehearse_back_to_back(&arena, folder, "back-to-back-memory", 10 * trials);
    double threads = rehearse_back_to_back(&arena, folder, "back-to-back-two-threads", 10 * trials);

    Distribution coverage = distribution_of(coverages.items, coverages.count);
    putchar('\n');
    bool met = holds("overnight, H100 noise, to 5%", night_5 / 3600, "h", true, 2.5);
    met &= holds("The same, to 2%", night_2 / 3600, "h", true, 3);
    met &= holds("headline, H200 noise, to 5%", headline_5, "s", true, 400);
    met &= holds("Coverage over the traces", distribution_mean(&coverage), "%", false, 94);
    met &= holds("  on the worst", coverage.sorted[0], "%", false, 90);
    met &= holds("  on a largest problem 3 times as noisy", thrice, "%", false, 92);
    met &= holds("  and 8 times", eightfold, "%", false, 92);
    printf("%-52s %8.2f %%\n", "  where only its baseline is 3 times as noisy", alone);
    met &= holds("Paired samples over unpaired, back-to-back-memory", memory, "", true, 1.0 / 3);
    met &= holds("  and back-to-back-two-threads", threads, "", true, 1.0 / 3);
    met &= holds("Misses without a flag, and sweeps left unfinished", (double)faults, "", true, 0);
    free(coverages.items);
    return !met;
}
