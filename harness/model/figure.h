/* A figure that a config asks for. It names columns of summary.csv, which the report looks up. It
 * has no part in any case's key, so editing it measures nothing. */
#ifndef MODEL_FIGURE_H
#define MODEL_FIGURE_H

typedef enum {
    KEY_BELOW,
    KEY_ABOVE,
    KEY_TOP_LEFT,
    KEY_TOP_RIGHT,
    KEY_BOTTOM_LEFT,
    KEY_BOTTOM_RIGHT,
    KEY_NONE
} KeyPlace;

/* Lengths are in points, of which an inch has 72. Zero or NULL leaves the choice to the layout. */
typedef struct {
    double width, height, font_size;
    const char *font;
    KeyPlace key;
} FigureStyle;

#endif
