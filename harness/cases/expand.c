#include "cases/expand.h"

#include "cases/cases.h"
#include "config/axes.h"

#include <limits.h>
#include <math.h>
#include <string.h>

typedef struct {
    Sweep *sweep;
    int cores, cpus;
    AxisValues given[MAX_AXES]; /* resolved */
    HashIndex values, problems, cases;
    HashIndex excepted; /* an entry for each exception, axis and value that it names */
    Error *error;
} Expansion;

static Hash value_digest(size_t axis, const char *text) {
    return hash_string(axis + 1, text);
}

/* The one object for this value. It joins Axis.values only when a case uses it. */
static AxisValue *intern(Expansion *state, size_t axis, AxisValue value) {
    Hash digest = value_digest(axis, value.text);
    AxisValue *known = hash_index_get(&state->values, digest);
    if (known)
        return known;
    known = arena_new(&state->sweep->arena, AxisValue);
    *known = value;
    known->position = state->values.count;
    hash_index_set(&state->values, digest, known);
    return known;
}

/* Resolves "cores" and "max" and drops repeats, after `first` if that is not NULL. */
static AxisValues resolve(Expansion *state, size_t axis, const AxisValues *given,
                          AxisValue *first) {
    Arena *arena = &state->sweep->arena;
    AxisValues resolved = {0};
    HashIndex seen = {0};
    for (size_t i = first ? 0 : 1; i <= given->count; i++) {
        AxisValue value = i ? *given->items[i - 1] : *first;
        if (state->sweep->axes.items[axis].role == AXIS_IS_THREADS && value.y) {
            int bound = value.y == THREADS_CORES ? state->cores : state->cpus;
            if (value.number > bound)
                continue;
            value = axis_number(arena, isnan(value.number) ? bound : value.number);
        }
        AxisValue *unique = intern(state, axis, value);
        Hash digest = value_digest(axis, value.text);
        if (!hash_index_get(&seen, digest))
            list_push(arena, &resolved, unique);
        hash_index_set(&seen, digest, unique);
    }
    hash_index_release(&seen);
    return resolved;
}

static Hash exception_digest(size_t exception, size_t axis, const AxisValue *value) {
    return hash_word(value_digest(axis, value->text), exception);
}

static void resolve_all(Expansion *state) {
    Sweep *sweep = state->sweep;
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        state->given[axis] = resolve(state, axis, &sweep->axes.items[axis].given, NULL);
    for (size_t i = 0; i < sweep->exceptions.count; i++) {
        for (size_t axis = 0; axis < sweep->axes.count; axis++) {
            AxisValues named = resolve(state, axis, &sweep->exceptions.items[i].values[axis], NULL);
            LIST_EACH (value, named)
                hash_index_set(&state->excepted, exception_digest(i, axis, *value), *value);
        }
    }
}

static AxisValues values_for(Expansion *state, const Variant *variant, size_t axis) {
    const Axis *declared = &state->sweep->axes.items[axis];
    const AxisValues *given = declared->given.count ? &declared->given : &variant->defaults[axis];
    if (variant->limit &&
        declared->role == AXIS_IS_THREADS) { /* serial variants need the limit of one */
        AxisValue one = axis_number(&state->sweep->arena, 1);
        return resolve(state, axis, given, &one);
    }
    return declared->given.count ? state->given[axis] : resolve(state, axis, given, NULL);
}

/* The last exception that matches, or NULL. */
static const Exception *exception_for(const Expansion *state, const Variant *variant,
                                      const AxisValue **values) {
    const Sweep *sweep = state->sweep;
    for (size_t i = sweep->exceptions.count; i-- > 0;) {
        const Exception *exception = &sweep->exceptions.items[i];
        bool matches =
            !exception->variants.count || strings_contain(&exception->variants, variant->name);
        for (size_t axis = 0; axis < sweep->axes.count && matches; axis++)
            if (exception->values[axis].count)
                matches = values[axis] &&
                          hash_index_get(&state->excepted, exception_digest(i, axis, values[axis]));
        if (matches)
            return exception;
    }
    return NULL;
}

static const AxisValue **copy_values(Sweep *sweep, const AxisValue **values, uint32_t mask) {
    const AxisValue **copy = arena_array(&sweep->arena, sweep->axes.count, sizeof *copy);
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        copy[axis] = mask >> axis & 1 ? values[axis] : NULL;
    return copy;
}

