/* The columns of summary.csv for what the system counts and what observers see. */
#ifndef REPORT_COLUMNS_OBSERVED_H
#define REPORT_COLUMNS_OBSERVED_H

#include "report/columns/columns.h"

/* They are there whether or not the sweep observes anything. */
SummaryColumns observed_columns(Arena *arena, const Sweep *sweep);

#endif
