/* Appends to the record. Each writer has a file of its own, so none waits for another, and a line
 * is in that file before the next process starts. */
#pragma once

#include "record/record.h"

typedef struct {
    Record *record;
    const Sweep *sweep;
    Run *run;
    Text pending;     /* lines not written yet */
    bool must_write;  /* they tell a reader something, even if no sample follows */
    const char *path; /* NULL until the file is made */
    int fd;
    double synced_at_s;
    InputTable inputs;
    HashIndex previews; /* those in this file */
} Writer;

/* Touches no file: a run with nothing to say leaves none. `run` needs its machine, seed and job. */
void writer_begin(Writer *writer, Record *record, const Sweep *sweep, Run *run);
/* A binding that is no news is written too, if anything is, so that the file can be read alone. */
void writer_bind(Writer *writer, const Case *sweep_case, const Binding *binding);
/* Gives the version a new list, which must last as long as the record. */
void writer_add_inputs(Writer *writer, CaseVersion *version, const InputList *inputs);
/* Writes that the version's first sample was put off under this budget. */
bool writer_put_off(Writer *writer, CaseVersion *version, double budget_s, Error *error);
/* Writes the header and bindings now, if they change what a report would show. */
bool writer_commit(Writer *writer, Error *error);
/* Writes the sample and adds it to the version. After a failure the writer must not be used. */
bool writer_add_sample(Writer *writer, CaseVersion *version, SampleEntry *entry, Error *error);
/* Puts on the disk what is not there yet. */
bool writer_sync(Writer *writer, Error *error);
void writer_release(Writer *writer);

/* Keeps a second `run` out of a results folder until `fd` is closed or the process dies. Where the
 * file system has no locks, it succeeds with `*fd` at -1. */
bool lock_acquire(const char *folder, int *fd, Error *error);
/* Whether another process holds that lock. */
bool lock_is_held(const char *folder);