static const Problem *intern_problem(Expansion *state, const AxisValue **values) {
    Sweep *sweep = state->sweep;
    uint32_t mask = axes_of_problem(sweep);
    Hash digest = values_digest(sweep, values, mask);
    Problem *problem = hash_index_get(&state->problems, digest);
    if (!problem) {
        problem = arena_new(&sweep->arena, Problem);
        problem->values = copy_values(sweep, values, mask);
        list_push(&sweep->arena, &sweep->problems, problem);
        hash_index_set(&state->problems, digest, problem);
    }
    return problem;
}

static void add_case(Expansion *state, const Variant *variant, const AxisValue **values,
                     const Exception *exception, const AxisValue *ungrown) {
    Sweep *sweep = state->sweep;
    int repeats = exception ? exception->repeats : variant->repeats;
    Hash identity = hash_string(values_digest(sweep, values, variant->axes), variant->name);
    if (!repeats || hash_index_get(&state->cases, identity))
        return;
    hash_index_set(&state->cases, identity, state);
    Case sweep_case = {
        .variant = variant, .ungrown = ungrown, .repeats = repeats, .identity = identity};
    sweep_case.excepted = exception != NULL;
    sweep_case.values = copy_values(sweep, values, variant->axes);
    sweep_case.problem = intern_problem(state, sweep_case.values);
    list_push(NULL, &sweep->cases, sweep_case);
}

/* A resolution grows by rows alone, so that its pixels multiply exactly. */
static const AxisValue *grow(Expansion *state, const AxisValue *value, double workers) {
    Sweep *sweep = state->sweep;
    const Axis *axis = &sweep->axes.items[sweep->grown_axis];
    bool rows = axis->type == AXIS_PAIR;
    double start = rows ? value->y : value->number;
    double grown = start * pow(workers, 1 / sweep->growth_power);
    if (start == floor(start))
        grown = fmax(1, round(grown));
    if (grown > (axis->most ? axis->most : 9e15)) {
        error_format(state->error, ERROR_USAGE, "%s: %s: %s is too large to grow %g times",
                     sweep->path ? sweep->path : sweep->name, axis->key, value->text, workers);
        return NULL;
    }
    return intern(state, (size_t)sweep->grown_axis,
                  rows ? axis_pair(&sweep->arena, value->x, (int)grown)
                       : axis_number(&sweep->arena, grown));
}

/* One variant's share of the cases: every combination of `lists`. */
typedef struct {
    const Variant *variant;
    AxisValues lists[MAX_AXES];
    /* In weak scaling the scaling axis may only choose the problem. The case then has `fixed` on
     * that axis, which is NULL if the variant does not use it. */
    bool follows;
    const AxisValue *fixed;
} Product;

static bool add_combination(Expansion *state, const Product *product, const size_t *chosen) {
    Sweep *sweep = state->sweep;
    const AxisValue *values[MAX_AXES] = {0}, *ungrown = NULL;
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        values[axis] = product->lists[axis].count ? product->lists[axis].items[chosen[axis]] : NULL;
    const Exception *exception = exception_for(state, product->variant, values);
    if (sweep->weak && values[sweep->grown_axis] && values[sweep->scaling_axis]) {
        ungrown = values[sweep->grown_axis];
        values[sweep->grown_axis] = grow(state, ungrown, values[sweep->scaling_axis]->number);
        if (!values[sweep->grown_axis])
            return false;
    }
    if (product->follows)
        values[sweep->scaling_axis] = product->fixed;
    add_case(state, product->variant, values, exception, product->follows ? NULL : ungrown);
    return true;
}

static bool add_product(Expansion *state, const Product *product) {
    size_t chosen[MAX_AXES] = {0};
    for (;;) {
        if (!add_combination(state, product, chosen))
            return false;
        size_t axis = state->sweep->axes.count;
        while (axis > 0 && ++chosen[axis - 1] >= product->lists[axis - 1].count)
            chosen[--axis] = 0;
        if (axis == 0)
            return true;
    }
}

typedef LIST(Product) Products;

