/* Lays a chart out. gnuplot places the title, the labels and the key, and sizes the margins to
 * suit, so that a script can be edited by hand. It does not keep text from colliding, though. So
 * the room that it will leave for the plot is estimated here, and ticks are thinned or slanted and
 * titles are wrapped to fit that. Lengths are in points. */
#include "report/chart/chart.h"
#include "report/words/characters.h"

#include <string.h>

enum { DEFAULT_WIDTH = 420, DEFAULT_FONT_SIZE = 10, LONGEST_TICK = 18, LONGEST_NAME = 44 };
/* The width of an average character and the height of a line, as multiples of the font's size. */
static const double CHARACTER = 0.62, LINE = 1.5;
static const double DEFAULT_PLOT_SHAPE = 0.5, SHARE_FOR_BARS = 0.8;

typedef struct {
    Chart *chart;
    double character, line;
    double plot_width, plot_height;
} Layout;

static bool has_text(const char *text) {
    return text && *text;
}

static bool is_heat_map(const Chart *chart) {
    return chart->series.items[0]->mark == MARK_CELLS;
}

/* Returns the number of points of data that are left. */
static size_t drop_empty_series(Chart *chart) {
    size_t kept = 0, points = 0;
    LIST_EACH (series, chart->series) {
        if ((*series)->points.count) {
            points += (*series)->mark == MARK_GUIDE ? 0 : (*series)->points.count;
            chart->series.items[kept++] = *series;
        }
    }
    chart->series.count = kept;
    return points;
}

/* Returns the end of the last bar at this place among the series before `end`, or NAN. */
static double bar_before(const Chart *chart, Series *const *end, double place) {
    while (end-- > chart->series.items)
        LIST_EACH (point, (*end)->points)
            if (series_is_bars(*end) && point->place == place)
                return point->value.value;
    return NAN;
}

static void stack_bars(Chart *chart) {
    LIST_EACH (series, chart->series) {
        LIST_EACH (point, (*series)->points) {
            double base = bar_before(chart, series, point->place);
            if (series_is_bars(*series) && !isnan(base)) {
                point->base = base;
                point->value = (Estimate){base + point->value.value, NAN, NAN};
            }
        }
    }
}

/* Bars that share a category stand side by side unless they are stacked. Returns how many do. */
static size_t group_bars(Chart *chart) {
    size_t count = 0, index = 0;
    bool shared = false;
    LIST_EACH (series, chart->series) {
        if (!series_is_bars(*series))
            continue;
        count++;
        LIST_EACH (point, (*series)->points)
            shared = shared || !isnan(bar_before(chart, series, point->place));
    }
    bool grouped = shared && !chart->stacked;
    LIST_EACH (series, chart->series) {
        if (!series_is_bars(*series))
            continue;
        double slot = SHARE_FOR_BARS / (double)(grouped ? count : 1);
        (*series)->thickness = 0.88 * slot;
        (*series)->offset = grouped ? ((double)index++ + 0.5) * slot - SHARE_FOR_BARS / 2 : 0;
    }
    return grouped ? count : 1;
}

static double widest_label(const Layout *layout, const Ticks *ticks) {
    double widest = 0;
    LIST_EACH (tick, *ticks)
        widest = fmax(widest, (double)text_columns(tick->label) * layout->character);
    return widest;
}

static void shorten_labels(Chart *chart, Ticks *ticks, size_t columns) {
    LIST_EACH (tick, *ticks)
        tick->label = text_shortened(chart->arena, tick->label, columns);
}

/* The width that an axis and its label take beside the plot. */
static double side_width(const Layout *layout, const ChartAxis *axis) {
    return widest_label(layout, &axis->ticks) + widest_label(layout, &axis->opposite) +
           2 * layout->character + (has_text(axis->label) ? 1.3 * layout->line : 0);
}

static bool ticks_collide(const Layout *layout, const ChartAxis *axis, const Tick *a, const Tick *b,
                          bool side_by_side) {
    double length = axis == &layout->chart->x ? layout->plot_width : layout->plot_height;
    double distance = length * fabs(chart_fraction(axis, b->at) - chart_fraction(axis, a->at));
    if (!side_by_side)
        return distance < (axis->slanted ? 1.1 : 0.8) * layout->line;
    return distance <
           (double)(text_columns(a->label) + text_columns(b->label) + 1) * layout->character / 2;
}

