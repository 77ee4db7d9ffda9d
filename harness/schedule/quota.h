/* When a case has enough samples. A table of rules in quota.c says how many the case wants in each
 * role, and is asked again after every sample, since one sample can change what the next is for. */
#ifndef SCHEDULE_QUOTA_H
#define SCHEDULE_QUOTA_H

#include "model/observed.h"

/* The samples that "precision" takes, and discards, to choose a case's number of repeats. */
enum { PILOT_SAMPLES = 5 };

/* The samples that a strategy asks of a case, in place of those that the config would. */
typedef struct {
    SampleRole role;
    int samples;
    double time_limit_s; /* if not 0, a process that runs this long is cut short */
    bool opens_batch;    /* the next good sample begins a new batch of fresh ones */
} SampleOrder;

typedef struct {
    bool ordered;      /* it wants only what the order says */
    SampleOrder order; /* its role is ROLE_TIMED until there is one */
    int taken[ROLE_COUNT], wanted[ROLE_COUNT];
    int least_timed; /* it wants this many timed samples, whatever the config says */
    double pilot_times[PILOT_SAMPLES];
    bool misread;                /* some sample ran well, and failed only the config's patterns */
    int watched[OBSERVER_KINDS]; /* the samples that each observer took part in */
    unsigned seeing;             /* the observers that have given some value */
} Quota;

/* The quota of a case that has no samples. */
Quota quota_begin(const Sweep *sweep, const Case *sweep_case);
/* Counts a sample that is good, or that a mended pattern could make good. */
void quota_count(Quota *quota, const Sweep *sweep, const Case *sweep_case, const Sample *sample);
/* Makes the case want at least this many timed samples more than it has. */
void quota_insist(Quota *quota, int more);
/* Replaces all that the case wants. An order for no samples leaves it wanting nothing. */
void quota_order(Quota *quota, const Sweep *sweep, const Case *sweep_case, SampleOrder order);
/* The processes still to run. A count that the pilots have yet to fix is taken at its least. */
int quota_remaining(const Quota *quota);
/* The samples that it has, in the roles that it wants and as pilots. */
int quota_taken(const Quota *quota);
/* The same without those taken for observers, which share a turn with the others. */
int quota_turns(const Quota *quota);
/* The turns that it still needs. */
int quota_turns_left(const Quota *quota);
/* What the case's next sample is for. */
SampleRole quota_next_role(const Quota *quota);

/* The number of samples whose median is within `precision` at 95%, judging by the pilots. */
double repeats_for_precision(const double pilot_times[PILOT_SAMPLES], double precision);

#endif
