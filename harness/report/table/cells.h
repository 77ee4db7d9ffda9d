/* Columns and cells that the tables of several topics have in common. */
#pragma once

#include "analysis/summary.h"
#include "report/table/table.h"

/* Begins a row with cells for the case's problem, variant and tuning, on the given axes. */
void table_add_case(Table *table, const Summary *summary, uint32_t axes, bool starts_group);
void table_add_axes(Table *table, const Summary *summary, uint32_t axes);
void table_add_median(Table *table, const char *heading, const Summary *summary, MetricId metric);
/* For each of these, NAN is an empty cell. */
void table_add_seconds(Table *table, const char *heading, double seconds);
void table_add_decimal(Table *table, const char *heading, double number, int decimals);
void table_add_percent(Table *table, const char *heading, double fraction);
/* Adds two cells: the number of points fitted, and the largest misfit. */
void table_add_fit_quality(Table *table, Fit fit);
