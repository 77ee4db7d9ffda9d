#include "report/characters.h"
#include "report/chart/gnuplot.h"

#include <string.h>

enum { LINE = 18, LONGEST_TITLE = 72, LONGEST_KEY = 32, KEY_SAMPLE = 44 };

/* In double quotes a backtick runs a command and @ expands a macro. The SVG terminal passes "&#"
 * through as markup, and "\U+" is read as a character even after an escaped backslash, so an
 * invisible joiner breaks both up. A tick's label is also a printf format. */
static void add_escaped(Text *out, const char *text, bool is_format) {
    while (*text) {
        uint32_t code = utf8_take_printable(&text);
        if (code == '`' || code == '@')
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

static void add_string(Text *out, Arena *arena, const char *text, size_t longest) {
    text_add_char(out, '"');
    add_escaped(out, text_shortened(arena, text, longest), false);
    text_add_char(out, '"');
}

/* Pixels from the top left corner. gnuplot only guesses the width of text, and differently for
 * each terminal, so everything is placed here. */
typedef struct {
    double left, right, top, bottom, height;
    double key_top, key_column;
    size_t key_columns;
} Frame;

static double widest_label(const Ticks *ticks) {
    double widest = 0;
    LIST_EACH (tick, *ticks)
        widest = fmax(widest, (double)text_columns(tick->label) * CHART_CHARACTER);
    return widest;
}

static size_t measure_key(const Chart *chart, Frame *frame) {
    size_t entries = 0;
    LIST_EACH (series, chart->series) {
        if (!(*series)->label)
            continue;
        double columns = fmin((double)text_columns((*series)->label), LONGEST_KEY);
        frame->key_column = fmax(frame->key_column, columns * CHART_CHARACTER + KEY_SAMPLE + 8);
        entries++;
    }
    if (!entries)
        return 0;
    size_t most = (size_t)((CHART_WIDTH - 20) / frame->key_column), rows = (entries - 1) / most + 1;
    frame->key_columns = (entries - 1) / rows + 1;
    return rows;
}

static Frame frame_of(const Chart *chart) {
    double x_label = widest_label(&chart->x.ticks);
    Frame frame = {0};
    frame.left = fmax(widest_label(&chart->y.ticks) + (chart->y.label ? 44 : 20),
                      chart->x.slanted ? 0.7 * x_label : 0);
    frame.right = CHART_WIDTH - 28 - widest_label(&chart->y.opposite);
    frame.top = 36 + (chart->subtitle && *chart->subtitle ? LINE : 0) +
                (chart->x.opposite.count ? LINE : 0);
    frame.bottom = frame.top + chart_plot_height(chart);
    frame.key_top = round(frame.bottom + 62 + (chart->x.slanted ? 0.7 * x_label : 0));
    frame.height = frame.key_top + (double)(measure_key(chart, &frame) * (LINE + 2)) + 4;
    return frame;
}

static void add_position(Text *out, const Frame *frame, double x, double y) {
    text_printf(out, " at screen %.4f, screen %.4f", x / CHART_WIDTH, 1 - y / frame->height);
}

static void add_label(Text *out, const Chart *chart, const Frame *frame, const char *text, double x,
                      double y, const char *style) {
    if (!text || !*text)
        return;
    text_add(out, "set label ");
    add_string(out, chart->arena, text, strstr(style, "rotate") ? 44 : LONGEST_TITLE);
    add_position(out, frame, x, y);
    text_printf(out, " center%s\n", style);
}

static void add_frame(Text *out, const Chart *chart, const Frame *frame) {
    text_printf(out, "set lmargin at screen %.4f\nset rmargin at screen %.4f\n",
                frame->left / CHART_WIDTH, frame->right / CHART_WIDTH);
    text_printf(out, "set tmargin at screen %.4f\nset bmargin at screen %.4f\n",
                1 - frame->top / frame->height, 1 - frame->bottom / frame->height);
    text_add(out, "set border 3 linecolor rgb \"#444444\"\n");
    text_printf(out, "set grid %s back linetype 1 linewidth 0.6 linecolor rgb \"#DDDDDD\"\n",
                chart->y.scale == SCALE_CATEGORIES ? "xtics noytics" : "noxtics ytics");
    add_label(out, chart, frame, chart->title, CHART_WIDTH / 2.0, 16, "");
    add_label(out, chart, frame, chart->subtitle, CHART_WIDTH / 2.0, 16 + LINE,
              " textcolor rgb \"#666666\"");
    add_label(out, chart, frame, chart->x.label, (frame->left + frame->right) / 2,
              frame->key_top - 15, "");
    add_label(out, chart, frame, chart->y.label, 15, (frame->top + frame->bottom) / 2,
              " rotate by 90");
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

static void add_axis(Text *out, const char *name, const char *far_name, const ChartAxis *axis) {
    bool downwards = *name == 'y' && axis->scale == SCALE_CATEGORIES;
    for (int far = 0; far <= (axis->opposite.count > 0); far++) {
        text_printf(out, "set %srange [%.12g:%.12g]\n", far ? far_name : name,
                    downwards ? axis->max : axis->min, downwards ? axis->min : axis->max);
        if (axis->log)
            text_printf(out, "set logscale %s\n", far ? far_name : name);
    }
    add_ticks(out, name, axis->slanted ? "out scale 0.5,0 rotate by 45 right" : "out scale 0.5,0",
              &axis->ticks);
    if (axis->opposite.count)
        add_ticks(out, far_name, *name == 'x' ? "scale 0 offset 0,-0.3" : "scale 0",
                  &axis->opposite);
}

static void add_style(Text *out, const Series *series) {
    static const int symbols[] = {7, 5, 9, 13, 11, 15, 6, 4, 8, 12, 10};
    int symbol = symbols[series->symbol % COUNT_OF(symbols)];
    if (series->mark == MARK_LINE)
        text_printf(out, "linespoints lw 1.6 dt %d pt %d ps size", series->dash, symbol);
    else if (series->mark == MARK_GUIDE)
        text_printf(out, "lines lw 1.1 dt %d", series->dash);
    else if (series->mark == MARK_POINTS)
        text_printf(out, "points pt %d ps size*1.2", symbol);
    else if (series->mark == MARK_DOTS)
        text_add(out, "vectors nohead lw 3");
    else
        text_add(out, "boxxyerror fill solid noborder");
    text_printf(out, " lc rgb \"%s\"", series->colour);
}

static bool is_bar(const Series *series) {
    return series->mark == MARK_BARS || series->mark == MARK_ROWS;
}

static bool has_intervals(const Series *series) {
    LIST_EACH (point, series->points)
        if (point->hi > point->lo)
            return true;
    return false;
}

/* Whiskers that would all be hidden under their symbols only make the picture larger. */
static bool whiskers_show(const Chart *chart, const Series *series) {
    const ChartAxis *axis = series->mark == MARK_ROWS ? &chart->x : &chart->y;
    LIST_EACH (point, series->points)
        if (chart_fraction(axis, point->hi) - chart_fraction(axis, point->lo) >
            (is_bar(series) ? 0.005 : 0.015))
            return true;
    return false;
}

/* A dot is a stroke three pixels long, which takes a quarter of the bytes of a symbol. */
static void add_columns(Text *out, const Chart *chart, const Series *series) {
    double stroke = (chart->x.max - chart->x.min) * 3.5 / CHART_WIDTH;
    if (series->mark == MARK_DOTS)
        text_printf(out, "($1-%.4g):2:(%.4g):(0)", stroke / 2, stroke);
    else
        text_add(out, is_bar(series) ? "1:2:5:6:7:8" : "1:2");
}

/* As arrows with flat heads: gnuplot's own error bars blank out the symbol beneath them. */
static void add_whiskers(Text *out, const Series *series, size_t index) {
    text_printf(out,
                ", \\\n     data index %zu using %s with vectors heads size screen 0.004,90 fixed "
                "lc rgb \"%s\" notitle",
                index,
                series->mark == MARK_ROWS ? "3:($4 > $3 ? $2 : NaN):($4-$3):(0)"
                                          : "($4 > $3 ? $1 : NaN):3:(0):($4-$3)",
                is_bar(series) ? "#666666" : series->colour);
}

static void add_series(Text *out, const Chart *chart, const Frame *frame, size_t index,
                       size_t key_entry) {
    const Series *series = chart->series.items[index];
    text_printf(out, "data index %zu using ", index);
    add_columns(out, chart, series);
    text_add(out, " with ");
    add_style(out, series);
    if (series->label && frame->key_columns) {
        size_t row = key_entry / frame->key_columns, column = key_entry % frame->key_columns;
        double left = (CHART_WIDTH - frame->key_column * (double)frame->key_columns) / 2;
        text_add(out, " title ");
        add_string(out, chart->arena, series->label, LONGEST_KEY);
        add_position(out, frame, left + frame->key_column * (double)column + KEY_SAMPLE,
                     frame->key_top + 10 + (double)(row * (LINE + 2)));
    } else {
        text_add(out, " notitle");
    }
    if (whiskers_show(chart, series))
        add_whiskers(out, series, index);
}

static void add_plot(Text *out, const Chart *chart, const Frame *frame) {
    LIST_EACH (mark, chart->x.opposite)
        text_printf(out,
                    "set arrow from first %.12g, graph 0 to first %.12g, graph 1 nohead back "
                    "lc rgb \"#BBBBBB\"\n",
                    mark->at, mark->at);
    text_add(out, "set key Left reverse samplen 2.5\n\nplot ");
    for (size_t i = 0, key_entry = 0; i < chart->series.count; i++) {
        text_add(out, i ? ", \\\n     " : "");
        add_series(out, chart, frame, i, key_entry);
        key_entry += chart->series.items[i]->label != NULL;
    }
    text_add(out, "\n\n");
}

void gnuplot_write_script(Text *out, const Chart *chart) {
    const char *name = chart->name;
    Frame frame = frame_of(chart);
    text_printf(out,
                "# Written by sweepbench. In this folder, `gnuplot %s.gp` draws SVG and PNG;\n"
                "# `gnuplot -e pdf=1 %s.gp` draws PDF too.\n"
                "set encoding utf8\ndata = \"%s.dat\"\n",
                name, name, name);
    text_printf(out,
                "set terminal svg size %d,%.0f noenhanced font \"sans-serif,%d\" background "
                "\"white\"\nset output \"%s.svg\"\nsize = 0.7\n\n",
                CHART_WIDTH, frame.height, CHART_FONT, name);
    add_frame(out, chart, &frame);
    add_axis(out, "x", "x2", &chart->x);
    add_axis(out, "y", "y2", &chart->y);
    add_plot(out, chart, &frame);
    text_printf(out,
                "set terminal pngcairo size %.0f,%.0f noenhanced font \"sans-serif,12\" "
                "linewidth 1.25\nset output \"%s.png\"\nsize = 1.3\nreplot\n\n",
                CHART_WIDTH * 1.25, frame.height * 1.25, name);
    text_printf(out,
                "if (exists(\"pdf\")) {\n"
                "    set terminal pdfcairo size %.2fin,%.2fin noenhanced font \"sans-serif,12\"\n"
                "    set output \"%s.pdf\"\n    size = 0.6\n    replot\n}\nunset output\n",
                CHART_WIDTH / 110.0, frame.height / 110, name);
}

static void add_point(Text *out, const Chart *chart, const Series *series,
                      const ChartPoint *point) {
    double value = series->mark == MARK_ROWS ? point->x : point->y, half = series->thickness / 2;
    text_printf(out, "%.12g %.6g", point->x, point->y);
    if (has_intervals(series) || is_bar(series))
        text_printf(out, " %.6g %.6g", fmin(point->lo, value), fmax(point->hi, value));
    if (series->mark == MARK_BARS)
        text_printf(out, " %.6g %.6g %.6g %.6g", point->x - half, point->x + half, chart->y.min,
                    point->y);
    if (series->mark == MARK_ROWS)
        text_printf(out, " %.6g %.6g %.6g %.6g", fmax(point->from, chart->x.min), point->x,
                    point->y - half, point->y + half);
    text_add_char(out, '\n');
}

void gnuplot_write_data(Text *out, const Chart *chart) {
    text_add(out, "# x, y; then the 95% interval; then a bar's left, right, bottom and top\n");
    LIST_EACH (series, chart->series) {
        text_add(out, series == chart->series.items ? "" : "\n\n");
        LIST_EACH (point, (*series)->points)
            add_point(out, chart, *series, point);
    }
}
