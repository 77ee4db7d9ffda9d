/* An axis: a parameter that a sweep varies. */
#ifndef MODEL_AXIS_H
#define MODEL_AXIS_H

#include "base/memory.h"

enum { MAX_AXES = 32 };

/* The built-in axes, and one kind for every axis of the user's. */
typedef enum {
    AXIS_RESOLUTION,
    AXIS_ITERATIONS,
    AXIS_REGION,
    AXIS_SIZE,
    AXIS_THREADS,
    AXIS_SCHEDULE,
    AXIS_BLOCK_SIZE,
    AXIS_GRID_SIZE,
    AXIS_USER
} AxisKind;

/* Once cases are expanded, equal values of an axis are one object: compare pointers. */
typedef struct {
    const char *text; /* canonical: "1000x1000", "8", "dynamic", "-2.5,1,-1.25,1.25" */
    double number;    /* x * y for a pair (pixels, threads in a block); NAN for words and regions */
    int x, y;         /* the sides of a resolution, block or grid */
    size_t position;  /* in Axis.values */
} AxisValue;

typedef LIST(AxisValue *) AxisValues;

typedef struct {
    const char *name; /* the placeholder and the CSV column: "resolution" */
    const char *key;  /* as a config spells it: "resolutions" */
    AxisKind kind;
    bool tuning;       /* says how to compute; otherwise it is a problem axis and says what */
    AxisValues given;  /* as the config has them, "cores" and "max" unresolved; may be empty */
    AxisValues values; /* what the cases use, in the config's order */
} Axis;

#endif
