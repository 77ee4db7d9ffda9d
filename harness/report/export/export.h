/* Results in other tools' formats. Only cases that are ok are exported. */
#ifndef REPORT_EXPORT_EXPORT_H
#define REPORT_EXPORT_EXPORT_H

#include "analysis/analysis.h"

/* What had to be left out is added to `notices`, whose strings belong to `arena`. */
typedef void Exporter(Text *out, const Analysis *analysis, Arena *arena, Strings *notices);

/* Reads the value of --format. */
bool exporter_find(const char *format, Exporter **exporter, Error *error);

Exporter export_hyperfine, export_gbench, export_github, export_extrap, export_best, export_header;

#endif
