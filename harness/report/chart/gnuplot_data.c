#include "report/chart/gnuplot.h"

/* A point without an interval has one of no width, since gnuplot skips a line that has NaN. */
static void add_point(Text *out, const Series *series, const ChartPoint *point) {
    Estimate value = point->value;
    if (point->after_gap && series->mark == MARK_LINE)
        text_add_char(out, '\n');
    text_printf(out, "%.12g %.6g", point->place, value.value);
    if (series->mark != MARK_DOTS && series->mark != MARK_GUIDE)
        text_printf(out, " %.6g %.6g", fmin(value.lo, value.value), fmax(value.hi, value.value));
    if (series_is_bars(series) || series->mark == MARK_CELLS)
        text_printf(out, " %.6g", series->mark == MARK_CELLS ? point->row : point->base);
    text_add_char(out, '\n');
}

void gnuplot_write_data(Text *out, const Chart *chart) {
    text_add(out, "# place, value, its 95% interval; then where a bar begins, or a cell's row\n");
    LIST_EACH (series, chart->series) {
        text_add(out, series == chart->series.items ? "" : "\n\n");
        if ((*series)->label) {
            text_add(out, "# ");
            text_add_one_line(out, (*series)->label);
            text_add_char(out, '\n');
        }
        LIST_EACH (point, (*series)->points)
            add_point(out, *series, point);
    }
}
