/* Finds the runs in a results folder, however people have handled its files. A run is known by its
 * id and ordered by its time, so the names of the files mean nothing. It may be there several
 * times, whole or in part, and several runs may have been joined into one file. */
#pragma once

#include "cases/space.h"
#include "record/record.h"

typedef struct {
    Binding binding;
    const char *variant;
    NamedTexts values;
} CaseLine;

typedef struct {
    Run *run;
    FreshMarks fresh_marks;
    RunCopies copies; /* the longest first */
    LIST(CaseLine) case_lines;
} ListedRun;

typedef struct {
    LIST(ListedRun *) runs; /* oldest first */
    Arena arena;            /* has the lists and the case lines; all else is the record's */
} Inventory;

/* Reads every line but the samples. The record gains only notices and its last file number.
 * Release the inventory whether or not this succeeds. */
bool inventory_take(Inventory *inventory, Record *record, Error *error);
void inventory_release(Inventory *inventory);

/* Opens the cases of the config that the run had. Release both whether or not this succeeds. */
bool listed_run_open_space(const ListedRun *listed, Sweep *sweep, Space *space);
/* Passes on each sample's line as text, for a look that is far quicker than parsing it. */
void listed_run_skim(const ListedRun *listed,
                     void (*see)(void *context, Hash key, const char *line), void *context);

/* Gives the case lines' keys the form that they have today, and notes each change in the record.
 * Nothing else in the harness knows how earlier releases made their keys. */
void keys_bring_forward(Inventory *inventory, Record *record);
/* Adds the keys of 0.2.0 whose workers would have other CPUs today. */
void find_changed_teams(const Inventory *inventory, HashIndex *changed);
/* Today's form of a key that a line of this run has. */
Hash key_brought_forward(const Record *record, const Run *run, Hash stored);
