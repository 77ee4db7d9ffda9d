/* How far a case's answer is from its baseline's. */
#ifndef ANALYSIS_ANSWER_ERROR_H
#define ANALYSIS_ANSWER_ERROR_H

#include "analysis/summary.h"

/* The largest distance of a sample's `value` from the baseline's, as a fraction of the latter. It
 * is NAN unless both cases are ok and report a value, and for the baseline itself. */
double summary_answer_error(const Summary *summary);

#endif
