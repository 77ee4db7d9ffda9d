/* The tables of the page besides the speedup table. One that does not apply has no rows. Release
 * each with table_release. */
#ifndef REPORT_TOPICS_DETAIL_TABLES_H
#define REPORT_TOPICS_DETAIL_TABLES_H

#include "analysis/analysis.h"
#include "report/table/table.h"

typedef Table TableMaker(Arena *arena, const Analysis *analysis);

/* What was worked out from the times. */
TableMaker scaling_fit_table, scaling_table, growth_table, tuning_table, phase_table,
    crossover_table, limit_table, rate_table;
/* What was run, where, and what went wrong. */
TableMaker failure_table, variant_table, machine_table, run_table;

#endif
