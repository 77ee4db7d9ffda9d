/* What `time` prints: a row for each case, and how they compare. */
#pragma once

#include "analysis/summary.h"

void time_brief_write(Text *out, const Analysis *analysis, bool colour);
