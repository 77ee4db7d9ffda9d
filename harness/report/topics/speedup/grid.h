/* What the summary's matrix can show, before any of it is left out for lack of room: a line for
 * each variant, and a place for each problem. In weak scaling, where the problem grows with the
 * workers, a line is a scaling curve and a place is a number of workers. */
#ifndef REPORT_TOPICS_SPEEDUP_GRID_H
#define REPORT_TOPICS_SPEEDUP_GRID_H

#include "report/words/marks.h"

typedef struct {
    const char *label;
    const Variant *variant;
    const Curve *curve; /* in weak scaling */
    bool is_baseline;   /* it holds what the baseline measured, rather than speedups */
    size_t rank;        /* the higher ranks are left out first */
} GridLine;

typedef struct {
    const char *label;
    const ProblemSummary *on_problem;
    const AxisValue *workers; /* in weak scaling */
    bool is_mean;             /* of the benchmarks that share the other axes with `on_problem` */
    size_t rank;
} GridPlace;

typedef struct {
    const Analysis *analysis;
    bool weak;
    Marks marks; /* those of all cases, at any tuning */
    LIST(GridLine) lines;
    LIST(GridPlace) places;
} SpeedupGrid;

/* What a line has at a place. */
typedef struct {
    const Summary *summary; /* NULL for a mean, or if there is no such case; it need not be ok */
    Estimate first, second; /* the speedups by the measure and end to end, where they exist */
    Marks marks;
} GridEntry;

/* Variants and problems that were skipped altogether have no line or place. */
SpeedupGrid speedup_grid(Arena *arena, const Analysis *analysis);
GridEntry speedup_grid_entry(Arena *arena, const SpeedupGrid *grid, const GridLine *line,
                             const GridPlace *place);
GridEntry grid_entry_of_case(const Analysis *analysis, const Summary *summary);

#endif
