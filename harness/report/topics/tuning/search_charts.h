/* The charts of one search: its progress, which parameters matter, and a map of the two that matter
 * most. */
#ifndef REPORT_TOPICS_TUNING_SEARCH_CHARTS_H
#define REPORT_TOPICS_TUNING_SEARCH_CHARTS_H

#include "analysis/search_story.h"
#include "report/chart/chart.h"

/* `number` tells the charts of several searches apart, and counts from 1. */
void charts_add_search(Arena *arena, Charts *charts, const SearchStory *story, size_t number);

#endif
