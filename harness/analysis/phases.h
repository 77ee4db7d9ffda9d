/* Where a case's end-to-end time goes. */
#ifndef ANALYSIS_PHASES_H
#define ANALYSIS_PHASES_H

#include "analysis/analysis.h"

typedef enum {
    PHASE_STARTUP, /* all that the program did not report: loading, exit and the like */
    PHASE_SETUP,
    PHASE_COPY_IN,
    PHASE_KERNEL,
    PHASE_COPY_OUT,
    PHASE_WRITE,
    PHASE_COUNT
} Phase;

typedef struct {
    double seconds[PHASE_COUNT]; /* they add up to the total */
    double total;                /* the median end-to-end time */
} Phases;

const char *phase_name(Phase phase);
/* The phases of the median sample, or the mean of the middle two; medians of each phase would not
 * add up. False if the case has no kernel time, or reports more time than it took. */
bool phases_of(const Summary *summary, Phases *phases);

#endif
