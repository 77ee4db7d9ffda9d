/* The columns of summary.csv for what the system counts and what observers see. */
#ifndef REPORT_OBSERVED_COLUMNS_H
#define REPORT_OBSERVED_COLUMNS_H

#include "report/columns.h"

/* They are there whether or not the sweep observes anything. */
SummaryColumns observed_columns(Arena *arena, const Sweep *sweep);

#endif
