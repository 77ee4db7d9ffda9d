/* A figure of each variant at its best tuning means little without the numbers of workers. */
#pragma once

#include "report/chart/figure.h"

/* Gives those in the subtitle or, if the variants differ, in each one's label. It also marks the
 * variants that skip work or are less precise. Call it once the cases and the subtitle are set. */
void figure_label_variants(Figure *figure);
