#include "cases/warnings.h"

#include "cases/cases.h"

#define warn(sweep, ...)                                                                           \
    list_push(&(sweep)->arena, &(sweep)->warnings,                                                 \
              arena_printf(&(sweep)->arena, "warning: " __VA_ARGS__))

/* A misspelt value would quietly leave the slow cases in. */
static void warn_of_idle_exceptions(Space *space, size_t axis) {
    Sweep *sweep = space->sweep;
    AxisValues listed = space_resolve(space, axis, &sweep->axes.items[axis].given);
    HashIndex by_text = {0};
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
    hash_index_release(&by_text);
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
static bool has_case_with(const Grid *grid, const Sweep *sweep, int axis, const AxisValue *value) {
    SWEEP_EACH_CASE (sweep_case, sweep)
        if (sweep_case->variant == grid->variant && (!grid->grows || sweep_case->ungrown) &&
            (!value || sweep_case->values[axis] == value))
            return true;
    return false;
}

/* Weak scaling holds each worker count against the smallest. */
static void warn_of_lost_reference(Sweep *sweep, const Grid *grid) {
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

void space_warn(Space *space) {
    Sweep *sweep = space->sweep;
    for (size_t axis = 0; axis < sweep->axes.count && sweep->exceptions.count; axis++)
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
