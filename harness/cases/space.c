#include "cases/space.h"

#include "cases/case_list.h"
#include "cases/cases.h"
#include "cases/draft.h"

static double cpu_count(const Space *space, CpuCount count) {
    return count == CPUS_PHYSICAL ? space->cores : space->cpus;
}

AxisValues space_resolve(Space *space, size_t axis, const GivenValues *given) {
    Arena *arena = &space->sweep->arena;
    AxisValues resolved = {0};
    HashIndex seen SCOPED(hash_index_release) = {0};
    LIST_EACH (entry, *given) {
        if (entry->at_most && entry->value.number > cpu_count(space, entry->at_most))
            continue;
        AxisValue *value = sweep_intern_value(
            space->sweep, axis,
            entry->stands_for ? axis_number(arena, cpu_count(space, entry->stands_for))
                              : entry->value);
        Hash digest = hash_word(0, value->order);
        if (hash_index_add(&seen, digest))
            list_push(arena, &resolved, value);
    }
    return resolved;
}

/* Serial variants are held against the machine's limit on one thread, so that is measured too. */
static AxisValues resolve_from_one(Space *space, size_t axis, const GivenValues *given) {
    Arena *arena = &space->sweep->arena;
    GivenValues from_one = {0};
    list_push(arena, &from_one, (GivenValue){.value = axis_number(arena, 1)});
    LIST_EACH (entry, *given)
        list_push(arena, &from_one, *entry);
    return space_resolve(space, axis, &from_one);
}

/* `listed` has the config's own values by axis, resolved once for all variants. */
static AxisValues values_of(Space *space, const AxisValues *listed, const Variant *variant,
                            size_t axis) {
    const Axis *declared = &space->sweep->axes.items[axis];
    const GivenValues *given = variant_given(space->sweep, variant, axis);
    if (variant->limit && declared->role == AXIS_IS_THREADS)
        return resolve_from_one(space, axis, given);
    return given == &declared->given ? listed[axis] : space_resolve(space, axis, given);
}

/* A variant that scales keeps its first value on each axis behind the scaling axis. One that lacks
 * such an axis follows the values of the first variant that has it. */
static void make_following(Space *space, const AxisValues *listed, CaseGrid *grid) {
    const Sweep *sweep = space->sweep;
    grid->followed = axes_behind(sweep, sweep->scaling.axis) & ~space->derived;
    if (!variant_uses(grid->variant, sweep->scaling.axis))
        grid->followed &= ~grid->variant->axes;
    for (uint32_t rest = grid->followed; rest; rest &= rest - 1) {
        int axis = __builtin_ctz(rest);
        AxisValues *workers = &grid->lists[axis];
        grid->own[axis] = workers->count ? workers->items[0] : NULL;
        LIST_EACH (other, sweep->variants)
            if (!workers->count && variant_uses(*other, axis))
                *workers = values_of(space, listed, *other, (size_t)axis);
    }
}

static void add_grids(Space *space, const AxisValues *listed, const Variant *variant) {
    const Sweep *sweep = space->sweep;
    CaseGrid grid = {.variant = variant};
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (variant_uses(variant, (int)axis))
            grid.lists[axis] = values_of(space, listed, variant, axis);
    bool scales = variant_uses(variant, sweep->scaling.axis);
    grid.grows = variant_grows(sweep, variant);
    if (!grid.grows || scales)
        list_push(NULL, &space->grids, grid);
    if (grid.grows && !sweep->scaling.skips_grown_baseline &&
        (!scales || variant == sweep->baseline)) {
        make_following(space, listed, &grid);
        list_push(NULL, &space->grids, grid);
    }
}

static void index_exceptions(Space *space) {
    const Sweep *sweep = space->sweep;
    for (size_t i = 0; i < sweep->exceptions.count; i++) {
        for (size_t axis = 0; axis < sweep->axes.count; axis++) {
            AxisValues named = space_resolve(space, axis, &sweep->exceptions.items[i].values[axis]);
            space->excepted_axes |= (uint32_t)(named.count > 0) << axis;
            LIST_EACH (value, named)
                hash_index_set(&space->excepted, exception_digest(sweep, i, axis, *value), *value);
        }
    }
}