/* Drops each tick that is off the axis or too near the one before. The last of the scale stays. */
static void thin_out(const Layout *layout, const ChartAxis *axis, Ticks *ticks, bool side_by_side) {
    size_t kept = 0;
    for (size_t i = 0; i < ticks->count; i++) {
        const Tick *tick = &ticks->items[i], *last = &ticks->items[ticks->count - 1];
        if (tick->at < axis->min || tick->at > axis->max ||
            (kept && ticks_collide(layout, axis, &ticks->items[kept - 1], tick, side_by_side)) ||
            (ticks == &axis->ticks && tick != last &&
             ticks_collide(layout, axis, tick, last, side_by_side)))
            continue;
        ticks->items[kept++] = *tick;
    }
    ticks->count = kept;
}

/* Numbers between two labels can be guessed, but names and long sizes cannot. */
static bool needs_slant(const Layout *layout, const ChartAxis *axis) {
    for (size_t i = 1; i < axis->ticks.count; i++) {
        const Tick *tick = &axis->ticks.items[i];
        bool named = axis->scale == SCALE_CATEGORIES || text_columns(tick->label) > 7;
        if (named && ticks_collide(layout, axis, tick - 1, tick, true))
            return true;
    }
    return false;
}

/* Breaks the text at spaces into lines no wider than `width`, and adds their number to `lines`. */
static const char *wrapped(const Layout *layout, const char *text, double width, size_t *lines) {
    if (!has_text(text))
        return NULL;
    Arena *arena = layout->chart->arena;
    size_t most = (size_t)fmax(12, width / (0.92 * layout->character)), used = 0;
    Text out = {0};
    text_add_one_line(&out, text_shortened(arena, text, 3 * most));
    char *rest = text_finish(&out, arena);
    for (char *word; (word = strsep(&rest, " "));) {
        const char *shown = text_shortened(arena, word, most);
        bool fits = out.length && used + 1 + text_columns(shown) <= most;
        text_printf(&out, "%s%s", fits ? " " : out.length ? "\n" : "", shown);
        used = (fits ? used + 1 : 0) + text_columns(shown);
        *lines += !fits;
    }
    return text_finish(&out, arena);
}

/* Chooses the key's columns, and returns the number of rows that it takes outside the plot. */
static size_t lay_out_key(const Layout *layout) {
    Chart *chart = layout->chart;
    size_t entries = 0, widest = 0;
    size_t longest =
        (size_t)fmin(LONGEST_NAME, fmax(8, layout->plot_width / layout->character - 4));
    LIST_EACH (series, chart->series) {
        if (!(*series)->label)
            continue;
        (*series)->label = text_shortened(chart->arena, (*series)->label, longest);
        size_t columns = text_columns((*series)->label);
        widest = columns > widest ? columns : widest;
        entries++;
    }
    if (!entries)
        chart->style.key = KEY_NONE;
    if (chart->style.key != KEY_BELOW && chart->style.key != KEY_ABOVE)
        return 0;
    size_t most = (size_t)fmax(1, layout->plot_width / ((double)(widest + 5) * layout->character));
    size_t rows = (entries - 1) / most + 1;
    chart->key_columns = (entries - 1) / rows + 1;
    return rows;
}

/* Lays out all that is above and below the plot, and returns its height. */
static double lay_out_top_and_bottom(const Layout *layout) {
    Chart *chart = layout->chart;
    ChartAxis *x = &chart->x;
    shorten_labels(chart, &x->ticks, LONGEST_TICK);
    x->slanted = needs_slant(layout, x);
    thin_out(layout, x, &x->ticks, !x->slanted);
    thin_out(layout, x, &x->opposite, true);
    size_t lines = 2 + (x->opposite.count > 0) + lay_out_key(layout);
    chart->title = wrapped(layout, chart->title, layout->plot_width, &lines);
    chart->subtitle = wrapped(layout, chart->subtitle, layout->plot_width, &lines);
    x->label = wrapped(layout, x->label, layout->plot_width, &lines);
    return (double)(lines + (chart->title || chart->subtitle)) * layout->line +
           (x->slanted ? 0.7 * widest_label(layout, &x->ticks) : 0);
}

