#include "schedule/tune/target.h"

#include "cases/cases.h"

enum { MOST_TARGETS = 10000 };

static Point point_of(const Target *target, const size_t *tuning) {
    Point point = target->first_point;
    for (size_t i = 0; i < target->search_space.axis_count; i++)
        point.choice[target->axes[i]] = tuning[i];
    return point;
}

static bool target_allows(void *context, const size_t *tuning) {
    Target *target = context;
    Point point = point_of(target, tuning);
    bool allowed = false;
    if (!target->broken)
        target->broken = !space_allows(target->space, &point, &allowed, &target->error);
    return allowed;
}

bool target_case(Target *target, const size_t *tuning, Case **sweep_case, Error *error) {
    Point point = point_of(target, tuning);
    return space_add_case(target->space, &point, sweep_case, error);
}

const size_t *target_tuning(Target *target, const Case *sweep_case) {
    Point point;
    if (!space_locate(target->space, sweep_case, &point))
        return NULL;
    size_t count = target->search_space.axis_count;
    size_t *tuning = arena_array(target->tuner.arena, count, sizeof *tuning);
    for (size_t i = 0; i < count; i++)
        tuning[i] = point.choice[target->axes[i]];
    return tuning;
}

bool target_has(const Target *target, const Case *sweep_case) {
    return sweep_case->variant == target->first_case->variant &&
           sweep_case->problem == target->first_case->problem;
}

/* Moves one axis at a time to its earliest allowed value, until none can move. */
static bool move_to_front(Space *space, Point *point, uint32_t axes, Error *error) {
    for (bool moved = true; moved;) {
        moved = false;
        for (size_t axis = 0; axis < MAX_AXES; axis++) {
            size_t before = point->choice[axis];
            bool allowed = !set_has(axes, axis);
            for (size_t choice = 0; !allowed; choice++) {
                point->choice[axis] = choice;
                if (!space_allows(space, point, &allowed, error))
                    return false;
            }
            moved = moved || point->choice[axis] != before;
        }
    }
    return true;
}

/* Walks as far as `run` could, so that both agree on the baseline, and draws after that. */
static bool find_first_tuning(Space *space, Point *point, bool *found, Error *error) {
    uint32_t axes = axes_of_tuning(space->sweep);
    for (size_t step = 0; step < MAX_CASES; step++) {
        if (!space_allows(space, point, found, error))
            return false;
        if (*found || !point_next(point, axes))
            return true;
    }
    Random random = {0};
    for (size_t draw = 0; draw < MAX_CASES && !*found; draw++) {
        point_draw(point, axes, &random);
        if (!space_allows(space, point, found, error))
            return false;
    }
    return !*found || move_to_front(space, point, axes, error);
}

static Target *target_new(Space *space, const Point *first_point, const Case *first_case,
                          size_t max_trials) {
    Sweep *sweep = space->sweep;
    Target *target = arena_new(&sweep->arena, Target);
    SearchAxis *axes = arena_array(&sweep->arena, sweep->axes.count, sizeof *axes);
    *target = (Target){.space = space,
                       .first_point = *first_point,
                       .first_case = first_case,
                       .search_space = {axes, 0, target_allows, target},
                       .tuner = {.arena = &sweep->arena,
                                 .space = &target->search_space,
                                 .seed = hash_word(first_case->identity, sweep->sampling.seed),
                                 .max_trials = max_trials,
                                 .final_samples = (size_t)first_case->repeats},
                       .costing = {sweep, NO_METRIC}};
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        const AxisValues *values = &first_point->grid->lists[axis];
        if (!set_has(axes_of_tuning(sweep), axis) || values->count < 2)
            continue;
        target->axes[target->search_space.axis_count] = axis;
        axes[target->search_space.axis_count++] = search_axis_of(&sweep->arena, values);
    }
    return target;
}

static bool add_targets(Targets *targets, Space *space, const Grid *grid, size_t max_trials,
                        Error *error) {
    uint32_t problem_axes = axes_of_problem(space->sweep);
    if ((double)targets->count + grid_size(grid, problem_axes) > MOST_TARGETS)
        return error_usage(
            error,
            "%s: tune searches each variant on each problem, and there are more than "
            "%d of those; parameters to search belong under \"tuning\", not \"axes\"",
            sweep_origin(space->sweep), MOST_TARGETS);
    Point problem = {.grid = grid};
    do {
        Point first = problem;
        Case *first_case = NULL;
        bool found;
        if (!find_first_tuning(space, &first, &found, error) ||
            (found && !space_add_case(space, &first, &first_case, error)))
            return false;
        if (first_case)
            list_push(NULL, targets, target_new(space, &first, first_case, max_trials));
    } while (point_next(&problem, problem_axes));
    return true;
}

bool targets_list(Targets *targets, Space *space, size_t max_trials, Error *error) {
    const char *origin = sweep_origin(space->sweep);
    if (space->sweep->scaling.weak)
        return error_usage(error,
                           "%s: scaling: tune compares tunings on one problem, and in weak scaling "
                           "the problem changes with the workers; use `run`, or strong scaling",
                           origin);
    LIST_EACH (grid, space->grids)
        if (!grid->variant->limit && !add_targets(targets, space, grid, max_trials, error))
            return false;
    return targets->count ||
           error_usage(error, "%s: \"where\" and \"exceptions\" leave no tuning to try", origin);
}

void targets_release(Targets *targets) {
    LIST_EACH (target, *targets)
        tuner_release(&(*target)->tuner);
    free(targets->items);
}
