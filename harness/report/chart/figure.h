/* A figure: columns of summary.csv drawn against each other for a set of cases. The config's
 * figures and the report's ordinary charts are both made this way.
 *
 * The maker names the columns and adds the cases. figure_draw sorts them into a grid, with a row
 * for each series and a column for each place along x, and gives a chart that is not yet laid out.
 * The maker can add to that, as a fit or a mark, before chart_finish. */
#pragma once

#include "report/chart/chart.h"
#include "report/columns/grid.h"

typedef struct {
    Arena *arena;
    const Sweep *sweep;
    FigureRequest request;        /* only its looks count here, not its columns and conditions */
    const SummaryColumn *x, *row; /* only a heat map has rows */
    ColumnRefs values, series;    /* the values share a unit */
    SummaryRefs cases;
    const char *subtitle, *caption; /* may be NULL */
    bool for_print;                 /* what is left out goes into `notices`, not the subtitle */
    bool lying;                     /* bars lie down, so that long names can be read */
    bool has_gaps;                  /* a line breaks at each place where it has no point */
    size_t most_places;             /* along x; 0 is no limit */
    size_t left_out;                /* series and places, by the maker and by figure_draw */
    /* Unless this is 0, bars of speedups over that many benchmarks end in their geometric mean. */
    size_t fewest_in_mean;

    /* figure_draw fills these. With one value and no stacks, the chart's series are the rows. */
    Chart *chart;
    Grid grid;
    SummaryRefs places; /* a case for each tick of the axis that `x` is on */
    Strings notices, remarks;
    unsigned flags; /* of the cases shown */
} Figure;

/* A figure along an axis or, for an axis of -1, by variant. */
Figure figure_along(Arena *arena, const Sweep *sweep, int axis, FigureRequest request);
void figure_add_value(Figure *figure, SummaryColumn column);
/* Gives it a series for each value on these axes, and for each variant if `by_variant`. */
void figure_split(Figure *figure, bool by_variant, uint32_t axes);
/* Adds the case if it is ok and has something to show. It may be NULL. */
void figure_add_case(Figure *figure, const Summary *summary);
void figure_rename_variant(Figure *figure, const Variant *variant, const char *label);
/* Calls each variant that skips work or is less precise so. */
void figure_remark_on_variants(Figure *figure);
/* The chart has no series if the figure has no cases. */
Chart *figure_draw(Figure *figure);

/* An axis for the column's values, with its name and unit. */
ChartAxis chart_axis_of(Arena *arena, SummaryColumn column);

/* ideal.c has these. */
/* Whether x is the scaling axis, or one behind it. */
bool figure_counts_workers(const Figure *figure);
/* Says why the figure's columns can have no ideal, or gives NULL. */
const char *figure_ideal_obstacle(const Figure *figure);
void figure_draw_ideals(Figure *figure, const char *label);
