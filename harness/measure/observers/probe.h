/* The harness's side of a probe: getting it into the processes of a sample, and reading the files
 * that they leave. probes/probe_file.h describes those. */
#ifndef MEASURE_OBSERVERS_PROBE_H
#define MEASURE_OBSERVERS_PROBE_H

#include "measure/observers/watch.h"
#include "probe_file.h"

/* The path of one of this installation's probes, or NULL if it was not built. */
const char *probe_path(Arena *arena, const char *name);
/* Makes the folder for the probes' files and tells the process of it. False if that fails. */
bool probe_prepare_folder(const Observation *observation);
/* The value that the process would get for a variable, or "". */
const char *probe_variable(const Observation *observation, const char *name) NEVER_NULL;
void probe_set_variable(const Observation *observation, const char *name, const char *value);

/* Each item is the start of a whole file. */
typedef LIST(const ProbeHeader *) ProbeFiles;

/* Reads and removes the files with this suffix, which have `size` bytes each. */
ProbeFiles probe_take_files(const Observation *observation, const char *suffix, size_t size);
/* Why these files are not the whole of the sample, or NULL. `if_none` and `if_unfinished` are the
 * probe's own words for two of the reasons. */
const char *probe_files_gap(const ProbeFiles *files, const char *if_none,
                            const char *if_unfinished);

/* The seconds that one process spent on something, between the first and last time that it did. */
typedef struct {
    int64_t first_ns, last_ns;
    double seconds;
} ProcessTime;

/* The time that several processes spent on it together. Those that follow one another add up, and
 * of those that run side by side, as MPI ranks do, the slowest counts. It sorts the array. */
double processes_time(ProcessTime *processes, size_t count);
/* The same for the nanoseconds at `offset` in each file. */
double probe_files_time(const ProbeFiles *files, size_t offset);

#endif
