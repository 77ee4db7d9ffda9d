#include "cases/resources.h"

#include "base/files.h"
#include "config/template.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Debian adds the implementation to the name, as in mpirun.openmpi. */
static MpiLauncherKind kind_of(const char *word) {
    const char *name = path_last(word);
    if (string_equal(name, "srun"))
        return MPI_SRUN;
    return string_matches(name, "mpirun|mpirun.*|mpiexec|mpiexec.*") ? MPI_MPIRUN : MPI_NO_LAUNCHER;
}

/* A launcher that is part of "command" is taken to end at the first path that is no host file. */
static size_t guess_program(const Strings *command, size_t at) {
    for (; at < command->count; at++)
        if (strchr(command->items[at], '/') && *command->items[at] != '-' &&
            !string_ends_with(command->items[at - 1], "file"))
            break;
    return at;
}

MpiLauncher mpi_launcher_of(const Variant *variant) {
    const Strings *command = &variant->process.command;
    for (size_t at = 0; at <= variant->process.program && at < command->count; at++) {
        MpiLauncherKind kind = kind_of(command->items[at]);
        if (kind == MPI_NO_LAUNCHER)
            continue;
        size_t end = at < variant->process.program ? variant->process.program
                                                   : guess_program(command, at + 1);
        return (MpiLauncher){kind, at, {.items = command->items + at + 1, .count = end - at - 1}};
    }
    return (MpiLauncher){0};
}

/* A value follows its option as the next word, after "=", or at once after a single letter. */
const char *mpi_option(const MpiLauncher *launcher, const char *names) {
    const Strings *options = &launcher->options;
    for (size_t i = 0; i < options->count; i++) {
        const char *word = options->items[i], *start = word + strspn(word, "-");
        size_t length = *start && strchr("{0123456789", start[1]) ? 1 : strcspn(start, "=");
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)length, start);
        if (start == word || !string_matches(name, names))
            continue;
        if (start[length])
            return start + length + (start[length] == '=');
        return i + 1 < options->count ? options->items[i + 1] : "";
    }
    return NULL;
}

const char *variant_ranks_template(const Variant *variant) {
    if (variant->process.ranks)
        return variant->process.ranks;
    MpiLauncher launcher = mpi_launcher_of(variant);
    return mpi_option(&launcher, launcher.kind == MPI_SRUN ? "n|ntasks" : "n|np|c");
}

bool variant_has_ranks(const Variant *variant) {
    return variant->process.ranks || mpi_launcher_of(variant).kind != MPI_NO_LAUNCHER;
}

/* Larger counts are cut to this, so that sums of them stay within an int. */
static const double MOST_CPUS = 1e8;

static int as_count(double number) {
    return (int)fmin(MOST_CPUS, fmax(1, ceil(number)));
}

const char *variant_variable(const Variant *variant, const char *name) {
    LIST_EACH (variable, variant->process.env)
        if (string_equal(variable->name, name))
            return variable->value;
    return NULL;
}

/* The whole number from 1 that a template gives for the case; 0 if it gives none, or is NULL. */
static int case_count_from(const Sweep *sweep, const Case *sweep_case, const char *template) {
    if (!template)
        return 0;
    Text text SCOPED(text_release) = {0};
    Scope scope = {.sweep = sweep, .sweep_case = sweep_case, .config_dir = "", .build_dir = ""};
    template_expand(&text, template, &scope);
    double number;
    bool whole = number_parse(text_string(&text), &number) && number >= 1 && number == ceil(number);
    return whole ? as_count(number) : 0;
}

/* A launcher may set the variable too, as "-x NAME=VALUE" and "-genv NAME VALUE" do. */
static const char *threads_template(const Variant *variant) {
    static const char NAME[] = "OMP_NUM_THREADS";
    Strings options = mpi_launcher_of(variant).options;
    for (size_t i = 0; i + 2 < options.count; i++)
        if (string_matches(options.items[i], "-genv|-env") &&
            string_equal(options.items[i + 1], NAME))
            return options.items[i + 2];
    const char **assignment = variable_in(&options, NAME);
    return assignment ? *assignment + sizeof NAME : variant_variable(variant, NAME);
}

static double cpus_without_ranks(const Sweep *sweep, const Case *sweep_case, double threads) {
    int axis = sweep->scaling.axis, threads_axis = sweep_threads_axis(sweep);
    if (axis < 0 || axis == threads_axis || !sweep_case->values[axis] || sweep_case->variant->gpu)
        return threads;
    double workers = sweep_case->values[axis]->number;
    bool includes_threads =
        threads_axis >= 0 && set_has(sweep->axes.items[axis].derived_from, threads_axis);
    /* A program that gives OMP_NUM_THREADS the scaling axis has no workers besides its threads. */
    return includes_threads || !case_threads(sweep, sweep_case) ? fmax(threads, workers)
                                                                : threads * workers;
}

Resources case_resources(const Sweep *sweep, const Case *sweep_case) {
    const Variant *variant = sweep_case->variant;
    const AxisValue *on_axis = case_threads(sweep, sweep_case);
    int ranks = case_count_from(sweep, sweep_case, variant_ranks_template(variant));
    double given =
        on_axis ? on_axis->number : case_count_from(sweep, sweep_case, threads_template(variant));
    int threads = as_count(given);
    double cpus = ranks ? (double)ranks * threads : cpus_without_ranks(sweep, sweep_case, threads);
    return (Resources){as_count(ranks), threads, as_count(cpus), .ranks_known = ranks > 0,
                       .threads_known = given > 0};
}
