/* Lists all the cases of a sweep, and warns where they are probably not what the config's author
 * meant. */
#include "cases/case_list.h"
#include "cases/cases.h"
#include "cases/draft.h"
#include "cases/space.h"
#include "config/expression.h"

#define warn(sweep, ...)                                                                           \
    strings_printf(&(sweep)->arena, &(sweep)->warnings, "warning: " __VA_ARGS__)

/* A misspelt value would quietly leave the slow cases in. --set leaves values out on purpose. */
static void warn_of_idle_exceptions(Space *space, size_t axis) {
    Sweep *sweep = space->sweep;
    AxisValues listed = space_resolve(space, axis, &sweep->axes.items[axis].given);
    HashIndex by_text SCOPED(hash_index_release) = {0};
    LIST_EACH (value, listed)
        hash_index_set(&by_text, hash_string(0, (*value)->text), *value);
    LIST_EACH (exception, sweep->exceptions) {
        AxisValues named = space_resolve(space, axis, &exception->values[axis]);
        bool any = false;
        LIST_EACH (value, named)
            any = any || hash_index_get(&by_text, hash_string(0, (*value)->text));
        if (listed.count && named.count && !any)
            warn(sweep, "exception %td matches no case: %s is not among the %s",
                 exception - sweep->exceptions.items + 1, named.items[0]->text,
                 sweep->axes.items[axis].key);
    }
}

static void warn_of_other_problem(Sweep *sweep, const Variant *variant) {
    uint32_t differing = (variant->axes ^ sweep->baseline->axes) & axes_of_problem(sweep);
    if (!differing || variant->limit)
        return;
    int axis = __builtin_ctz(differing);
    const char *name = sweep->axes.items[axis].name;
    if (variant_uses(variant, axis))
        warn(sweep,
             "variant \"%s\" mentions {%s} and the baseline does not, so make sure that they solve "
             "the same problem",
             variant->name, name);
    else
        warn(sweep,
             "variant \"%s\" does not mention {%s} and the baseline does, so it gets no speedup; "
             "if it has a value built in, state that as \"fixed\": {\"%s\": ...}",
             variant->name, name, name);
}

/* Whether the variant has a case with this value, not counting a baseline that follows growth. */
static bool has_case_with(const CaseGrid *grid, const Sweep *sweep, int axis,
                          const AxisValue *value) {
    SWEEP_EACH_CASE (sweep_case, sweep)
        if (sweep_case->variant == grid->variant && (!grid->grows || sweep_case->ungrown) &&
            (!value || sweep_case->values[axis] == value))
            return true;
    return false;
}

/* Weak scaling holds each worker count against the smallest. */
static void warn_of_lost_reference(Sweep *sweep, const CaseGrid *grid) {
    for (uint32_t rest = axes_behind(sweep, sweep->scaling.axis); rest; rest &= rest - 1) {
        int axis = __builtin_ctz(rest);
        const AxisValue *fewest = NULL;
        LIST_EACH (value, grid->lists[axis])
            if (!fewest || (*value)->number < fewest->number)
                fewest = *value;
        if (fewest && !has_case_with(grid, sweep, axis, fewest) &&
            has_case_with(grid, sweep, axis, NULL))
            warn(sweep, "variant \"%s\" is left without %s=%s, the reference of its weak scaling%s",
                 grid->variant->name, sweep->axes.items[axis].name, fewest->text,
                 grid->grows
                     ? "; to leave out only the grown problems, add \"baseline\": false to \"grow\""
                     : "");
    }
}

static void warn_of_idle_variant(Space *space, const Variant *variant) {
    bool alone = true, any = false;
    SWEEP_EACH_CASE (sweep_case, space->sweep)
        if (sweep_case->variant == variant) {
            any = true;
            alone = alone && !sweep_case->baseline;
        }
    if (!any && space->conditions.count)
        warn(space->sweep, "variant \"%s\" is left without a case", variant->name);
    for (size_t axis = 0; any && alone && axis < space->sweep->axes.count; axis++)
        if (variant->space.fixed[axis].count && set_has(axes_of_problem(space->sweep), axis) &&
            variant_uses(space->sweep->baseline, (int)axis))
            warn(space->sweep,
                 "variant \"%s\" gets no speedup; see that the baseline runs its fixed %s=%s",
                 variant->name, space->sweep->axes.items[axis].name,
                 variant->space.fixed[axis].items[0].value.text);
}

static void space_warn(Space *space) {
    Sweep *sweep = space->sweep;
    for (size_t axis = 0; axis < sweep->axes.count && sweep->exceptions.count; axis++)
        if (!sweep->axes.items[axis].overridden)
            warn_of_idle_exceptions(space, axis);
    LIST_EACH (variant, sweep->variants) {
        warn_of_other_problem(sweep, *variant);
        warn_of_idle_variant(space, *variant);
    }
    LIST_EACH (grid, space->grids)
        if (sweep->scaling.weak && !grid->followed &&
            variant_uses(grid->variant, sweep->scaling.axis))
            warn_of_lost_reference(sweep, grid);
}

/* Expansion lists a sweep's whole space, which cases/space.h describes. It walks every point of
 * every grid and adds the cases that the config allows. Two points can give the same case, as the
 * baseline's two grids do in weak scaling, and the first one counts. The cases are then put in the
 * config's order and linked to their baselines. Last come warnings about what the user probably
 * did not mean. */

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

static bool add_grid(Space *space, const CaseGrid *grid, size_t *points, Error *error) {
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

/* Tries each formula on made-up metrics, so that a mistake shows before anything is measured. */
static bool check_formulas(Sweep *sweep, Error *error) {
    double *values = arena_array(&sweep->arena, sweep->metrics.count, sizeof *values), result;
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        values[id] = 720; /* Most numbers divide it. */
    LIST_EACH (variant, sweep->variants) {
        const Case *example =
            (*variant)->output.formulas.count ? variant_smallest_case(sweep, *variant) : NULL;
        LIST_EACH (formula, (*variant)->output.formulas)
            if (example &&
                !formula_value(formula->expression, sweep, example, values, &result, error))
                return error_usage(error, "%s: the formula of %s: %s", sweep_origin(sweep),
                                   sweep->metrics.items[formula->metric].name, error->message);
    }
    return true;
}

bool sweep_expand(Sweep *sweep, int cores, int cpus, Error *error) {
    Space space SCOPED(space_release);
    bool ok = space_open(&space, sweep, cores, cpus, error) && add_cases(&space, error);
    if (ok) {
        sweep_order_cases(sweep);
        space_warn(&space);
    }
    return ok && (!sweep->path || check_formulas(sweep, error));
}
