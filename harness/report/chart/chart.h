/* A chart as a plain value. All strings are plain text.
 *
 * Most charts are drawn from a figure (figure.h). Any other is made in three steps. chart_new gives
 * an empty one. The maker labels its axes and adds series of points, in the data's own units.
 * chart_finish (layout.c) then chooses units, ranges and ticks, places the bars and adds it to a
 * list, which gnuplot_script.c later writes out.
 *
 *   Lines        Series of MARK_LINE.
 *   Grouped bars A category for each group on x, and a series of MARK_BARS for each member.
 *   Stacked bars The same with `stacked` set; each point is then the length of its own part.
 *   Lying bars   The categories on y, and series of MARK_ROWS, whose points have y first.
 *   A heat map   Categories on both x and y, one series of MARK_CELLS, and a label on `colour`. */
#pragma once

#include "analysis/estimate.h"
#include "model/figure.h"
#include "model/sweep.h"

/* There are this many colours, and more lines than that cannot be told apart anyway. */
enum { MOST_SERIES = 16 };
/* A curved guide is drawn as this many straight pieces. */
enum { GUIDE_STEPS = 24 };

typedef enum {
    MARK_LINE,   /* joined symbols with intervals */
    MARK_POINTS, /* symbols alone */
    MARK_DOTS,   /* small ones for many points, on a linear x axis */
    MARK_GUIDE,  /* a thin line: an ideal, a fit or a limit */
    MARK_BARS,   /* upright bars, which become symbols if their axis is logarithmic */
    MARK_ROWS,   /* the same lying down, so that x is the value */
    MARK_CELLS   /* the cells of a heat map */
} Mark;

typedef enum { DASH_NONE = 1, DASH_LONG, DASH_DOTTED, DASH_MIXED } Dash;

typedef struct {
    double place; /* where it is along x, or along y for MARK_ROWS */
    Estimate value;
    double row;     /* of a cell */
    double base;    /* where a bar begins; chart_finish fills it */
    bool after_gap; /* no line joins it to the point before */
} ChartPoint;

typedef struct {
    const char *label; /* NULL keeps it out of the key */
    Mark mark;
    const char *colour; /* "#RRGGBB" */
    size_t symbol;      /* any number; neighbours differ */
    Dash dash;
    LIST(ChartPoint) points;
    bool in_gap; /* the last point offered had no value */
    /* chart_finish places a bar within its category with these. */
    double offset, thickness;
} Series;

typedef struct {
    double at;
    const char *label;
} Tick;

typedef LIST(Tick) Ticks;

typedef enum {
    SCALE_FROM_ZERO, /* logarithmic instead if the values span a wide range */
    SCALE_TIGHT,     /* the same, but it need not begin at zero */
    SCALE_LINEAR,    /* from zero, whatever the range */
    SCALE_LOG,
    SCALE_CATEGORIES /* see chart_add_category */
} Scale;

/* The unit in which values are drawn under a user's label. */
typedef struct {
    const char *name; /* without a multiple that the label puts beside it */
    double factor;    /* which converts the data to it */
    bool is_named;    /* the label has it */
    bool is_plain;    /* and has nothing beside it that may be an unread part of it */
} LabelUnit;

typedef struct {
    const char *label;
    Scale scale;
    double wide_range;    /* the ratio of values that counts as wide; 0 leaves it to the layout */
    const char *unit;     /* the data's, or NULL; chart_finish names it, or for "s" a fitting one */
    bool label_is_final;  /* the data are converted to the unit that the label names, if any */
    bool lower_is_better; /* a heat map gives the best cells the brightest colour */
    Ticks ticks;          /* by rising value; if there are none, chart_finish picks round ones */
    Ticks opposite;       /* on the far side: above the chart each has a line, as a mark */
    FigureRange range;    /* in the unit that a final label names, or else in the data's */
    /* chart_finish fills these. */
    double min, max;
    bool log, slanted;
    LabelUnit drawn_in; /* if it has a unit and a final label */
} ChartAxis;

typedef struct {
    Arena *arena;     /* owns or outlives everything here */
    const char *name; /* the stem of its files: letters, digits, ".", "-" and "_" only */
    const char *title, *subtitle, *caption; /* the caption is for the page only */
    FigureStyle style;                      /* chart_finish fills in what is zero */
    bool for_print; /* it always gets a PDF, and its PNG has a printer's resolution */
    bool stacked;
    ChartAxis x, y, colour;
    LIST(Series *) series;
    /* chart_finish fills these. */
    size_t key_columns;
    double left_margin; /* in characters; 0 leaves it to gnuplot */
    bool cells_have_numbers;
    bool cramped; /* the text leaves too little room for the plot */

    bool drawn; /* its pictures have been written */
} Chart;

typedef LIST(Chart *) Charts;

extern const char CHART_GREY[];

/* "metrics" for number 1, then "metrics-2" and so on. */
const char *chart_name(Arena *arena, const char *stem, size_t number);
Chart *chart_new(Arena *arena, const char *name, const char *title);
/* With a NULL colour, the series gets a colour and a symbol that no other in the chart has. */
Series *chart_add_series(Chart *chart, const char *label, Mark mark, const char *colour);
/* The series has the colour and symbol that the variant has in every chart, unless another series
 * in the key already has them. */
Series *chart_add_variant(Chart *chart, const char *label, Mark mark, const Variant *variant);
/* A value that does not exist adds no point, and leaves a gap in a line. */
void chart_add_point(Chart *chart, Series *series, double x, Estimate y);
void chart_add_plain_point(Chart *chart, Series *series, double x, double y);
void chart_add_cell(Chart *chart, Series *series, double x, double y, Estimate value);
void chart_add_tick(Chart *chart, Ticks *ticks, double at, const char *label);
/* Makes the axis one of categories, adds one, and returns its place: 0, 1, 2 and so on. */
double chart_add_category(Chart *chart, ChartAxis *axis, const char *label);
/* Adds to the subtitle that `left_out` lines or bars did not fit, if any did not. */
void chart_note_left_out(Chart *chart, size_t left_out);
/* Lays the chart out and adds it to the list. A chart with fewer than two points of data says no
 * more than a table does, so it is left out unless it is for print. Says whether it was added. */
bool chart_finish(Chart *chart, Charts *charts);

bool series_is_bars(const Series *series);
/* The axis along which the series' values lie. */
const ChartAxis *series_value_axis(const Chart *chart, const Series *series);
/* Fits the axis to the chart's points, converting them to its unit, for chart_finish. An axis
 * that has no ticks gets about `ticks` round ones. */
void scale_fit(Chart *chart, ChartAxis *axis, int ticks);
/* The unit in the label that `unit` converts to, as in "Time (ms), lower is better", "t / ms" or
 * "Rate in 10^6 cells/s". If there is none, the result is `unit` itself. */
LabelUnit unit_in_label(Arena *arena, const char *label, const char *unit);
/* How far along a finished axis a value lies, from 0 to 1. */
double chart_fraction(const ChartAxis *axis, double at);
/* Whether two finished charts have the same points, to within what the eye can tell. */
bool charts_look_alike(const Chart *a, const Chart *b);
