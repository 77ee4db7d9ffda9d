#include "cases/mpi_launcher.h"

#include "base/files.h"

#include <string.h>

/* Debian adds the implementation to the name, as in mpirun.openmpi. */
static MpiLauncherKind kind_of(const char *word) {
    const char *name = path_last(word);
    if (string_equal(name, "srun"))
        return MPI_SRUN;
    if (string_equal(name, "mpirun") || string_starts_with(name, "mpirun.") ||
        string_equal(name, "mpiexec") || string_starts_with(name, "mpiexec."))
        return MPI_MPIRUN;
    return MPI_NO_LAUNCHER;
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

/* What follows `name` in the option: nothing, "=VALUE" or, for one letter, a number at once. */
static const char *after_name(const char *option, const char *name, size_t length) {
    if (*option != '-')
        return NULL;
    option += strspn(option, "-");
    if (strncmp(option, name, length) != 0)
        return NULL;
    return strchr(length == 1 ? "={0123456789" : "=", option[length]) ? option + length : NULL;
}

const char *mpi_option(const MpiLauncher *launcher, const char *names) {
    const Strings *options = &launcher->options;
    for (size_t i = 0; i < options->count; i++) {
        for (const char *name = names; *name; name += strspn(name, " ")) {
            size_t length = strcspn(name, " ");
            const char *rest = after_name(options->items[i], name, length);
            if (rest && *rest)
                return rest + (*rest == '=');
            if (rest)
                return i + 1 < options->count ? options->items[i + 1] : "";
            name += length;
        }
    }
    return NULL;
}

const char *variant_ranks_template(const Variant *variant) {
    if (variant->process.ranks)
        return variant->process.ranks;
    MpiLauncher launcher = mpi_launcher_of(variant);
    return mpi_option(&launcher, launcher.kind == MPI_SRUN ? "n ntasks" : "n np c");
}

bool variant_has_ranks(const Variant *variant) {
    return variant->process.ranks || mpi_launcher_of(variant).kind != MPI_NO_LAUNCHER;
}
