/* FLOP and byte rates, and their share of what the machine was measured to give. */
#pragma once

#include "analysis/summary.h"

/* A share above this is more than 100% when it is rounded. */
#define WHOLE_LIMIT 1.005

/* Fills the rates of cases and limits, and each case's limits and share. */
void limits_analyse(Analysis *analysis);
/* Which rate a case in Analysis.limits measures. */
RateKind limit_rate_kind(const Summary *limit);
