/* What the observers could not see, and why. */
#ifndef REPORT_TOPICS_OBSERVER_GAPS_H
#define REPORT_TOPICS_OBSERVER_GAPS_H

#include "analysis/summary.h"
#include "report/table/table.h"

Table observer_gaps_table(Arena *arena, const Analysis *analysis);
/* Adds a sentence for each of the first few gaps that leave a case without one of its measures. */
void observer_gaps_add_notes(Arena *arena, Strings *notes, const Analysis *analysis);

#endif
