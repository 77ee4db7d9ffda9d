/* The harness's side of a tracer: getting it into the processes of a sample, and reading the files
 * that they leave. tracers/tracer_file.h describes those. */
#pragma once

#include "measure/observers/observer.h"
#include "tracer_file.h"

/* The path of the observer's tracer, tracers/NAME.so, or NULL if this installation lacks it. */
const char *tracer_path(const Observation *observation);
/* These two return why they failed, or NULL. The first makes the folder for the tracers' files and
 * tells the process of it. The second also adds the observer's tracer to LD_PRELOAD, and can serve
 * as a `before` hook. */
const char *tracer_prepare_folder(const Observation *observation);
const char *tracer_preload(Observation *observation);
/* The value that the process would get for a variable, or "". */
const char *tracer_variable(const Observation *observation, const char *name) NEVER_NULL;
void tracer_set_variable(const Observation *observation, const char *name, const char *value);

/* Each item is the start of a whole file. */
typedef LIST(const TracerHeader *) TracerFiles;

/* Reads and removes the observer's files, which have `size` bytes each. The program can
 * overwrite them, so their strings need not end. */
TracerFiles tracer_take_files(const Observation *observation, size_t size);
/* Why these files are not the whole of the sample, or NULL. `if_none` and `if_unfinished` are the
 * tracer's own words for two of the reasons. */
const char *tracer_files_gap(const TracerFiles *files, const char *if_none,
                             const char *if_unfinished);

/* The seconds that the processes together spent on the Activity at `offset` in each file. Those
 * that follow one another add up, and so does one that runs within another's pause. Of those that
 * run side by side, as MPI ranks do, the slowest counts. */
double tracer_files_time(const TracerFiles *files, size_t offset);
