#include "cases/draft.h"

#include "cases/case_list.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void draft_begin(Draft *draft, const Variant *variant) {
    memset(draft->values, 0, sizeof draft->values);
    draft->sweep_case = (Case){.variant = variant, .values = draft->values};
    draft->decided_by = ALL_AXES;
}

static bool fail_at(const Formula *formula, Error *error) {
    return error_usage(error, "%s%s", formula->place, error->message);
}

/* Works out the derived values among `wanted`, as far as the draft has the axes behind them. */
static bool derive(Space *space, Draft *draft, uint32_t wanted, Error *error) {
    for (wanted &= space->derived; wanted; wanted &= wanted - 1) {
        int axis = __builtin_ctz(wanted);
        if (draft->values[axis])
            continue;
        Expression *formula = space->formulas[axis];
        uint32_t lacking = expression_axes(formula);
        if (!derive(space, draft, lacking, error))
            return false;
        while (lacking && draft->values[__builtin_ctz(lacking)])
            lacking &= lacking - 1;
        if (lacking)
            continue;
        if (!expression_value(formula, &draft->sweep_case, &draft->derived[axis], error))
            return fail_at(&space->sweep->axes.items[axis].formula, error);
        draft->values[axis] = &draft->derived[axis];
    }
    return true;
}

static void forget_derived(const Space *space, Draft *draft) {
    for (uint32_t rest = space->derived; rest; rest &= rest - 1)
        draft->values[__builtin_ctz(rest)] = NULL;
}

/* The axes of a point whose choices decide the values on these axes. */
static uint32_t choices_behind(const Sweep *sweep, uint32_t axes) {
    uint32_t choices = 0;
    for (; axes; axes &= axes - 1)
        choices |= axes_behind(sweep, __builtin_ctz(axes));
    bool grown = sweep->scaling.grown_axis >= 0 && set_has(choices, sweep->scaling.grown_axis);
    return grown ? choices | axes_behind(sweep, sweep->scaling.axis) : choices;
}

/* Tests the conditions that belong to `owner`, in order, until one does not hold. */
static bool test(Space *space, const Variant *owner, Draft *draft, bool *holds, Error *error) {
    LIST_EACH (condition, space->conditions) {
        if (!*holds || condition->owner != owner)
            continue;
        uint32_t axes = expression_axes(condition->expression);
        if (!derive(space, draft, axes, error))
            return false;
        if (!expression_holds(condition->expression, &draft->sweep_case, holds, error))
            return fail_at(condition->formula, error);
        if (!*holds)
            draft->decided_by = choices_behind(space->sweep, axes);
    }
    return true;
}

/* A pair grows along y alone, so that its product grows exactly. */
static bool grow(Space *space, Draft *draft, Error *error) {
    Sweep *sweep = space->sweep;
    if (!derive(space, draft, 1u << sweep->scaling.axis, error))
        return false;
    const Axis *axis = &sweep->axes.items[sweep->scaling.grown_axis];
    const AxisValue **value = &draft->values[sweep->scaling.grown_axis];
    double workers = draft->values[sweep->scaling.axis]->number;
    double start = axis->type == AXIS_PAIR ? (*value)->y : (*value)->number;
    double grown = start * pow(workers, 1 / sweep->scaling.growth_power);
    if (!(grown <= axis->most))
        return error_usage(error, "%s: %s: %s is too large to grow %g times", sweep_origin(sweep),
                           axis->key, (*value)->text, workers);
    if (start == floor(start))
        grown = fmax(1, round(grown));
    *value = sweep_intern_value(sweep, (size_t)sweep->scaling.grown_axis,
                                axis->type == AXIS_PAIR
                                    ? axis_pair(&sweep->arena, (*value)->x, (int)grown)
                                    : axis_number(&sweep->arena, grown));
    return true;
}

/* A derived number has no text until its case is added, so it goes by the number. */
Hash exception_digest(const Sweep *sweep, size_t exception, size_t axis, const AxisValue *value) {
    Hash place = hash_word(axis, exception);
    return sweep->axes.items[axis].derived_from && !isnan(value->number)
               ? hash_bytes(place, &value->number, sizeof value->number)
               : hash_string(place, value->text);
}

/* An exception names a problem as it was listed, which `picked` has. A case of a following grid
 * matches by the workers that chose its problem, and also by those that it runs with. */
