/* Works out an Analysis from a dataset. analysis/summary.h describes the result. */
#pragma once

#include "analysis/summary.h"

/* The dataset must outlive the analysis. Takes time in proportion to the number of samples. */
void analysis_build(Analysis *analysis, const Dataset *dataset);
/* Only the steps that give the cases their speedups and flags. */
void analysis_build_speedups(Analysis *analysis, const Dataset *dataset);
/* The summary of one of the dataset's cases; NULL for NULL. */
const Summary *analysis_summary(const Analysis *analysis, const CaseResult *result);
void analysis_release(Analysis *analysis);
