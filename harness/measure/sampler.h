/* Takes one sample of one case: builds the case if need be, prepares its working folder, runs its
 * process between the observers' hooks, and reads the output. A child that fails is a sample, not
 * an error. */
#pragma once

#include "measure/runner.h"
#include "record/format.h"

/* The caller fills in the first group of members, and sampler_take the second. */
typedef struct {
    const Case *sweep_case;
    SampleRole role;
    double deadline_s; /* on CLOCK_BOOTTIME, or INFINITY */
    double cut_off_s;  /* if not 0, an earlier deadline for the process, though not for its build */
    double time_limit_s; /* if not 0, the process is out of time when it has run this long */
    Text *trace;         /* if not NULL, gains the commands and the lines that matched */
    Arena arena;         /* holds the entry's text; the caller releases it */

    SampleEntry entry;
    /* With either of these the entry says nothing about the case, and must not be stored. */
    bool out_of_time;
    const char *changed_file; /* a file of the case's that is no longer what was hashed */
    TraceSummary traced;      /* zeroed unless the entry is of a traced process */
} Attempt;

/* The first time that a case is taken, this may start two processes; see watch.h. */
bool sampler_take(Runner *runner, Attempt *attempt, Error *error);

/* Whether its process ended with a status that means success, whatever it printed. */
static inline bool attempt_exited_well(const Attempt *attempt) {
    return exit_codes_include(&attempt->sweep_case->variant->output.exit_codes,
                              attempt->entry.sample.exit_code);
}
