/* A suite's geometric means, for suite.csv and for people. */
#ifndef REPORT_TOPICS_SUITE_H
#define REPORT_TOPICS_SUITE_H

#include "analysis/suite.h"
#include "report/table/table.h"

/* Each has a row for every variant and tuning. */
void suite_write_csv(Text *out, Arena *arena, const Analysis *analysis);
Table suite_table(Arena *arena, const Analysis *analysis);

#endif
