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
             "variant \"%s\" does not mention {%s} and the baseline does, so it gets no speedup",
             variant->name, name);
}

void space_warn(Space *space) {
    Sweep *sweep = space->sweep;
    for (size_t axis = 0; axis < sweep->axes.count && sweep->exceptions.count; axis++)
        warn_of_idle_exceptions(space, axis);
    LIST_EACH (variant, sweep->variants)
        warn_of_other_problem(sweep, *variant);
}
