/* Sorts the cases of a config's figure into its series and places. */
#ifndef REPORT_TOPICS_FIGURES_POINTS_H
#define REPORT_TOPICS_FIGURES_POINTS_H

#include "report/topics/figures/columns.h"

/* One value along the figure's x axis, or one row of a heat map. */
typedef struct {
    const char *label;
    double number; /* NAN for a word */
    double order;
    size_t index; /* among the figure's others, once they are sorted */
} Position;

typedef LIST(Position *) Positions;

typedef struct {
    const Position *x, *row; /* there is no row outside a heat map */
    const Summary *summary;
} FigurePoint;

typedef struct {
    const char *label;      /* empty if the figure has only this one */
    const Variant *variant; /* that of its first point */
    LIST(FigurePoint *) points;
} FigureSeries;

typedef struct {
    Positions xs, rows;
    LIST(FigureSeries *) series;
    bool one_series_a_variant;
    bool chose_tunings; /* some point is the best of several cases */
} FigurePoints;

bool figure_points_collect(Arena *arena, const Analysis *analysis, const FigureRequest *request,
                           const FigureColumns *columns, FigurePoints *points, Error *error);
/* What the figure's "labels" call this text, or `otherwise`. */
const char *figure_label(const FigureRequest *request, const char *text, const char *otherwise);

#endif
