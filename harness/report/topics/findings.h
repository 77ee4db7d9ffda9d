/* The few sentences that a report opens with. Each is left out unless the data support it. */
#ifndef REPORT_TOPICS_FINDINGS_H
#define REPORT_TOPICS_FINDINGS_H

#include "analysis/analysis.h"

Strings findings_of(Arena *arena, const Analysis *analysis);

/* The parts: each adds its sentences. */
void findings_add_scaling(Arena *arena, Strings *findings, const Analysis *analysis);
void findings_add_gpu(Arena *arena, Strings *findings, const Analysis *analysis);

/* Appends "15.08×", and then " [14.97, 15.20]" if the ratio has an interval. */
void text_add_ratio(Text *text, Estimate ratio);

#endif
