/* What all topics have to say, in the order of the report. */
#ifndef REPORT_TOPICS_TOPICS_H
#define REPORT_TOPICS_TOPICS_H

#include "report/section.h"

/* The few sentences that a report opens with, the most important first. */
Strings topics_findings(Arena *arena, const Analysis *analysis);
/* The same for a reader with room for few: each topic's first before any second, and no count of
 * failures. */
Strings topics_findings_of_results(Arena *arena, const Analysis *analysis);
Sections topics_sections(Arena *arena, const Analysis *analysis);

#endif