static void add_products(Expansion *state, const Variant *variant, Products *products) {
    Sweep *sweep = state->sweep;
    Product product = {.variant = variant};
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (variant_uses(variant, (int)axis))
            product.lists[axis] = values_for(state, variant, axis);
    bool grows = sweep->weak && variant_uses(variant, sweep->grown_axis);
    bool scales = variant_uses(variant, sweep->scaling_axis);
    if (!grows || scales)
        list_push(NULL, products, product);
    if (!grows || (scales && variant != sweep->baseline))
        return;
    /* The baseline, and whatever cannot scale, is needed on every grown problem. */
    AxisValues *workers = &product.lists[sweep->scaling_axis];
    product.follows = true;
    product.fixed = workers->count ? workers->items[0] : NULL;
    LIST_EACH (other, sweep->variants)
        if (!workers->count && variant_uses(*other, sweep->scaling_axis))
            *workers = values_for(state, *other, (size_t)sweep->scaling_axis);
    list_push(NULL, products, product);
}

static bool add_cases(Expansion *state) {
    Sweep *sweep = state->sweep;
    const char *where = sweep->path ? sweep->path : sweep->name;
    Products products = {0};
    LIST_EACH (variant, sweep->variants)
        add_products(state, *variant, &products);
    double total = 0;
    LIST_EACH (product, products) {
        double count = 1;
        for (size_t axis = 0; axis < sweep->axes.count; axis++)
            count *= fmax(1, (double)product->lists[axis].count);
        total += count;
    }
    bool ok = total <= MAX_CASES ||
              error_usage(state->error, "%s: the axes multiply to %.15g cases; the limit is %d",
                          where, total, MAX_CASES);
    LIST_EACH (product, products)
        ok = ok && add_product(state, product);
    free(products.items);
    return ok && (sweep->cases.count ||
                  error_usage(state->error, "%s: exceptions: they leave no case to run", where));
}

/* Axes that are not used sort last. */
static int compare_values(const AxisValue **a, const AxisValue **b, size_t count) {
    for (size_t axis = 0; axis < count; axis++)
        if (a[axis] != b[axis])
            return !b[axis] || (a[axis] && a[axis]->position < b[axis]->position) ? -1 : 1;
    return 0;
}

static int compare_problems(const void *a, const void *b, void *sweep) {
    return compare_values((*(Problem *const *)a)->values, (*(Problem *const *)b)->values,
                          ((Sweep *)sweep)->axes.count);
}

static int compare_cases(const void *left, const void *right, void *sweep) {
    const Case *a = left, *b = right;
    if (a->problem != b->problem)
        return a->problem->position < b->problem->position ? -1 : 1;
    if (a->variant != b->variant)
        return a->variant->position < b->variant->position ? -1 : 1;
    return compare_values(a->values, b->values, ((Sweep *)sweep)->axes.count);
}

static int compare_positions(const void *a, const void *b) {
    return (*(AxisValue *const *)a)->position < (*(AxisValue *const *)b)->position ? -1 : 1;
}

/* Until now a value's position was its turn among all values, which follows the config's order. */
static void list_used_values(Expansion *state) {
    Sweep *sweep = state->sweep;
    bool *listed = memory_zeroed(state->values.count, sizeof *listed);
    SWEEP_EACH_CASE (sweep_case, sweep) {
        for (size_t axis = 0; axis < sweep->axes.count; axis++) {
            const AxisValue *value = sweep_case->values[axis];
            if (value && !listed[value->position]) {
                listed[value->position] = true;
                list_push(&sweep->arena, &sweep->axes.items[axis].values, (AxisValue *)value);
            }
        }
    }
    free(listed);
    LIST_EACH (axis, sweep->axes) {
        if (axis->values.count)
            qsort(axis->values.items, axis->values.count, sizeof *axis->values.items,
                  compare_positions);
        for (size_t i = 0; i < axis->values.count; i++)
            axis->values.items[i]->position = i;
    }
}

static void put_in_order(Sweep *sweep) {
    qsort_r(sweep->problems.items, sweep->problems.count, sizeof(Problem *), compare_problems,
            sweep);
    for (size_t i = 0; i < sweep->problems.count; i++)
        sweep->problems.items[i]->position = i;
    qsort_r(sweep->cases.items, sweep->cases.count, sizeof(Case), compare_cases, sweep);
    for (size_t i = 0; i < sweep->cases.count; i++)
        sweep->cases.items[i].position = i;
}