/* gnuplot makes room for slanted labels on the wrong side, so then the margin is given. */
static double left_margin(const Layout *layout) {
    const ChartAxis *x = &layout->chart->x;
    if (!x->slanted)
        return 0;
    const char *label = layout->chart->y.label;
    double margin =
        side_width(layout, &layout->chart->y) + (label && strchr(label, '\n') ? layout->line : 0);
    LIST_EACH (tick, x->ticks)
        margin = fmax(margin, 0.75 * (double)text_columns(tick->label) * layout->character -
                                  chart_fraction(x, tick->at) * layout->plot_width);
    return ceil(margin / layout->character);
}

static double natural_plot_height(const Layout *layout, size_t bars_in_group) {
    const Chart *chart = layout->chart;
    double usual = DEFAULT_PLOT_SHAPE * chart->style.width;
    if (chart->y.scale != SCALE_CATEGORIES)
        return usual;
    double row = layout->line * fmax(1.45, 0.7 * (double)bars_in_group);
    double rows = row * (double)chart->y.ticks.count;
    return is_heat_map(chart) ? fmin(fmax(rows, 0.8 * usual), 2 * usual) : rows + layout->line;
}

/* The script writes a cell's number with three digits or more, and a little smaller than other
 * text. */
static bool numbers_fit_cells(const Layout *layout) {
    const Chart *chart = layout->chart;
    double columns =
        fmax(chart->colour.min < 0.1 ? 6 : 4, ceil(log10(fabs(chart->colour.max) + 1)));
    return layout->plot_width / (chart->x.max - chart->x.min) >
               0.85 * columns * layout->character &&
           layout->plot_height / (chart->y.max - chart->y.min) > 0.65 * layout->line;
}

static void lay_out(Chart *chart) {
    FigureStyle *style = &chart->style;
    Layout layout = {chart, CHARACTER * style->font_size, LINE * style->font_size, 0, 0};
    bool heat_map = is_heat_map(chart);
    size_t bars_in_group = group_bars(chart), unused = 0;
    double height = style->height ? style->height : 0.7 * style->width;
    int upright_ticks = (int)fmin(7, fmax(3, height / (2.4 * layout.line)));
    scale_fit(chart, &chart->y, upright_ticks);
    shorten_labels(chart, &chart->y.ticks, (size_t)(0.42 * style->width / layout.character));
    layout.plot_width = style->width - side_width(&layout, &chart->y) - 2 * layout.character;
    if (heat_map) {
        scale_fit(chart, &chart->colour, upright_ticks);
        layout.plot_width -= side_width(&layout, &chart->colour) + 2 * layout.character;
    }
    scale_fit(chart, &chart->x, (int)fmin(8, fmax(3, layout.plot_width / (8 * layout.character))));

    double margins = lay_out_top_and_bottom(&layout);
    layout.plot_height =
        style->height ? style->height - margins : natural_plot_height(&layout, bars_in_group);
    style->height = layout.plot_height + margins;
    chart->cramped = fmin(layout.plot_width, layout.plot_height) < 2.5 * layout.line;
    thin_out(&layout, &chart->y, &chart->y.ticks, false);
    double upright = layout.plot_height + layout.line;
    chart->y.label = wrapped(&layout, chart->y.label, upright, &unused);
    chart->colour.label = wrapped(&layout, chart->colour.label, upright, &unused);
    chart->left_margin = left_margin(&layout);
    chart->cells_have_numbers = heat_map && numbers_fit_cells(&layout);
}

bool chart_finish(Chart *chart, Charts *charts) {
    if (drop_empty_series(chart) < (chart->for_print ? 1 : 2))
        return false;
    FigureStyle *style = &chart->style;
    style->width = style->width ? style->width : DEFAULT_WIDTH;
    style->font_size = style->font_size ? style->font_size : DEFAULT_FONT_SIZE;
    style->font = style->font ? style->font : "sans-serif";
    if (chart->stacked)
        stack_bars(chart);
    lay_out(chart);
    list_push(chart->arena, charts, chart);
    return true;
}
