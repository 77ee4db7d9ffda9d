#include "config/axes.h"

#include "config/values.h"

#include <string.h>

bool axis_has_name(const Axis *axis, const char *name) {
    return string_equal(name, axis->name) || string_equal(name, axis->key) ||
           string_equal(name, axis->sides[0]) || string_equal(name, axis->sides[1]);
}

bool axes_append(Reader *reader, const cJSON *item, const Axis *axis) {
    Sweep *sweep = reader->sweep;
    if (sweep->axes.count == MAX_AXES)
        return reader_fail_at_key(
            reader, item, "too many axes: the limit is %d, with the 8 standard ones", MAX_AXES);
    list_push(&sweep->arena, &sweep->axes, *axis);
    return true;
}

/* A declared axis keeps its names if the config gives it values, or if a built-in variant has a
 * default for it. `threads` always does, because the harness acts on it. */
static bool is_claimed(const cJSON *config, const Axis *axis) {
    if (axis->role == AXIS_IS_THREADS || json_member(config, axis->key))
        return true;
    cJSON *variants = json_member(config, "variants");
    EACH_OF_ONE_OR_MANY (variant, variants)
        if (json_member(variant, "use") && json_member(json_member(variant, "defaults"), axis->key))
            return true;
    return false;
}

static void remove_axis(Sweep *sweep, Axis *axis) {
    sweep->axes.count--;
    memmove(axis, axis + 1, (size_t)(sweep->axes.items + sweep->axes.count - axis) * sizeof *axis);
}

/* Frees the item's key for use as the name of a new axis, if a declared axis can give way. */
static bool take_name(Reader *reader, const cJSON *config, const cJSON *item, bool derived) {
    LIST_EACH (axis, reader->sweep->axes) {
        if (!axis_has_name(axis, item->string))
            continue;
        if (!axis->declared)
            return reader_fail_at_key(reader, item, "this axis is under both \"%s\" and \"%s\"",
                                      axis->tuning ? "tuning" : "axes",
                                      derived ? "derive" : "tuning");
        if (is_claimed(config, axis))
            return reader_fail_at_key(
                reader, item,
                "a built-in axis that this sweep uses has this name: give \"%s\" at the top "
                "level, or choose another name",
                axis->key);
        remove_axis(reader->sweep, axis);
        break;
    }
    return check_new_name(reader, item, item->string);
}

bool axes_add_own(Reader *reader, const cJSON *config, const cJSON *item, Axis axis) {
    axis.name = axis.key = arena_string(&reader->sweep->arena, item->string);
    axis.most = 0x1p53;
    return take_name(reader, config, item, axis.formula.text != NULL) &&
           axes_append(reader, item, &axis);
}

static bool add_own_axes(Reader *reader, const cJSON *config, bool tuning) {
    const cJSON *object = json_member(config, tuning ? "tuning" : "axes");
    if (object && !cJSON_IsObject(object))
        return reader_expected(reader, object, "an object such as {\"n\": [100, 200]}");
    for (const cJSON *item = object ? object->child : NULL; item; item = item->next)
        if (!axes_add_own(reader, config, item, (Axis){.tuning = tuning}))
            return false;
    return true;
}

static void put_problem_axes_first(Sweep *sweep) {
    int positions[MAX_AXES];
    size_t count = 0;
    for (int tuning = 0; tuning <= 1; tuning++)
        for (size_t i = 0; i < sweep->axes.count; i++)
            if (sweep->axes.items[i].tuning == tuning)
                positions[count++] = (int)i;
    sweep_arrange_axes(sweep, positions, count);
}

/* The item of the config that holds the axis's values, or NULL. */
static cJSON *axis_item(const cJSON *config, const Axis *axis) {
    if (!axis->declared)
        config = json_member(config, axis->tuning ? "tuning" : "axes");
    return json_member(config, axis->key);
}

bool axes_read(Reader *reader, cJSON *config) {
    if (!add_own_axes(reader, config, false) || !add_own_axes(reader, config, true))
        return false;
    put_problem_axes_first(reader->sweep);
    LIST_EACH (axis, reader->sweep->axes) {
        cJSON *item = axis_item(config, axis);
        if (item && !values_read(reader, item, axis, &axis->given))
            return false;
    }
    return true;
}

/* Returns -1 if there is no such axis, and `known` then has the keys of all of them. */
static int find_axis(Sweep *sweep, const char *name, Strings *known) {
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const Axis *axis = &sweep->axes.items[i];
        if (string_equal(name, axis->key) || string_equal(name, axis->name))
            return (int)i;
        list_push(&sweep->arena, known, axis->key);
    }
    return -1;
}

bool read_axis_name(Reader *reader, const cJSON *item, int *axis) {
    if (!cJSON_IsString(item))
        return reader_expected(reader, item, "the name of an axis");
    Strings known = {0};
    *axis = find_axis(reader->sweep, item->valuestring, &known);
    return *axis >= 0 || reader_unknown(reader, item, "or unused axis", item->valuestring, &known);
}

bool axes_read_by_key(Reader *reader, cJSON *object, const char *const *other_keys,
                      GivenValues *lists) {
    if (!cJSON_IsObject(object))
        return reader_expected(reader, object, "an object in { }");
    for (cJSON *item = object->child; item; item = item->next) {
        Strings known = {0};
        for (const char *const *key = other_keys; *key; key++)
            list_push(&reader->sweep->arena, &known, *key);
        if (strings_contain(&known, item->string))
            continue;
        int axis = find_axis(reader->sweep, item->string, &known);
        if (axis < 0)
            return reader_unknown(reader, item, "key or unused axis", item->string, &known);
        if (!values_read(reader, item, &reader->sweep->axes.items[axis], &lists[axis]))
            return false;
    }
    return true;
}

void axes_drop_unused(Reader *reader, const cJSON *config) {
    Sweep *sweep = reader->sweep;
    uint32_t used = 0;
    LIST_EACH (variant, sweep->variants)
        used |= (*variant)->axes;
    int kept[MAX_AXES];
    size_t count = 0;
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const Axis *axis = &sweep->axes.items[i];
        if (set_has(used, i))
            kept[count++] = (int)i;
        else if (axis->given.count)
            reader_warn(reader, axis_item(config, axis),
                        arena_printf(&sweep->arena,
                                     "no variant mentions {%s}, so this axis is not swept",
                                     axis->name));
    }
    sweep_arrange_axes(sweep, kept, count);
}
