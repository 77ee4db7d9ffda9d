#include "cases/space.h"

#include "cases/case_list.h"

#include <math.h>

static double cpu_count(const Space *space, CpuCount count) {
    return count == CPUS_PHYSICAL ? space->cores : space->cpus;
}

AxisValues space_resolve(Space *space, size_t axis, const GivenValues *given) {
    Arena *arena = &space->sweep->arena;
    AxisValues resolved = {0};
    HashIndex seen = {0};
    LIST_EACH (entry, *given) {
        if (entry->at_most && entry->value.number > cpu_count(space, entry->at_most))
            continue;
        AxisValue *value = sweep_intern_value(
            space->sweep, axis,
            entry->stands_for ? axis_number(arena, cpu_count(space, entry->stands_for))
                              : entry->value);
        Hash digest = hash_word(0, value->order);
        if (!hash_index_get(&seen, digest))
            list_push(arena, &resolved, value);
        hash_index_set(&seen, digest, value);
    }
    hash_index_release(&seen);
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

/* A variant that lacks the scaling axis follows the values of the first variant that has it. */
static void make_following(Space *space, const AxisValues *listed, Grid *grid) {
    size_t axis = (size_t)space->sweep->scaling_axis;
    AxisValues *workers = &grid->lists[axis];
    grid->followed = 1u << axis;
    grid->own[axis] = workers->count ? workers->items[0] : NULL;
    LIST_EACH (other, space->sweep->variants)
        if (!workers->count && variant_uses(*other, (int)axis))
            *workers = values_of(space, listed, *other, axis);
}

static void add_grids(Space *space, const AxisValues *listed, const Variant *variant) {
    const Sweep *sweep = space->sweep;
    Grid grid = {.variant = variant};
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (variant_uses(variant, (int)axis))
            grid.lists[axis] = values_of(space, listed, variant, axis);
    bool grows = variant_uses(variant, sweep->grown_axis);
    bool scales = variant_uses(variant, sweep->scaling_axis);
    if (!grows || scales)
        list_push(NULL, &space->grids, grid);
    if (grows && (!scales || variant == sweep->baseline)) {
        make_following(space, listed, &grid);
        list_push(NULL, &space->grids, grid);
    }
}

static Hash exception_digest(size_t exception, const AxisValue *value) {
    return hash_word(hash_word(0, exception), value->order);
}

static void index_exceptions(Space *space) {
    const Sweep *sweep = space->sweep;
    for (size_t i = 0; i < sweep->exceptions.count; i++) {
        for (size_t axis = 0; axis < sweep->axes.count; axis++) {
            AxisValues named = space_resolve(space, axis, &sweep->exceptions.items[i].values[axis]);
            LIST_EACH (value, named)
                hash_index_set(&space->excepted, exception_digest(i, *value), *value);
        }
    }
}

bool space_open(Space *space, Sweep *sweep, int cores, int cpus, Error *error) {
    (void)error;
    *space = (Space){.sweep = sweep, .cores = cores, .cpus = cpus};
    /* The config's own values are resolved first, which puts them first in their axes' order. */
    AxisValues listed[MAX_AXES] = {0};
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        listed[axis] = space_resolve(space, axis, &sweep->axes.items[axis].given);
    index_exceptions(space);
    LIST_EACH (variant, sweep->variants)
        add_grids(space, listed, *variant);
    return true;
}

void space_release(Space *space) {
    free(space->grids.items);
    hash_index_release(&space->excepted);
    *space = (Space){0};
}

double grid_size(const Grid *grid, uint32_t axes) {
    double size = 1;
    for (size_t axis = 0; axis < MAX_AXES; axis++)
        if (axes >> axis & 1 && grid->lists[axis].count)
            size *= (double)grid->lists[axis].count;
    return size;
}

bool point_next(Point *point, uint32_t axes) {
    for (size_t axis = MAX_AXES; axis-- > 0;) {
        if (!(axes >> axis & 1))
            continue;
        if (++point->choice[axis] < point->grid->lists[axis].count)
            return true;
        point->choice[axis] = 0;
    }
    return false;
}

void point_draw(Point *point, uint32_t axes, Random *random) {
    for (size_t axis = 0; axis < MAX_AXES; axis++)
        if (axes >> axis & 1 && point->grid->lists[axis].count)
            point->choice[axis] = random_below(random, point->grid->lists[axis].count);
}

/* The last exception that matches, or NULL. */
static const Exception *exception_for(const Space *space, const Variant *variant,
                                      const AxisValue **values) {
    const Sweep *sweep = space->sweep;
    for (size_t i = sweep->exceptions.count; i-- > 0;) {
        const Exception *exception = &sweep->exceptions.items[i];
        bool matches =
            !exception->variants.count || strings_contain(&exception->variants, variant->name);
        for (size_t axis = 0; axis < sweep->axes.count && matches; axis++)
            if (exception->values[axis].count)
                matches = values[axis] &&
                          hash_index_get(&space->excepted, exception_digest(i, values[axis]));
        if (matches)
            return exception;
    }
    return NULL;
}

/* A pair grows along y alone, so that its product grows exactly. */
static bool grow(Sweep *sweep, const AxisValue **value, double workers, Error *error) {
    const Axis *axis = &sweep->axes.items[sweep->grown_axis];
    bool is_pair = axis->type == AXIS_PAIR;
    double start = is_pair ? (*value)->y : (*value)->number;
    double grown = start * pow(workers, 1 / sweep->growth_power);
    if (start == floor(start))
        grown = fmax(1, round(grown));
    if (grown > axis->most)
        return error_usage(error, "%s: %s: %s is too large to grow %g times", sweep_origin(sweep),
                           axis->key, (*value)->text, workers);
    *value = sweep_intern_value(sweep, (size_t)sweep->grown_axis,
                                is_pair ? axis_pair(&sweep->arena, (*value)->x, (int)grown)
                                        : axis_number(&sweep->arena, grown));
    return true;
}

/* Works out the point's case in `draft`, whose values must have room for every axis. The draft has
 * no repeats if the config leaves the case out. */
static bool draft_case(Space *space, const Point *point, Case *draft, Error *error) {
    Sweep *sweep = space->sweep;
    const Grid *grid = point->grid;
    const AxisValue **values = draft->values;
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        values[axis] =
            grid->lists[axis].count ? grid->lists[axis].items[point->choice[axis]] : NULL;
    const Exception *exception = exception_for(space, grid->variant, values);
    *draft = (Case){.variant = grid->variant,
                    .values = values,
                    .repeats = exception ? exception->repeats : grid->variant->repeats,
                    .excepted = exception != NULL};
    if (variant_uses(grid->variant, sweep->grown_axis)) {
        draft->ungrown = grid->followed ? NULL : values[sweep->grown_axis];
        if (!grow(sweep, &values[sweep->grown_axis], values[sweep->scaling_axis]->number, error))
            return false;
    }
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (grid->followed >> axis & 1)
            values[axis] = grid->own[axis];
    return true;
}

bool space_allows(Space *space, const Point *point, bool *allowed, Error *error) {
    Case draft = {.values = (const AxisValue *[MAX_AXES]){0}};
    bool ok = draft_case(space, point, &draft, error);
    *allowed = ok && draft.repeats;
    return ok;
}

bool space_add_case(Space *space, const Point *point, Case **added, Error *error) {
    Case draft = {.values = (const AxisValue *[MAX_AXES]){0}};
    bool ok = draft_case(space, point, &draft, error);
    *added = ok && draft.repeats ? sweep_add_case(space->sweep, &draft) : NULL;
    return ok;
}

static bool choose_value(const AxisValues *list, const AxisValue *value, size_t *choice) {
    for (*choice = 0; *choice < list->count; ++*choice)
        if (list->items[*choice] == value)
            return true;
    return false;
}

static bool stands_for(Space *space, const Point *point, const Case *wanted) {
    Case draft = {.values = (const AxisValue *[MAX_AXES]){0}};
    Error ignored;
    if (!draft_case(space, point, &draft, &ignored) || !draft.repeats)
        return false;
    for (size_t axis = 0; axis < space->sweep->axes.count; axis++)
        if (draft.values[axis] != wanted->values[axis])
            return false;
    return true;
}

/* Most choices can be read from the case. Those that growth hides are tried in turn. */
static bool locate_in_grid(Space *space, const Grid *grid, const Case *wanted, Point *point) {
    const Sweep *sweep = space->sweep;
    uint32_t hidden = grid->followed | (sweep->grown_axis < 0 ? 0 : 1u << sweep->grown_axis);
    *point = (Point){.grid = grid};
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (grid->lists[axis].count && !(hidden >> axis & 1) &&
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
    return named == draft->variant->axes;
}

Case *space_case_from_texts(Space *space, const char *variant, const NamedTexts *values,
                            bool only_asked) {
    Case draft = {.variant = sweep_find_variant(space->sweep, variant),
                  .values = (const AxisValue *[MAX_AXES]){0}};
    if (!draft.variant || !parse_values(space->sweep, values, &draft))
        return NULL;
    draft.repeats = draft.variant->repeats;
    Point point;
    Error ignored;
    if (space_locate(space, &draft, &point))
        draft_case(space, &point, &draft, &ignored);
    else if (only_asked)
        return NULL;
    return sweep_add_case(space->sweep, &draft);
}
