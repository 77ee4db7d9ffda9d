#include "cases/mpi_launcher.h"

#include "base/files.h"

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