static bool compile_conditions(Space *space, const Variant *owner, const Formulas *formulas,
                               Error *error) {
    LIST_EACH (formula, *formulas) {
        Condition condition = {owner, formula,
                               expression_compile(space->sweep, formula->text, error)};
        if (!condition.expression)
            return false;
        list_push(NULL, &space->conditions, condition);
    }
    return true;
}

static bool compile_formulas(Space *space, Error *error) {
    const Sweep *sweep = space->sweep;
    for (uint32_t rest = space->derived; rest; rest &= rest - 1) {
        int axis = __builtin_ctz(rest);
        space->formulas[axis] =
            expression_compile(sweep, sweep->axes.items[axis].formula.text, error);
        if (!space->formulas[axis])
            return false;
    }
    LIST_EACH (variant, sweep->variants)
        if (!compile_conditions(space, *variant, &(*variant)->space.conditions, error))
            return false;
    return compile_conditions(space, NULL, &sweep->conditions, error);
}

bool space_open(Space *space, Sweep *sweep, int cores, int cpus, Error *error) {
    *space = (Space){.sweep = sweep, .cores = cores, .cpus = cpus, .derived = axes_derived(sweep)};
    /* The config's own values are resolved first, which puts them first in their axes' order. */
    AxisValues listed[MAX_AXES] = {0};
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        listed[axis] = space_resolve(space, axis, &sweep->axes.items[axis].given);
    index_exceptions(space);
    LIST_EACH (variant, sweep->variants)
        add_grids(space, listed, *variant);
    return compile_formulas(space, error);
}

void space_release(Space *space) {
    for (size_t axis = 0; axis < MAX_AXES; axis++)
        expression_free(space->formulas[axis]);
    LIST_EACH (condition, space->conditions)
        expression_free(condition->expression);
    free(space->conditions.items);
    free(space->grids.items);
    hash_index_release(&space->excepted);
    *space = (Space){0};
}

double grid_size(const CaseGrid *grid, uint32_t axes) {
    double size = 1;
    for (size_t axis = 0; axis < MAX_AXES; axis++)
        if (set_has(axes, axis) && grid->lists[axis].count)
            size *= (double)grid->lists[axis].count;
    return size;
}

double space_size(const Space *space) {
    double total = 0;
    LIST_EACH (grid, space->grids)
        total += grid_size(grid, ALL_AXES);
    return total;
}

bool point_next(Point *point, uint32_t axes) {
    while (axes) {
        int axis = 31 - __builtin_clz(axes);
        axes &= ~(1u << axis);
        if (++point->choice[axis] < point->grid->lists[axis].count)
            return true;
        point->choice[axis] = 0;
    }
    return false;
}

void point_draw(Point *point, uint32_t axes, Random *random) {
    for (size_t axis = 0; axis < MAX_AXES; axis++)
        if (set_has(axes, axis) && point->grid->lists[axis].count)
            point->choice[axis] = random_below(random, point->grid->lists[axis].count);
}

