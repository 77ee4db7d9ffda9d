/* Expansion lists a sweep's whole space, which cases/space.h describes. It walks every point of
 * every grid and adds the cases that the config allows. Two points can give the same case, as the
 * baseline's two grids do in weak scaling, and the first one counts. The cases are then put in the
 * config's order and linked to their baselines. Last come warnings about what the user probably
 * did not mean. */
#include "cases/expand.h"

#include "cases/case_list.h"
#include "cases/space.h"
#include "cases/warnings.h"

static bool add_grid(Space *space, const Grid *grid, Error *error) {
    Point point = {.grid = grid};
    do {
        Case *added;
        if (!space_add_case(space, &point, &added, error))
            return false;
    } while (point_next(&point, ~0u));
    return true;
}

static bool add_cases(Space *space, Error *error) {
    const char *origin = sweep_origin(space->sweep);
    double total = 0;
    LIST_EACH (grid, space->grids)
        total += grid_size(grid, ~0u);
    if (total > MAX_CASES)
        return error_usage(error, "%s: the axes multiply to %.15g cases; the limit is %d", origin,
                           total, MAX_CASES);
    LIST_EACH (grid, space->grids)
        if (!add_grid(space, grid, error))
            return false;
    return space->sweep->cases.count ||
           error_usage(error, "%s: exceptions: they leave no case to run", origin);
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
