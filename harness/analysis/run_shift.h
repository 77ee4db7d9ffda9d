/* How far the machine's speed shifted between two runs, as control samples measured it.
 *
 * A control is a sample of a stored case, taken in a later run. Its value over the median that the
 * case had in the earlier run is one reading of the shift. The mean of the middle half of those
 * readings links the two runs. Each case is then given the shift from the run of its baseline to
 * its own, and summaries_ratio takes that out of any ratio whose sides come from different runs.
 * The times themselves stay as they were measured. docs/statistics.md has the interval's formula.
 */
#ifndef ANALYSIS_RUN_SHIFT_H
#define ANALYSIS_RUN_SHIFT_H

#include "analysis/summary.h"

/* Fills in Analysis.run_links, and every summary's runs and shift. It needs their baselines. */
void run_shifts_analyse(Analysis *analysis);

#endif
