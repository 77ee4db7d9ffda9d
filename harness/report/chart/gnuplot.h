/* Charts as gnuplot scripts, and the pictures that gnuplot draws from them. */
#pragma once

#include "report/chart/chart.h"
#include "report/folder.h"

/* NAME.gp, which draws NAME.svg and NAME.png from NAME.dat when run in their folder, and NAME.pdf
 * too if the chart is for print or the variable `pdf` is set. */
void gnuplot_write_script(Text *out, const Chart *chart);
/* NAME.dat: a block of numbers for each series, under a comment with its label. */
void gnuplot_write_data(Text *out, const Chart *chart);

/* Runs the scripts, which must be in the folder, and sets Chart.drawn. A missing or failing gnuplot
 * adds one notice, whose string belongs to `arena`, and leaves no old or partial picture. */
void gnuplot_draw(ReportFolder *folder, const Charts *charts, bool pdf, Arena *arena,
                  Strings *notices);
