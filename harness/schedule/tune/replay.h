/* Puts samples to a tuner. New and stored ones take the same way, so `tune` goes on where it
 * stopped, and a report can tell how the search went. */
#ifndef SCHEDULE_TUNE_REPLAY_H
#define SCHEDULE_TUNE_REPLAY_H

#include "record/record.h"
#include "search/tuner.h"

typedef struct {
    const size_t *tuning;
    const CaseVersion *version;
    const CaseVersion *baseline; /* whose answer it must give, or NULL */
    const Sample *known_wrong;   /* one of its samples that has been judged already, or NULL */
} StoredTuning;

typedef LIST(StoredTuning) StoredTunings;

/* What turns the samples of one variant on one problem into costs. */
typedef struct {
    const Sweep *sweep;
    MetricId measure; /* NO_METRIC at first, and then the first that a good sample had */
} Costing;

/* The value of the measure that a cost stands for. Where higher is better, a cost is the value
 * negated. */
double cost_value(const Costing *costing, double cost);

/* Tells the tuner of a sample that is in the tuning's version. If its answer is wrong, `why_wrong`
 * gains a line. A tuning that `run` has measured is a trial too, at the median of its samples. */
void tuner_take_sample(Tuner *tuner, Costing *costing, const StoredTuning *stored,
                       const Sample *sample, Text *why_wrong);
/* Does that for all the tunings' samples, in the order in which they were taken. */
void tuner_replay(Tuner *tuner, Costing *costing, const StoredTunings *tunings);

#endif
