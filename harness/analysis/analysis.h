/* Works out an Analysis from a dataset. analysis/summary.h describes the result. */
#ifndef ANALYSIS_ANALYSIS_H
#define ANALYSIS_ANALYSIS_H

#include "analysis/summary.h"

/* The dataset must outlive the analysis. Takes time in proportion to the number of samples. */
void analysis_build(Analysis *analysis, const Dataset *dataset);
void analysis_release(Analysis *analysis);

#endif
