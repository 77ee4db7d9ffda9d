/* A chart as a plain value. All strings are plain text; gnuplot_script.c is its writer. */
#ifndef REPORT_CHART_CHART_H
#define REPORT_CHART_CHART_H

#include "analysis/estimate.h"
#include "model/sweep.h"

/* In SVG pixels. */
enum { CHART_WIDTH = 640, CHART_FONT = 13, CHART_CHARACTER = 8 };
/* There are this many colours, and more lines than that cannot be told apart anyway. */
enum { MOST_SERIES = 16 };

typedef enum {
    MARK_LINE,   /* joined symbols with intervals */
    MARK_POINTS, /* symbols alone */
    MARK_DOTS,   /* small ones for many points, on a linear x axis */
    MARK_GUIDE,  /* a thin line: an ideal, a fit or a limit */
    MARK_BARS,   /* upright, from the bottom of the chart */
    MARK_ROWS    /* bars that lie from `from` to x; the interval is of x */
} Mark;

typedef enum { DASH_NONE = 1, DASH_LONG, DASH_DOTTED, DASH_MIXED } Dash;

typedef struct {
    double x, y;
    double lo, hi; /* NAN without an interval */
    double from;   /* for MARK_ROWS; NAN is the left edge */
} ChartPoint;

typedef struct {
    const char *label; /* NULL keeps it out of the key */
    Mark mark;
    const char *colour; /* "#RRGGBB" */
    size_t symbol;      /* any number; neighbours differ */
    Dash dash;
    double thickness; /* of bars, in the units of their axis */
    LIST(ChartPoint) points;
} Series;

typedef struct {
    double at;
    const char *label;
} Tick;

typedef LIST(Tick) Ticks;

typedef enum {
    SCALE_FROM_ZERO, /* logarithmic instead if the values span a wide range */
    SCALE_TIGHT,     /* likewise */
    SCALE_LINEAR,    /* from zero, whatever the range */
    SCALE_LOG,
    SCALE_CATEGORIES /* ticks at 0, 1, 2, ... */
} Scale;

typedef struct {
    const char *label;
    Scale scale;
    bool seconds;   /* chart_finish picks a unit, converts the values and adds it to the label */
    Ticks ticks;    /* by rising value; if there are none, chart_finish picks round ones */
    Ticks opposite; /* on the far side: above the chart each has a line, as a mark */
    /* Filled by chart_finish, but for a linear `max` that is given. */
    double min, max;
    bool log, slanted;
} ChartAxis;

typedef struct {
    Arena *arena;                           /* owns or outlives everything here */
    const char *name;                       /* the stem of its files: ours, never a user's text */
    const char *title, *subtitle, *caption; /* the caption is for the page only */
    ChartAxis x, y;
    LIST(Series *) series;
    bool drawn; /* its pictures have been written */
} Chart;

typedef LIST(Chart *) Charts;

extern const char CHART_GREY[];

Chart *chart_new(Arena *arena, const char *name, const char *title);
Series *chart_add_series(Chart *chart, const char *label, Mark mark, const char *colour);
/* In the colour and symbol that the variant has in every chart. */
Series *chart_add_variant(Chart *chart, const char *label, Mark mark, const Variant *variant);
/* Each adds nothing for a value that does not exist. */
void chart_add_point(Chart *chart, Series *series, double x, Estimate y);
void chart_add_plain_point(Chart *chart, Series *series, double x, double y);
void chart_add_row(Chart *chart, Series *series, double y, double from, Estimate x);
void chart_add_tick(Chart *chart, Ticks *ticks, double at, const char *label);
/* Sets ranges, scales and ticks so that no labels overlap, and adds the chart to the list, unless
 * it has nothing but guides to show. */
void chart_finish(Chart *chart, Charts *charts);

/* How far along a finished axis a value lies, from 0 to 1. */
double chart_fraction(const ChartAxis *axis, double at);
/* The height of the plotting area. */
int chart_plot_height(const Chart *chart);
const char *variant_colour(const Variant *variant);

#endif
