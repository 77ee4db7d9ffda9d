/* Writes a chart's script and data. People edit scripts, so a script sets its size and font once at
 * the top, and uses gnuplot's own title, labels and key. */
#include "report/chart/gnuplot.h"
#include "report/words/characters.h"

#include <stdio.h>
#include <string.h>

enum { SCREEN_DPI = 144, PRINT_DPI = 300 };
static const char NEXT_PLOT[] = ", \\\n     ";

/* In double quotes a backtick runs a command and @ expands a macro. The SVG terminal passes "&#"
 * through as markup, and "\U+" is read as a character even after an escaped backslash, so an
 * invisible joiner breaks both up. A tick's label is also a printf format. */
static void add_escaped(Text *out, const char *text, bool is_format) {
    while (*text) {
        bool ends_line = *text == '\n';
        uint32_t code = utf8_take_printable(&text);
        if (ends_line)
            text_add(out, "\\n");
        else if (code == '`' || code == '@')
            text_printf(out, "\\%03o", (unsigned)code);
        else if (code == '\\' || code == '"')
            text_printf(out, "\\%c", (char)code);
        else if (code == '%' && is_format)
            text_add(out, "%%");
        else
            text_add_code_point(out, code);
        if ((code == '&' && *text == '#') || (code == '\\' && *text == 'U'))
            text_add(out, "\u2060");
    }
}

static void add_string(Text *out, const char *text) {
    text_add_char(out, '"');
    add_escaped(out, text, false);
    text_add_char(out, '"');
}

static void add_title(Text *out, const Chart *chart) {
    if (!chart->title && !chart->subtitle)
        return;
    text_add(out, "set title ");
    add_string(out, arena_printf(chart->arena, "%s%s%s", chart->title ? chart->title : "",
                                 chart->title && chart->subtitle ? "\n" : "",
                                 chart->subtitle ? chart->subtitle : ""));
    text_add_char(out, '\n');
}

static void add_key(Text *out, const Chart *chart) {
    if (chart->style.key == KEY_NONE) {
        text_add(out, "unset key\n");
        return;
    }
    text_printf(out, "set key %s Left reverse samplen 1.5", key_place_names[chart->style.key]);
    if (chart->key_columns)
        text_printf(out, " maxcols %zu height 0.8", chart->key_columns);
    text_add_char(out, '\n');
}

static void add_ticks(Text *out, const char *axis, const char *style, const Ticks *ticks) {
    text_printf(out, "set %stics nomirror %s (", axis, style);
    LIST_EACH (tick, *ticks) {
        text_add(out, tick == ticks->items ? "\"" : ", \"");
        add_escaped(out, tick->label, true);
        text_printf(out, "\" %.12g", tick->at);
    }
    text_add(out, ")\n");
}

/* `name` is gnuplot's for the axis, and the offsets move its ticks' text and its label nearer to
 * the plot. */
static void add_axis(Text *out, const char *name, const ChartAxis *axis, bool reversed,
                     const char *nearer, const char *label_nearer) {
    if (axis->label && *axis->label) {
        text_printf(out, "set %slabel ", name);
        add_string(out, axis->label);
        text_printf(out, " offset %s\n", label_nearer);
    }
    for (int far = 0; far <= (axis->opposite.count > 0); far++) {
        text_printf(out, "set %s%srange [%.12g:%.12g]\n", name, far ? "2" : "",
                    reversed ? axis->max : axis->min, reversed ? axis->min : axis->max);
        if (axis->log)
            text_printf(out, "set logscale %s%s\n", name, far ? "2" : "");
    }
    char style[64];
    snprintf(style, sizeof style, "out scale %s%s offset %s",
             axis->scale == SCALE_CATEGORIES ? "0" : "0.5,0",
             axis->slanted ? " rotate by 45 right" : "", axis->slanted ? "0.5,0" : nearer);
    if (axis->ticks.count)
        add_ticks(out, name, style, &axis->ticks);
    if (axis->opposite.count)
        add_ticks(out, *name == 'x' ? "x2" : "y2",
                  *name == 'x' ? "scale 0 offset 0,-0.4" : "scale 0", &axis->opposite);
}

/* The colours are five stops of viridis, which keeps its order when printed in grey. */
static void add_colours(Text *out, const Chart *chart) {
    add_axis(out, "cb", &chart->colour, false, "-0.5,0", "0.5,0");
    text_printf(out,
                "set palette %s defined (0 \"#440154\", 1 \"#3B528B\", 2 \"#21918C\", "
                "3 \"#5EC962\", 4 \"#FDE725\")\nset palette maxcolors 64\nset colorbox noborder\n",
                chart->colour.lower_is_better ? "negative" : "positive");
    text_add(out, "digits(v) = sprintf(abs(v) < 0.1 ? \"%.2g\" : abs(v) < 9.995 ? \"%.2f\" : "
                  "abs(v) < 99.95 ? \"%.1f\" : \"%.0f\", v)\n");
}

