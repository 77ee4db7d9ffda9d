/* The `openmp` observer: preloads probes/openmp, and adds up what it saw in each process. */
#include "base/files.h"
#include "measure/observers/probe.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool applies(const Observation *observation) {
    return watch_is_due(observation, OBSERVER_OPENMP);
}

static void append_to_variable(const Observation *observation, const char *name, const char *part) {
    const char *so_far = probe_variable(observation, name);
    probe_set_variable(
        observation, name,
        arena_printf(observation->arena, "%s%s%s", so_far, *so_far ? ":" : "", part));
}

/* Returns why the probe cannot be loaded, or NULL. */
static void *preload(const Observation *observation) {
    const char *probe = probe_path(observation->arena, "openmp");
    if (!probe)
        return "this installation lacks probes/openmp.so";
    /* LD_PRELOAD cannot name a path with a space or a colon in it, as the installation's may be. */
    const char *link = path_join(observation->arena, observation->scratch, "openmp.so");
    if (strpbrk(link, " :"))
        return "a library cannot be preloaded from a TMPDIR that has a space or a colon in it";
    if (!probe_prepare_folder(observation) || (symlink(probe, link) != 0 && errno != EEXIST))
        return "the probe's files cannot be written under TMPDIR";
    append_to_variable(observation, "LD_PRELOAD", link);
    /* A program built with GCC's AddressSanitizer would refuse to start behind another library. */
    append_to_variable(observation, "ASAN_OPTIONS", "verify_asan_link_order=0");
    return NULL;
}

static OpenmpFile sum_of(const ProbeFiles *files) {
    OpenmpFile sum = {0};
    LIST_EACH (header, *files) {
        const OpenmpFile *file = (const OpenmpFile *)*header;
        sum.regions += file->regions;
        sum.team_ns += file->team_ns;
        sum.busy_ns += file->busy_ns;
        sum.imbalance_ns += file->imbalance_ns;
        sum.lock_ns += file->lock_ns;
        sum.mean_busy_ns += file->mean_busy_ns;
        sum.most_busy_ns += file->most_busy_ns;
        sum.threads_unseen |= file->threads_unseen;
    }
    return sum;
}

/* Returns why some values are missing, or NULL. */
static const char *set_values(const Observation *observation, const ProbeFiles *files) {
    static const char NO_REGION[] =
        "no parallel region was seen: the program has none, is linked statically, or runs where "
        "LD_PRELOAD does not reach";
    const char *gap =
        probe_files_gap(files, NO_REGION, "a process ended in the middle of a parallel region");
    OpenmpFile sum = sum_of(files);
    if (gap || !sum.regions)
        return gap ? gap : NO_REGION;
    watch_set(observation, OBSERVED_REGIONS, (double)sum.regions);
    watch_set(observation, OBSERVED_PARALLEL,
              probe_files_time(files, offsetof(OpenmpFile, parallel_ns)));
    if (sum.threads_unseen || !sum.most_busy_ns)
        return "its load balance is unknown, since some threads could not be followed, such as "
               "those of nested teams";
    watch_set(observation, OBSERVED_LOAD_BALANCE,
              (double)sum.mean_busy_ns / (double)sum.most_busy_ns);
    watch_set(observation, OBSERVED_IN_TEAMS, (double)sum.team_ns / 1e9);
    watch_set(observation, OBSERVED_BUSY, (double)sum.busy_ns / 1e9);
    watch_set(observation, OBSERVED_IMBALANCE, (double)sum.imbalance_ns / 1e9);
    watch_set(observation, OBSERVED_LOCKED_OUT, (double)sum.lock_ns / 1e9);
    return NULL;
}

static void collect(const Observation *observation, void *why_not_loaded) {
    ProbeFiles files = probe_take_files(observation, OPENMP_FILE_SUFFIX, sizeof(OpenmpFile));
    watch_note(observation, OBSERVER_OPENMP)->gaps[OBSERVER_OPENMP] =
        why_not_loaded ? why_not_loaded : set_values(observation, &files);
}

const Observer openmp_observer = {.applies = applies, .before = preload, .after = collect};
