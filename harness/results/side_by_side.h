/* Puts the cases of several machines into one sweep, in which the machine is one more problem axis.
 * All that holds for problems then holds for machines: each has its own baseline, best tuning and
 * scaling curves, and tables and figures can take it as a column or a series. */
#ifndef RESULTS_SIDE_BY_SIDE_H
#define RESULTS_SIDE_BY_SIDE_H

#include "results/join.h"
#include "results/site.h"

typedef struct {
    Site *site; /* its cases are listed, and its samples are not loaded yet */
    const Machine *machine;
    const char *given_name; /* or NULL */
} MachineSide;

typedef LIST(MachineSide) MachineSides;

/* Gives the sweep, which has no cases yet, those of every side. Loads their samples by its
 * patterns, and sets the input's records and present programs. All is in the sweep's arena. */
bool sides_gather(Sweep *sweep, const MachineSides *sides, JoinInput *input, Strings *notices,
                  Error *error);

#endif
