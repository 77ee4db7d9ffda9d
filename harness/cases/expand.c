/* Expansion lists a sweep's whole space, which cases/space.h describes. It walks every point of
 * every grid and adds the cases that the config allows. Two points can give the same case, as the
 * baseline's two grids do in weak scaling, and the first one counts. The cases are then put in the
 * config's order and linked to their baselines. Last come warnings about what the user probably
 * did not mean. */
#include "cases/expand.h"

#include "cases/case_list.h"
#include "cases/draft.h"
#include "cases/warnings.h"

/* Looking at this many points takes a few seconds. */
enum { MOST_POINTS = 20000000 };

/* Steps to the next point that differs on the last of `decided_by` or on an axis before it. After a
 * condition has failed, that passes over all the later points for which it would fail as well. */
static bool step_past(Point *point, uint32_t axes, uint32_t decided_by) {
    uint32_t stepped = decided_by ? axes & ALL_AXES >> __builtin_clz(decided_by) : 0;
    for (uint32_t rest = axes & ~stepped; rest; rest &= rest - 1)
        point->choice[__builtin_ctz(rest)] = 0;
    return point_next(point, stepped);
}

static bool add_grid(Space *space, const Grid *grid, size_t *points, Error *error) {
    const Sweep *sweep = space->sweep;
    Point point = {.grid = grid};
    Draft draft;
    Case *added;
    do {
        if (!draft_of_point(space, &point, &draft, error) ||
            (draft.sweep_case.repeats && !draft_add(space, &draft, &added, error)))
            return false;
        if (sweep->cases.count > MAX_CASES)
            return error_usage(error, "%s: more cases are left than the limit of %d",
                               sweep_origin(sweep), MAX_CASES);
        if (++*points > MOST_POINTS)
            return error_usage(error,
                               "%s: there are more combinations to try than the limit of %d; put "
                               "the axes that \"where\" names first",
                               sweep_origin(sweep), MOST_POINTS);
    } while (step_past(&point, grid->variant->axes | grid->followed, draft.decided_by));
    return true;
}

static bool leaves_any_out(const Space *space) {
    LIST_EACH (exception, space->sweep->exceptions)
        if (!exception->repeats)
            return true;
    return space->conditions.count > 0;
}

static bool add_cases(Space *space, Error *error) {
    const char *origin = sweep_origin(space->sweep);
    double total = space_size(space);
    size_t points = 0;
    if (total > MAX_CASES && !leaves_any_out(space))
        return error_usage(
            error,
            "%s: the axes multiply to %.15g cases; the limit is %d, except for `sweepbench tune`",
            origin, total, MAX_CASES);
    LIST_EACH (grid, space->grids)
        if (!add_grid(space, grid, &points, error))
            return false;
    return space->sweep->cases.count ||
           error_usage(error, "%s: %s no case to run", origin,
                       space->conditions.count ? "where: it leaves" : "exceptions: they leave");
}

bool sweep_expand(Sweep *sweep, int cores, int cpus, Error *error) {
    Space space;
    bool ok = space_open(&space, sweep, cores, cpus, error) && add_cases(&space, error);
    if (ok) {
        sweep_order_cases(sweep);
        space_warn(&space);
    }
    space_release(&space);
    return ok;
}
