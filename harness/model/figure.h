/* A figure that a config, or the report itself, asks for. It names columns of summary.csv, which
 * the report looks up. It has no part in any case's key, so editing it measures nothing. */
#pragma once

#include "base/memory.h"

typedef enum {
    KEY_BELOW,
    KEY_ABOVE,
    KEY_TOP_LEFT,
    KEY_TOP_RIGHT,
    KEY_BOTTOM_LEFT,
    KEY_BOTTOM_RIGHT,
    KEY_NONE
} KeyPlace;

/* By KeyPlace, and ending with NULL. Apart from "none", gnuplot has the same words. */
static const char *const key_place_names[] = {
    "below", "above", "top left", "top right", "bottom left", "bottom right", "none", NULL};

/* Lengths are in points, of which an inch has 72. Zero or NULL leaves the choice to the layout. */
typedef struct {
    double width, height, font_size;
    const char *font;
    KeyPlace key;
} FigureStyle;

/* A config cannot ask for the last of either: symbols with no line, and evenly spaced values. */
typedef enum {
    FIGURE_LINES,
    FIGURE_BARS,
    FIGURE_STACKED,
    FIGURE_HEAT_MAP,
    FIGURE_POINTS
} FigureKind;
typedef enum { FIGURE_AUTOMATIC, FIGURE_LINEAR, FIGURE_LOG, FIGURE_EVEN } FigureScale;

/* The ends of an axis. One that is not given is left to the layout. */
typedef struct {
    bool has_least, has_most;
    double least, most;
} FigureRange;

typedef struct {
    const char *text;
    const char *place; /* where the config has it, for an error: "sweep.json:12:20: y" */
} PlacedText;

typedef LIST(PlacedText) PlacedTexts;

/* What the config leaves out is zero or NULL. */
typedef struct {
    const char *name;
    const char *place; /* where the config has it, for an error */
    FigureKind kind;
    PlacedText x, value;
    PlacedTexts y, series;
    PlacedTexts where;
    FigureStyle style;
    const char *title, *x_label, *y_label, *value_label;
    NamedTexts labels;
    FigureScale x_scale, y_scale, value_scale;
    FigureRange x_range, y_range;
    bool ideal;
} FigureRequest;
