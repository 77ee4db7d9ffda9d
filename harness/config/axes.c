#include "config/axes.h"

#include "config/values.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_THREADS = 65536 };
enum { BUILTIN_AXES = 8 };

static const Axis builtin_axes[BUILTIN_AXES] = {
    {"resolution", "resolutions", AXIS_PAIR, AXIS_IS_SIZE, .declared = true,
     .label = "Resolution (pixels)", .quantity = "pixels", .most = INT_MAX,
     .sides = {"width", "height"}, .square = true},
    {"iterations", "iterations", AXIS_COUNT, .declared = true, .label = "Iterations",
     .most = INT_MAX},
    {"region", "regions", AXIS_BOX, .declared = true, .label = "Region", .quiet = true},
    {"size", "sizes", AXIS_COUNT, AXIS_IS_SIZE, .declared = true, .label = "Size (elements)",
     .most = 0x1p53},
    {"threads", "threads", AXIS_COUNT, AXIS_IS_THREADS, .tuning = true, .declared = true,
     .label = "Threads", .most = MAX_THREADS},
    {"schedule", "schedules", AXIS_CHOICE, .tuning = true, .declared = true, .label = "Schedule",
     .choices = {(const char *[]){"static", "dynamic", "guided"}, 3, 3}, .chunked = true},
    {"block_size", "block_sizes", AXIS_PAIR, .tuning = true, .declared = true,
     .label = "Block size (threads)", .sides = {"block_x", "block_y"}},
    {"grid_size", "grid_sizes", AXIS_PAIR, .tuning = true, .declared = true,
     .label = "Grid size (blocks)", .sides = {"grid_x", "grid_y"}},
};

const char *axis_builtin_key(const char *name) {
    for (const Axis *axis = builtin_axes; axis < builtin_axes + BUILTIN_AXES; axis++)
        if (string_equal(name, axis->name) || string_equal(name, axis->key))
            return axis->key;
    return NULL;
}

bool name_is_reserved(const char *name) {
    static const char *const reserved[] = {
        "width",       "height",     "block_x",   "block_y",  "grid_x",         "grid_y",
        "config_dir",  "build_dir",  "variant",   "variants", "repeats",        "run",
        "round",       "status",     "exit_code", "wall_s",   "e2e_s",          "kernel_s",
        "setup_s",     "h2d_s",      "d2h_s",     "write_s",  "user_s",         "sys_s",
        "max_rss_kib", "checksum",   "flags",     "samples",  "kernel_speedup", "e2e_speedup",
        "efficiency",  "karp_flatt", "verified",  "reason"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        const char *rest = string_starts_with(name, reserved[i]) ? name + strlen(reserved[i]) : "?";
        if (!*rest ||
            (strchr(reserved[i], '_') && (string_equal(rest, "_lo") || string_equal(rest, "_hi"))))
            return true;
    }
    return axis_builtin_key(name) != NULL;
}

bool name_is_identifier(const char *name) {
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    return length && length <= 64 && !name[length] && !isdigit((unsigned char)name[0]);
}

static bool declare_user_axes(Reader *reader, const cJSON *object, bool tuning) {
    Sweep *sweep = reader->sweep;
    if (object && !cJSON_IsObject(object))
        return reader_expected(reader, object, "an object such as {\"n\": [100, 200]}");
    for (const cJSON *item = object ? object->child : NULL; item; item = item->next) {
        const char *name = arena_string(&sweep->arena, item->string);
        size_t user_axes = 0;
        LIST_EACH (axis, sweep->axes) {
            user_axes += !axis->declared;
            if (!axis->declared && string_equal(axis->name, name))
                return reader_fail_at_key(reader, item,
                                          "this axis is under both \"axes\" and \"tuning\"");
        }
        if (axis_builtin_key(name))
            return reader_fail_at_key(
                reader, item,
                "this axis is built in: give \"%s\" at the top level, or choose another name",
                axis_builtin_key(name));
        if (name_is_reserved(name))
            return reader_fail_at_key(reader, item,
                                      "a placeholder or CSV column has this name; choose another");
        if (!name_is_identifier(name))
            return reader_fail_at_key(reader, item,
                                      "expected a name of at most 64 letters, digits and _");
        if (user_axes == MAX_AXES - BUILTIN_AXES)
            return reader_fail_at_key(reader, item, "too many axes: the limit is %d",
                                      MAX_AXES - BUILTIN_AXES);
        list_push(&sweep->arena, &sweep->axes,
                  (Axis){.name = name, .key = name, .most = 0x1p53, .tuning = tuning});
    }
    return true;
}

cJSON *axis_item(const cJSON *config, const Axis *axis) {
    if (!axis->declared)
        config = json_member(config, axis->tuning ? "tuning" : "axes");
    return json_member(config, axis->key);
}

bool axes_read(Reader *reader, cJSON *config) {
    Sweep *sweep = reader->sweep;
    for (int tuning = 0; tuning <= 1; tuning++) {
        for (const Axis *axis = builtin_axes; axis < builtin_axes + BUILTIN_AXES; axis++)
            if (axis->tuning == tuning)
                list_push(&sweep->arena, &sweep->axes, *axis);
        if (!declare_user_axes(reader, json_member(config, tuning ? "tuning" : "axes"), tuning))
            return false;
    }
    LIST_EACH (axis, sweep->axes) {
        cJSON *item = axis_item(config, axis);
        if (item && !values_read(reader, item, axis, &axis->given))
            return false;
    }
    return true;
}

/* On failure `known` has gained the names that would have done. */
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
        if (used >> i & 1)
            kept[count++] = (int)i;
        else if (axis->given.count)
            reader_warn(reader, axis_item(config, axis),
                        arena_printf(&sweep->arena,
                                     "no variant mentions {%s}, so this axis is not swept",
                                     axis->name));
    }
    sweep_arrange_axes(sweep, kept, count);
}
