/* FLOP and byte rates, and their share of what the machine was measured to give. */
#ifndef ANALYSIS_LIMITS_H
#define ANALYSIS_LIMITS_H

#include "analysis/summary.h"

/* Fills the rates of cases and limits, and each case's limits and share. */
void limits_analyse(Analysis *analysis);
/* Which rate a case in Analysis.limits measures. */
RateKind limit_rate_kind(const Summary *limit);

#endif
