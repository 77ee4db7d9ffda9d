/* The `mpi` observer: preloads tracers/mpi, and sets the ranks' times against one another. A rank's
 * useful time is what its main thread spends outside MPI between MPI_Init and MPI_Finalize. */
#include "measure/observers/tracer.h"
#include "mpi_file.h"

#include <math.h>

/* Where other threads spend more of the time than this in MPI, the main one's does not tell. */
static const double MOST_BY_OTHER_THREADS = 0.02;

/* Adds a row for each function that the rank called, and returns its seconds in all of them. */
static double take_calls(Observation *observation, const MpiFile *file) {
    Arena *arena = observation->arena;
    double mpi_s = 0;
    for (size_t i = 0; i < MPI_MOST_FUNCTIONS; i++) {
        const MpiFunctionTotal *total = &file->functions[i];
        if (!total->calls)
            continue;
        double seconds = (double)total->ns / 1e9;
        list_push(arena, &observation->rows,
                  (NamedRow){{arena_one_line(arena, total->name, sizeof total->name)},
                             {(double)total->calls, seconds}});
        mpi_s += seconds;
    }
    return mpi_s;
}

static const char *why_not_one_job(const TracerFiles *files) {
    const char *gap = tracer_files_gap(
        files,
        "no call of MPI_Init was seen: the program makes none, links MPI statically, or runs where "
        "LD_PRELOAD does not reach",
        "a rank ended without calling MPI_Finalize");
    if (gap)
        return gap;
    size_t ranks = (size_t)files->items[0]->ranks;
    if (files->count < ranks)
        return "some of its ranks were not seen";
    return files->count > MAX(1, ranks) ? "it ran more than one MPI job, or spawned ranks" : NULL;
}

static const char *collect(Observation *observation) {
    TracerFiles files = tracer_take_files(observation, sizeof(MpiFile));
    const char *gap = why_not_one_job(&files);
    if (gap)
        return gap;
    double ranks = (double)files.count, span_s = 0, others_s = 0;
    double mean_mpi_s = 0, mean_useful_s = 0, most_useful_s = 0;
    LIST_EACH (header, files) {
        const MpiFile *file = (const MpiFile *)*header;
        double own_span_s = (double)file->span_ns / 1e9, mpi_s = take_calls(observation, file);
        span_s = fmax(span_s, own_span_s);
        others_s = fmax(others_s, (double)file->other_threads_ns / 1e9);
        mean_mpi_s += mpi_s / ranks;
        /* A negative figure would make the whole sample's line unreadable. */
        double useful_s = fmax(0, own_span_s - mpi_s);
        mean_useful_s += useful_s / ranks;
        most_useful_s = fmax(most_useful_s, useful_s);
    }
    if (others_s > MOST_BY_OTHER_THREADS * span_s) {
        observation->rows.count = 0;
        return "several threads of a rank call MPI, so its waiting cannot be told from its work";
    }
    observation_set(observation, OBSERVED_MPI, mean_mpi_s);
    observation_set(observation, OBSERVED_RANK_BALANCE, mean_useful_s / most_useful_s);
    observation_set(observation, OBSERVED_COMM_EFFICIENCY, most_useful_s / span_s);
    observation_set(observation, OBSERVED_MPI_SPAN, span_s);
    return NULL;
}

const ObserverHooks mpi_hooks = {.before = tracer_preload, .after = collect};
