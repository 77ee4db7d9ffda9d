/* When a case has enough samples. The rules in quota.c say how many the case wants in each
 * role, and are asked again after every sample, since one sample can change what the next is for.
 */
#pragma once

#include "model/observed.h"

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
    int allotted;    /* the samples that "precision" asks of it, as last worked out */
    /* With "paired", only the samples beside its partners' count towards its repeats. */
    bool has_partners;
    int pairs;
    int owed;     /* the samples that it has yet to give, as the partner of other cases */
    bool misread; /* some sample ran well, and failed only the config's patterns */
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
/* Asks the rules again, after a change to `allotted`, `pairs` or `owed`. */
void quota_revise(Quota *quota, const Sweep *sweep, const Case *sweep_case);
/* The timed samples that count towards its repeats. */
int quota_counted(const Quota *quota);
/* The processes still to run. */
int quota_remaining(const Quota *quota);
/* The samples that it has, in the roles that it wants. */
int quota_taken(const Quota *quota);
/* The same without those taken for observers, which share a turn with the others. */
int quota_turns(const Quota *quota);
/* The turns that it still needs. Samples that it owes are taken in the turns of others. */
int quota_turns_left(const Quota *quota);
/* What the case's next sample is for. */
SampleRole quota_next_role(const Quota *quota);