static bool matches(const Space *space, size_t index, const Draft *draft,
                    const AxisValue *const *picked) {
    const Sweep *sweep = space->sweep;
    const Exception *exception = &sweep->exceptions.items[index];
    if (exception->variants.count &&
        !strings_contain(&exception->variants, draft->sweep_case.variant->name))
        return false;
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        const AxisValue *candidates[] = {
            picked[axis], (int)axis == sweep->scaling.grown_axis ? NULL : draft->values[axis]};
        bool named = !exception->values[axis].count;
        for (size_t i = 0; i < COUNT_OF(candidates) && !named; i++)
            named = candidates[i] &&
                    hash_index_get(&space->excepted,
                                   exception_digest(sweep, index, axis, candidates[i]));
        if (!named)
            return false;
    }
    return true;
}

/* The last exception that matches decides. */
static void choose_repeats(const Space *space, Draft *draft, const AxisValue *const *picked) {
    Case *sweep_case = &draft->sweep_case;
    sweep_case->repeats = sweep_case->variant->repeats;
    for (size_t i = space->sweep->exceptions.count; i-- > 0 && !sweep_case->excepted;) {
        sweep_case->excepted = matches(space, i, draft, picked);
        if (sweep_case->excepted)
            sweep_case->repeats = space->sweep->exceptions.items[i].repeats;
    }
    if (!sweep_case->repeats && sweep_case->excepted)
        draft->decided_by = choices_behind(space->sweep, space->excepted_axes);
}

/* The sweep's conditions have allowed the problem for the workers that chose it. They must also
 * allow the case that is really run on it. */
static bool follow(Space *space, const CaseGrid *grid, Draft *draft, bool *holds, Error *error) {
    for (size_t axis = 0; axis < space->sweep->axes.count; axis++)
        if (set_has(grid->followed, axis))
            draft->values[axis] = grid->own[axis];
    forget_derived(space, draft);
    draft->sweep_case.ungrown = NULL;
    return test(space, NULL, draft, holds, error);
}

bool draft_of_point(Space *space, const Point *point, Draft *draft, Error *error) {
    const Sweep *sweep = space->sweep;
    const CaseGrid *grid = point->grid;
    const AxisValue *picked[MAX_AXES] = {0};
    draft_begin(draft, grid->variant);
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        picked[axis] = draft->values[axis] =
            grid->lists[axis].count ? grid->lists[axis].items[point->choice[axis]] : NULL;
    if (grid->grows) {
        draft->sweep_case.ungrown = picked[sweep->scaling.grown_axis];
        if (!grow(space, draft, error))
            return false;
    }
    bool holds = true;
    if (!test(space, NULL, draft, &holds, error) ||
        (grid->followed && !follow(space, grid, draft, &holds, error)) ||
        !test(space, grid->variant, draft, &holds, error) ||
        (holds && !derive(space, draft, space->excepted_axes, error)))
        return false;
    if (holds)
        choose_repeats(space, draft, picked);
    return true;
}

/* Fifteen digits give 10 where the arithmetic gives 9.999999999999998. */
static const AxisValue *intern_derived(Sweep *sweep, size_t axis, AxisValue value) {
    char digits[32];
    if (!value.text && value.number != floor(value.number)) {
        snprintf(digits, sizeof digits, "%.15g", value.number);
        value.number = strtod(digits, NULL);
    }
    value.text =
        arena_string(&sweep->arena, value.text ? value.text : number_text(value.number).string);
    return sweep_intern_value(sweep, axis, value);
}

bool draft_add(Space *space, Draft *draft, Case **added, Error *error) {
    Sweep *sweep = space->sweep;
    if (!derive(space, draft, space->derived, error))
        return false;
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (set_has(space->derived, axis) && draft->values[axis])
            draft->values[axis] = intern_derived(sweep, axis, draft->derived[axis]);
    const AxisValue *workers = sweep->scaling.axis < 0 ? NULL : draft->values[sweep->scaling.axis];
    if (workers && !(workers->number > 0))
        return error_usage(error, "%s: scaling_axis: %s must be a number above 0, but is %.80s",
                           sweep_origin(sweep), sweep->axes.items[sweep->scaling.axis].name,
                           workers->text);
    *added = draft->sweep_case.unlisted ? sweep_copy_case(sweep, &draft->sweep_case)
                                        : sweep_add_case(sweep, &draft->sweep_case);
    return true;
}
