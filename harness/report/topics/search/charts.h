/* The charts of one search: its progress, which parameters matter, and a map of the two that matter
 * most. */
#ifndef REPORT_TOPICS_SEARCH_CHARTS_H
#define REPORT_TOPICS_SEARCH_CHARTS_H

#include "report/chart/chart.h"
#include "report/topics/search/outcome.h"

/* `number` tells the charts of several searches apart, and counts from 1. */
void charts_add_search(Arena *arena, Charts *charts, const SearchOutcome *outcome, size_t number);

#endif