static void add_frame(Text *out, const Chart *chart) {
    bool heat_map = chart->series.items[0]->mark == MARK_CELLS;
    bool lying = !heat_map && chart->y.scale == SCALE_CATEGORIES;
    add_title(out, chart);
    add_key(out, chart);
    if (chart->left_margin)
        text_printf(out, "set lmargin %g\n%s", chart->left_margin,
                    heat_map ? "" : "set rmargin 3\n");
    text_add(out, "set border 3 linecolor rgb \"#444444\"\nset tics textcolor rgb \"black\"\n");
    if (!heat_map)
        text_printf(out, "set grid %s back linetype 1 linewidth 0.6 linecolor rgb \"#DDDDDD\"\n",
                    lying ? "xtics noytics" : "noxtics ytics");
    text_add(
        out,
        "set errorbars 0.5\nset pointintervalbox 0.01   # or whiskers blank out their symbols\n\n");
    add_axis(out, "x", &chart->x, false, "0,0.3", "0,0.5");
    /* A second line of the label would run into the ticks. */
    bool two_lines = chart->y.label && strchr(chart->y.label, '\n');
    add_axis(out, "y", &chart->y, lying, "0.5,0", two_lines ? "-0.7,0" : "0.5,0");
    if (heat_map)
        add_colours(out, chart);
    LIST_EACH (mark, chart->x.opposite)
        text_printf(out,
                    "set arrow from first %.12g, graph 0 to first %.12g, graph 1 nohead back "
                    "lc rgb \"#BBBBBB\"\n",
                    mark->at, mark->at);
}

/* A bar's length means nothing on a logarithmic axis, so there it is drawn as a symbol. */
static bool draws_bars(const Chart *chart, const Series *series) {
    return series_is_bars(series) && !series_value_axis(chart, series)->log;
}

/* The data's columns for x and y: the place, moved to the series' own part of it, and the value. */
static void add_position(Text *out, const Series *series) {
    char place[32] = "1";
    if (series->offset != 0)
        snprintf(place, sizeof place, "($1%+.4g)", series->offset);
    if (series->mark == MARK_ROWS)
        text_printf(out, "2:%s", place);
    else
        text_printf(out, "%s:2", place);
}

static void add_bars(Text *out, const Series *series) {
    double from = series->offset - series->thickness / 2, to = from + series->thickness;
    if (series->mark == MARK_ROWS)
        text_printf(out, "2:1:5:2:($1%+.4g):($1%+.4g)", from, to);
    else
        text_printf(out, "1:2:($1%+.4g):($1%+.4g):5:2", from, to);
    text_add(out, " with boxxyerror fill solid noborder");
}

static void add_marks(Text *out, const Chart *chart, const Series *series) {
    static const int symbols[] = {7, 5, 9, 13, 11, 15, 6, 4, 8, 12, 10, 14, 1, 2, 3};
    int symbol = symbols[series->symbol % COUNT_OF(symbols)];
    if (draws_bars(chart, series)) {
        add_bars(out, series);
    } else if (series->mark == MARK_DOTS) {
        /* A dot is a short stroke, which takes a quarter of the bytes of a symbol in an SVG. */
        double stroke = (chart->x.max - chart->x.min) * 2.6 / chart->style.width;
        text_printf(out, "($1-%.4g):2:(%.4g):(0) with vectors nohead lw 3", stroke / 2, stroke);
    } else {
        add_position(out, series);
        if (series->mark == MARK_LINE)
            text_printf(out, " with linespoints lw 1.6 dt %d pt %d", series->dash, symbol);
        else if (series->mark == MARK_GUIDE)
            text_printf(out, " with lines lw 1.1 dt %d", series->dash);
        else
            text_printf(out, " with points pt %d", symbol);
    }
    text_printf(out, " lc rgb \"%s\"", series->colour);
}

/* Whiskers that would all be hidden under their symbols only make the picture larger. */
static bool whiskers_show(const Chart *chart, const Series *series) {
    const ChartAxis *axis = series_value_axis(chart, series);
    LIST_EACH (point, series->points)
        if (chart_fraction(axis, point->value.hi) - chart_fraction(axis, point->value.lo) >
            (draws_bars(chart, series) ? 0.005 : 0.015))
            return true;
    return false;
}