bool space_allows(Space *space, const Point *point, bool *allowed, Error *error) {
    Draft draft;
    bool ok = draft_of_point(space, point, &draft, error);
    *allowed = ok && draft.sweep_case.repeats;
    return ok;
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

typedef struct {
    Space *space;
    Point *point;
    size_t steps_left;
    bool found;
} Walk;

/* Tries the combinations on `axes` in order. If none is allowed, `*cause` has the other axes whose
 * choices are to blame, so the caller need not vary an axis that is not among them. */
static bool walk_in_order(Walk *walk, uint32_t axes, uint32_t *cause, Error *error) {
    Point *point = walk->point;
    if (!axes) {
        Draft draft;
        walk->steps_left--;
        if (!draft_of_point(walk->space, point, &draft, error))
            return false;
        walk->found = draft.sweep_case.repeats;
        *cause = draft.decided_by;
        return true;
    }
    int axis = __builtin_ctz(axes);
    uint32_t causes = 0;
    point->choice[axis] = 0;
    do {
        if (!walk_in_order(walk, axes & (axes - 1), cause, error))
            return false;
        if (walk->found || !walk->steps_left || !set_has(*cause, axis))
            return true;
        causes |= *cause;
    } while (point_next(point, 1u << axis));
    *cause = causes & ~(1u << axis);
    return true;
}

/* Walks as far as `run` could list, so that both find the same baseline, and only then draws. */
bool space_find_first(Space *space, Point *point, uint32_t axes, bool *found, Error *error) {
    Walk walk = {space, point, .steps_left = MAX_CASES};
    uint32_t cause;
    bool ok = walk_in_order(&walk, axes, &cause, error);
    *found = walk.found;
    if (!ok || *found || walk.steps_left)
        return ok;
    Random random = {0};
    for (size_t draw = 0; draw < MAX_CASES && !*found; draw++) {
        point_draw(point, axes, &random);
        if (!space_allows(space, point, found, error))
            return false;
    }
    return !*found || move_to_front(space, point, axes, error);
}

bool space_add_case(Space *space, const Point *point, Case **added, Error *error) {
    Draft draft;
    *added = NULL;
    return draft_of_point(space, point, &draft, error) &&
           (!draft.sweep_case.repeats || draft_add(space, &draft, added, error));
}

static bool choose_value(const AxisValues *list, const AxisValue *value, size_t *choice) {
    for (*choice = 0; *choice < list->count; ++*choice)
        if (list->items[*choice] == value)
            return true;
    return false;
}

static bool stands_for(Space *space, const Point *point, const Case *wanted) {
    Draft draft;
    Error ignored;
    if (!draft_of_point(space, point, &draft, &ignored) || !draft.sweep_case.repeats)
        return false;
    for (size_t axis = 0; axis < space->sweep->axes.count; axis++)
        if (!set_has(space->derived, axis) && draft.values[axis] != wanted->values[axis])
            return false;
    return true;
}

/* Most choices can be read from the case. Those that growth hides are tried in turn. */
static bool locate_in_grid(Space *space, const CaseGrid *grid, const Case *wanted, Point *point) {
    const Sweep *sweep = space->sweep;
    uint32_t hidden = grid->followed | (grid->grows ? 1u << sweep->scaling.grown_axis : 0);
    *point = (Point){.grid = grid};
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (grid->lists[axis].count && !set_has(hidden, axis) &&
            !choose_value(&grid->lists[axis], wanted->values[axis], &point->choice[axis]))
            return false;
    while (!stands_for(space, point, wanted))
        if (!point_next(point, hidden))
            return false;
    return true;
}

bool space_locate(Space *space, const Case *sweep_case, Point *point) {
    LIST_EACH (grid, space->grids)
        if (grid->variant == sweep_case->variant && locate_in_grid(space, grid, sweep_case, point))
            return true;
    return false;
}

static bool parse_values(Sweep *sweep, const NamedTexts *texts, Case *draft) {
    uint32_t named = 0;
    LIST_EACH (text, *texts) {
        int axis = sweep_find_axis(sweep, text->name);

        AxisValue value;
        if (axis < 0 || !text->value ||
            !axis_parse(&sweep->arena, &sweep->axes.items[axis], text->value, &value))
            return false;
        draft->values[axis] = sweep_intern_value(sweep, (size_t)axis, value);
        named |= 1u << axis;
    }
    /* With machines side by side, the sweep has an axis that no record names. */
    for (size_t axis = 0; draft->unlisted && axis < sweep->axes.count; axis++)
        if (sweep->axes.items[axis].role == AXIS_IS_MACHINE)
            named |= 1u << axis;
    return named == (draft->variant->axes & ~axes_derived(sweep));
}

Case *space_case_from_texts(Space *space, const char *variant, const NamedTexts *values,
                            bool only_asked) {
    Draft draft;
    Point point;
    Error ignored;
    Case *added = NULL;
    draft_begin(&draft, sweep_find_variant(space->sweep, variant));
    if (!draft.sweep_case.variant || !parse_values(space->sweep, values, &draft.sweep_case))
        return NULL;
    draft.sweep_case.repeats = draft.sweep_case.variant->repeats;
    if (space_locate(space, &draft.sweep_case, &point))
        space_add_case(space, &point, &added, &ignored);
    else if (!only_asked)
        draft_add(space, &draft, &added, &ignored);
    return added;
}

const Case *space_unlisted_case(Space *space, const char *variant, const NamedTexts *values) {
    Draft draft;
    Error ignored;
    Case *copy = NULL;
    draft_begin(&draft, sweep_find_variant(space->sweep, variant));
    draft.sweep_case.unlisted = true;
    if (draft.sweep_case.variant && parse_values(space->sweep, values, &draft.sweep_case))
        draft_add(space, &draft, &copy, &ignored);
    return copy;
}
