/* The space of cases that a config describes, which can be far too large to list.
 *
 * Each variant has a grid: a list of values for every axis that it uses. A point picks one value
 * from each list, and stands for a case unless the config leaves it out. Points cost nothing, so
 * a caller can walk or draw as many as it likes, and add to the sweep only those that it measures.
 *
 * In weak scaling a grid lists the problems as they are for one worker, and a point's case has the
 * grown problem. The baseline, and any variant that cannot scale, is needed on every grown problem
 * too. It gets a "following" grid, in which the workers only choose the problem. */
#pragma once

#include "base/random.h"
#include "config/expression.h"

typedef struct {
    const Variant *variant;
    AxisValues lists[MAX_AXES]; /* by axis position; empty for an axis that the grid lacks */
    bool grows;                 /* its problems grow with the workers */
    /* In a following grid, these axes only choose the problem. The case has `own` on them, which is
     * NULL where the variant does not use the axis. The set is empty in any other grid. */
    uint32_t followed;
    const AxisValue *own[MAX_AXES];
} CaseGrid;

typedef struct {
    const CaseGrid *grid;
    size_t choice[MAX_AXES]; /* positions in the grid's lists; all 0 is the first point */
} Point;

typedef struct {
    const Variant *owner; /* NULL for a condition at the top level */
    const Formula *formula;
    Expression *expression;
} Condition;

typedef struct {
    Sweep *sweep;
    int cores, cpus;      /* what "cores" and "max" stand for */
    LIST(CaseGrid) grids; /* in the variants' order, with a following grid after the ordinary one */
    HashIndex excepted;   /* has an entry for each exception and each value that it names */
    uint32_t excepted_axes;         /* the axes that exceptions name */
    uint32_t derived;               /* the derived axes */
    Expression *formulas[MAX_AXES]; /* of those */
    LIST(Condition) conditions;
} Space;

/* Adds no case to the sweep. Release the space whether or not this succeeds. The cases that were
 * added through it belong to the sweep, and outlive it. */
bool space_open(Space *space, Sweep *sweep, int cores, int cpus, Error *error);
void space_release(Space *space);

/* The values without repeats, with "cores" and "max" resolved, as the sweep's own objects. */
AxisValues space_resolve(Space *space, size_t axis, const GivenValues *given);

/* The number of combinations on these axes, counting those that the config leaves out. */
double grid_size(const CaseGrid *grid, uint32_t axes);
/* The number of points in all the grids, likewise. */
double space_size(const Space *space);
/* Steps to the next combination on these axes, the last axis fastest. After the last combination it
 * goes back to the first and returns false. */
bool point_next(Point *point, uint32_t axes);
/* Draws the choices on these axes evenly. */
void point_draw(Point *point, uint32_t axes, Random *random);

/* Sets whether the point stands for a case. It fails if the point's values cannot be worked out. */
bool space_allows(Space *space, const Point *point, bool *allowed, Error *error);
/* Moves the point, on these axes, to the first combination that is allowed. Of a very large grid
 * that allows very little, it may find a later one or none. */
bool space_find_first(Space *space, Point *point, uint32_t axes, bool *found, Error *error);
/* Adds the point's case as sweep_add_case does. `*added` is NULL if the point is not allowed. */
bool space_add_case(Space *space, const Point *point, Case **added, Error *error);
/* Finds the allowed point that stands for the case, of which only the variant and the values are
 * read. Returns false if there is none: the config does not ask for that case. */
bool space_locate(Space *space, const Case *sweep_case, Point *point);

/* Adds the case that a record names. Returns NULL if the sweep has no such variant, if the texts
 * are not one valid value for each axis that it uses, or, with `only_asked`, if the config does not
 * ask for the case. */
Case *space_case_from_texts(Space *space, const char *variant, const NamedTexts *values,
                            bool only_asked);
/* Makes the case that a record names, for the same variants and texts, without adding it. */
const Case *space_unlisted_case(Space *space, const char *variant, const NamedTexts *values);

/* Lists all of a sweep's cases and problems, once. "cores" and "max" become the counts given. */
bool sweep_expand(Sweep *sweep, int cores, int cpus, Error *error);