/* The baseline's earliest tuning that the exceptions leave anywhere, as a digest. */
static Hash baseline_tuning(const Sweep *sweep) {
    size_t from = (size_t)__builtin_popcount(axes_of_problem(sweep));
    const Case *first = NULL;
    SWEEP_EACH_CASE (sweep_case, sweep)
        if (sweep_case->variant == sweep->baseline &&
            (!first || compare_values(sweep_case->values + from, first->values + from,
                                      sweep->axes.count - from) < 0))
            first = sweep_case;
    return first ? values_digest(sweep, first->values, axes_of_tuning(sweep)) : 0;
}

/* A case that has more problem axes than the baseline is held against the baseline's coarser one.
 * A problem without the baseline's tuning has none: another would change what speedup means. */
static void link_baselines(Sweep *sweep) {
    uint32_t mask = sweep->baseline->axes & axes_of_problem(sweep);
    HashIndex by_problem = {0};
    Hash tuning = baseline_tuning(sweep);
    SWEEP_EACH_CASE (sweep_case, sweep)
        if (sweep_case->variant == sweep->baseline &&
            values_digest(sweep, sweep_case->values, axes_of_tuning(sweep)) == tuning)
            hash_index_set(&by_problem, values_digest(sweep, sweep_case->values, mask), sweep_case);
    SWEEP_EACH_CASE (sweep_case, sweep)
        if (!sweep_case->variant->limit)
            sweep_case->baseline =
                hash_index_get(&by_problem, values_digest(sweep, sweep_case->values, mask));
    hash_index_release(&by_problem);
}

/* A misspelt value would quietly leave the slow cases in. */
static void warn_of_strange_exceptions(Expansion *state) {
    Sweep *sweep = state->sweep;
    for (size_t axis = 0; axis < sweep->axes.count && sweep->exceptions.count; axis++) {
        HashIndex given = {0};
        LIST_EACH (value, state->given[axis])
            hash_index_set(&given, value_digest(axis, (*value)->text), *value);
        LIST_EACH (exception, sweep->exceptions) {
            AxisValues named = resolve(state, axis, &exception->values[axis], NULL);
            bool any = false;
            LIST_EACH (value, named)
                any = any || hash_index_get(&given, value_digest(axis, (*value)->text));
            if (given.count && named.count && !any)
                list_push(
                    &sweep->arena, &sweep->warnings,
                    arena_printf(&sweep->arena,
                                 "warning: exception %td matches no case: %s is not among the %s",
                                 exception - sweep->exceptions.items + 1, named.items[0]->text,
                                 sweep->axes.items[axis].key));
        }
        hash_index_release(&given);
    }
}

static void warn_of_other_problems(Sweep *sweep) {
    LIST_EACH (variant, sweep->variants) {
        uint32_t differing = ((*variant)->axes ^ sweep->baseline->axes) & axes_of_problem(sweep);
        if (!differing || (*variant)->limit)
            continue;
        int axis = __builtin_ctz(differing);
        bool lacks = !variant_uses(*variant, axis);
        const char *warning = arena_printf(
            &sweep->arena, "warning: variant \"%s\" %s {%s} and the baseline %s, so %s",
            (*variant)->name, lacks ? "does not mention" : "mentions", sweep->axes.items[axis].name,
            lacks ? "does" : "does not",
            lacks ? "it gets no speedup" : "make sure that they solve the same problem");
        list_push(&sweep->arena, &sweep->warnings, warning);
    }
}

bool sweep_expand(Sweep *sweep, int cores, int cpus, Error *error) {
    Expansion state = {.sweep = sweep, .cores = cores, .cpus = cpus, .error = error};
    resolve_all(&state);
    bool ok = add_cases(&state);
    if (ok) {
        warn_of_strange_exceptions(&state);
        list_used_values(&state);
        put_in_order(sweep);
        link_baselines(sweep);
        warn_of_other_problems(sweep);
    }
    hash_index_release(&state.values);
    hash_index_release(&state.problems);
    hash_index_release(&state.cases);
    hash_index_release(&state.excepted);
    return ok;
}
