/* What all topics have to say, in the order of the report. */
#ifndef REPORT_TOPICS_TOPICS_H
#define REPORT_TOPICS_TOPICS_H

#include "report/section.h"

/* The few sentences that a report opens with, the most important first. */
Strings topics_findings(Arena *arena, const Analysis *analysis);
Sections topics_sections(Arena *arena, const Analysis *analysis);

#endif
