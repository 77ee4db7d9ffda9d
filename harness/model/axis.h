/* An axis: a parameter that a sweep varies. The harness knows none by name. It goes by each one's
 * type and role, which a catalogue or the config declares. */
#pragma once

#include "base/memory.h"

#include <stdint.h>

/* A set of axes is a uint32_t, in which bit i stands for Sweep.axes.items[i]. */
enum { MAX_AXES = 32 };
#define ALL_AXES UINT32_MAX

typedef enum {
    AXIS_ANY,    /* numbers or text, as under "axes" and "tuning" */
    AXIS_COUNT,  /* whole numbers from 1 */
    AXIS_NUMBER, /* finite numbers */
    AXIS_PAIR,   /* two counts, such as 16x8 */
    AXIS_CHOICE, /* one of a few words */
    AXIS_BOX     /* xmin, xmax, ymin and ymax */
} AxisType;

typedef enum {
    AXIS_PLAIN,
    AXIS_IS_SIZE,    /* the work is proportional to its number */
    AXIS_IS_WORKERS, /* it counts workers, and is the scaling axis unless the config names one */
    AXIS_IS_THREADS, /* it counts the threads of a process; only `threads` has this role */
    AXIS_IS_MACHINE, /* it names the machine, in a report that shows several side by side */
    AXIS_IS_REVISION /* it names the revision of the source; see model/revision.h */
} AxisRole;

/* A number or a piece of text. At least one of the two is there. */
typedef struct {
    const char *text;
    double number; /* NAN if it is not a number */
} Scalar;

/* Something that goes with a value, as {job.steps} does with {job}. */
typedef struct {
    const char *name;
    Scalar value;
} LinkedValue;

typedef LIST(LinkedValue) LinkedValues;

/* An expression, which cases/space.h compiles. */
typedef struct {
    const char *text;
    const char *place; /* begins a message about it: "sweep.json:3:20: where: " */
} Formula;

typedef LIST(Formula) Formulas;

/* In cases, equal values of an axis are one object, so pointers can be compared. */
typedef struct {
    const char *text;           /* canonical: "1000x1000", "8", "dynamic", "-2.5,1,-1.25,1.25" */
    double number;              /* x * y for a pair; NAN for words and boxes */
    int x, y;                   /* the sides of a pair */
    const LinkedValues *linked; /* NULL if there are none */
    size_t order;               /* rises in the order in which the config names values */
    size_t position;            /* in Axis.values, once a case has it */
} AxisValue;

typedef LIST(AxisValue *) AxisValues;

/* What "cores" and "max" mean. They are not known until there is a machine to run on. */
typedef enum { CPUS_NONE, CPUS_PHYSICAL, CPUS_LOGICAL } CpuCount;

/* A value as a config gives it. */
typedef struct {
    AxisValue value;
    CpuCount stands_for; /* if set, this count takes the place of `value` */
    CpuCount at_most;    /* if set, the value is dropped where it exceeds this count */
} GivenValue;

typedef LIST(GivenValue) GivenValues;

typedef struct {
    const char *name; /* the placeholder and the CSV column: "resolution" */
    const char *key;  /* as a config spells it: "resolutions" */
    AxisType type;
    AxisRole role;
    bool tuning;     /* says how to compute; otherwise it is a problem axis and says what */
    bool overridden; /* --set gave its values */
    bool declared;   /* its key is at the config's top level, not under "axes" or "tuning" */

    const char *label;    /* for a chart: "Resolution (pixels)"; NULL if the name serves */
    const char *quantity; /* what its number counts: "pixels"; NULL if the name serves */
    bool quiet;           /* charts name its value only if it has several */

    double most;          /* the largest count, or the most that a value or a side can grow to */
    const char *sides[2]; /* the placeholders for a pair's x and y, or NULL */
    bool square;          /* one number n stands for the pair n x n, and not n x 1 */
    Strings choices;
    bool chunked; /* a choice can be followed by a comma and a count */

    /* A derived axis is worked out from the axes in this set, so it is neither swept nor a part of
     * a case's identity or problem. The set is empty for any other axis. A constant rests on
     * itself. */
    uint32_t derived_from;
    Formula formula; /* of a derived axis */

    GivenValues given; /* empty if the config leaves the axis to its variants' defaults */
    AxisValues values; /* what the cases use, in the config's order */
} Axis;

AxisValue axis_pair(Arena *arena, int x, int y);
AxisValue axis_number(Arena *arena, double number);
/* Reads a value in any of its spellings. Returns false if the axis cannot have it. */
bool axis_parse(Arena *arena, const Axis *axis, const char *text, AxisValue *value);
/* What axis_parse takes, in words that can follow "expected". */
const char *axis_expectation(Arena *arena, const Axis *axis);

static inline const char *axis_label(const Axis *axis) {
    return axis->label ? axis->label : axis->name;
}

static inline const char *axis_quantity(const Axis *axis) {
    return axis->quantity ? axis->quantity : axis->name;
}