static void add_whiskers(Text *out, const Chart *chart, const Series *series, size_t index) {
    text_printf(out, "data index %zu using ", index);
    add_position(out, series);
    text_printf(out, ":3:4 with %cerrorbars ps 0 lc rgb \"%s\" notitle",
                series->mark == MARK_ROWS ? 'x' : 'y',
                draws_bars(chart, series) ? "#888888" : series->colour);
}

/* A cell's number is white on the dark half of the colours. */
static void add_cells(Text *out, const Chart *chart) {
    const ChartAxis *axis = &chart->colour;
    text_add(out,
             "data using 1:5:(0.5):(0.5):2 with boxxyerror fill solid noborder lc palette notitle");
    if (!chart->cells_have_numbers)
        return;
    text_printf(out,
                ", \\\n     data using 1:5:(digits($2)):($2 %c %.6g ? 0xFFFFFF : 0) with labels",
                axis->lower_is_better ? '>' : '<',
                axis->log ? sqrt(axis->min * axis->max) : (axis->min + axis->max) / 2);
    text_add(out, " \\\n         font face(0.8 * font_size) textcolor rgb variable notitle");
}

/* Whiskers go over bars, but under symbols, in which they would leave a white dot. */
static void add_series(Text *out, const Chart *chart, size_t index) {
    const Series *series = chart->series.items[index];
    if (series->mark == MARK_CELLS) {
        add_cells(out, chart);
        return;
    }
    bool whiskers = whiskers_show(chart, series), bars = draws_bars(chart, series);
    if (whiskers && !bars) {
        add_whiskers(out, chart, series, index);
        text_add(out, NEXT_PLOT);
    }
    text_printf(out, "data index %zu using ", index);
    add_marks(out, chart, series);
    text_add(out, series->label ? " title " : " notitle");
    if (series->label)
        add_string(out, series->label);
    if (whiskers && bars) {
        text_add(out, NEXT_PLOT);
        add_whiskers(out, chart, series, index);
    }
}

static void add_settings(Text *out, const Chart *chart) {
    const char *name = chart->name;
    text_printf(out, "# Written by sweepbench. In this folder, `gnuplot %s.gp` draws ", name);
    if (chart->for_print)
        text_add(out, "SVG, PNG and PDF.\n");
    else
        text_printf(out, "SVG and PNG;\n# `gnuplot -e pdf=1 %s.gp` draws PDF too.\n", name);
    text_printf(
        out,
        "# The next report replaces this file, so edit a copy, and give it another `output`.\n"
        "set encoding utf8\ndata = \"%s.dat\"\noutput = \"%s\"\n"
        "width = %.4g   # inches\nheight = %.4g\nfont_size = %g   # points\ndpi = %d\nfont = ",
        name, name, chart->style.width / 72, chart->style.height / 72, chart->style.font_size,
        chart->for_print ? PRINT_DPI : SCREEN_DPI);
    add_string(out, chart->style.font);
    text_add(out, "\n\n");
}

/* Each terminal has its own units for text, lines and symbols. These factors make all three give
 * the same picture, with text of the size asked for. */
static const char SVG[] =
    "\nface(size) = sprintf(\"%s,%g\", font, size * point)\n"
    "scale = font_size / 10.0\n"
    "point = 96 / 72.0   # SVG's fonts are in pixels\n"
    "set terminal svg size 96 * width, 96 * height noenhanced font face(font_size) \\\n"
    "    linewidth scale background \"white\"\n"
    "set output output.\".svg\"\nset pointsize 0.7 * scale\n\n";
static const char PNG[] =
    "point = 1\n"
    "set terminal pngcairo size dpi * width, dpi * height noenhanced font face(font_size) \\\n"
    "    fontscale dpi / 96.0 linewidth scale * dpi / 96.0 dashlength 0.6\n"
    "set output output.\".png\"\nset pointsize scale * dpi / 90.0\nreplot\n\n";
static const char PDF[] =
    "    set terminal pdfcairo size width, height noenhanced font face(font_size) fontscale 0.75 "
    "linewidth 1.5 * scale\n"
    "    set output output.\".pdf\"\n    set pointsize 0.72 * scale\n    replot\n";

void gnuplot_write_script(Text *out, const Chart *chart) {
    add_settings(out, chart);
    add_frame(out, chart);
    text_add(out, SVG);
    for (size_t i = 0; i < chart->series.count; i++) {
        text_add(out, i ? NEXT_PLOT : "plot ");
        add_series(out, chart, i);
    }
    text_printf(out, "\n\n%s%sif (exists(\"pdf\")) {\n%s}\nunset output\n", PNG,
                chart->for_print ? "pdf = 1\n" : "", PDF);
}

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
