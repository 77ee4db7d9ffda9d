#include "config/axes.h"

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
    {"schedule", "schedules", AXIS_CHOICE, .tuning = true, .declared = true, .label = "Schedule"},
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

AxisValue axis_pair(Arena *arena, int x, int y) {
    return (AxisValue){
        .text = arena_printf(arena, "%dx%d", x, y), .number = (double)x * y, .x = x, .y = y};
}

AxisValue axis_number(Arena *arena, double number) {
    return (AxisValue){.text = arena_string(arena, number_text(number).string), .number = number};
}

static bool is_count(double number, double most) {
    return number >= 1 && number <= most && number == floor(number);
}

/* "16x8" in any of its spellings, or one number. */
static bool parse_pair(Arena *arena, const char *text, bool square, AxisValue *value) {
    const char *cross = strpbrk(text, "xX");
    size_t cross_length = 1;
    if (!cross && (cross = strstr(text, "\u00D7")))
        cross_length = strlen("\u00D7");
    double x, y = 1;
    if (!number_parse(cross ? arena_copy(arena, text, (size_t)(cross - text)) : text, &x))
        return false;
    if (cross && !number_parse(cross + cross_length, &y))
        return false;
    if (!cross && square)
        y = x;
    if (!is_count(x, INT_MAX) || !is_count(y, INT_MAX))
        return false;
    *value = axis_pair(arena, (int)x, (int)y);
    return true;
}

static bool read_pair(Reader *reader, const cJSON *item, bool square, AxisValue *value) {
    const char *text = scalar_text(reader, item);
    return (text && parse_pair(&reader->sweep->arena, text, square, value)) ||
           reader_expected(reader, item,
                           square ? "a whole number from 1, or a size such as \"1920x1080\""
                                  : "a whole number from 1, or a shape such as \"16x16\"");
}

static bool read_region(Reader *reader, const cJSON *item, AxisValue *value) {
    static const char what[] = "[xmin, xmax, ymin, ymax]";
    if (!cJSON_IsArray(item) || cJSON_GetArraySize(item) != 4)
        return reader_expected(reader, item, what);
    double edges[4] = {0};
    const cJSON *edge = item->child;
    for (int i = 0; i < 4; i++, edge = edge->next)
        if (!scalar_number(edge, &edges[i]))
            return reader_expected(reader, edge, "a number");
    if (edges[0] >= edges[1] || edges[2] >= edges[3])
        return reader_fail(reader, item, "expected %s with each minimum below its maximum", what);
    *value = (AxisValue){.number = NAN};
    value->text = arena_printf(&reader->sweep->arena, "%s,%s,%s,%s", number_text(edges[0]).string,
                               number_text(edges[1]).string, number_text(edges[2]).string,
                               number_text(edges[3]).string);
    return true;
}

static int machine_bound(const cJSON *item) {
    const char *word = cJSON_GetStringValue(item);
    return string_equal(word, "cores") ? THREADS_CORES
           : string_equal(word, "max") ? THREADS_MAX
                                       : 0;
}

static bool read_counted(Reader *reader, const cJSON *item, const Axis *axis, AxisValue *value) {
    double number, most = axis->most;
    if (axis->role == AXIS_IS_THREADS && machine_bound(item)) {
        *value = (AxisValue){.text = "", .number = NAN, .y = machine_bound(item)};
        return true;
    }
    if (scalar_number(item, &number) && is_count(number, most)) {
        *value = axis_number(&reader->sweep->arena, number);
        return true;
    }
    return reader_expected(
        reader, item,
        arena_printf(&reader->sweep->arena, "a whole number from 1 to %.0f%s", most,
                     axis->role == AXIS_IS_THREADS ? ", \"cores\" or \"max\"" : ""));
}

static bool read_value(Reader *reader, const cJSON *item, const Axis *axis, AxisValue *value) {
    static const char *const schedules[] = {"static", "dynamic", "guided", NULL};
    int choice;
    *value = (AxisValue){.number = NAN};
    switch (axis->type) {
    case AXIS_PAIR:
        return read_pair(reader, item, axis->square, value);
    case AXIS_BOX:
        return read_region(reader, item, value);
    case AXIS_CHOICE:
        if (!read_choice(reader, item, schedules, &choice))
            return false;
        value->text = schedules[choice];
        return true;
    case AXIS_ANY:
        value->text = scalar_text(reader, item);
        if (!scalar_number(item, &value->number))
            value->number = NAN;
        return value->text ? check_digits_kept(reader, item)
                           : reader_expected(reader, item, "a number or text");
    default:
        return read_counted(reader, item, axis, value);
    }
}

static bool claim_values(Reader *reader, const cJSON *item, double count) {
    if (count + (double)reader->axis_values > MAX_CASES + 1000.0)
        return reader_fail(reader, item, "too many values: the limit is %d cases", MAX_CASES);
    reader->axis_values += (size_t)count;
    return true;
}

static AxisValue *add_value(Reader *reader, const cJSON *item, const Axis *axis,
                            AxisValues *values) {
    AxisValue *value = arena_new(&reader->sweep->arena, AxisValue);
    list_push(&reader->sweep->arena, values, value);
    return read_value(reader, item, axis, value) ? value : NULL;
}

typedef struct {
    double from, to, step, times;
} Range;

static bool read_range_number(Reader *reader, cJSON *item, void *field) {
    return scalar_number(item, field) || reader_expected(reader, item, "a number");
}

static bool read_range(Reader *reader, cJSON *item, bool open_ended, Range *range) {
    static const Setting table[] = {{"from", read_range_number, offsetof(Range, from)},
                                    {"to", NULL, 0},
                                    {"step", read_range_number, offsetof(Range, step)},
                                    {"times", read_range_number, offsetof(Range, times)},
                                    {0}};
    *range = (Range){NAN, open_ended ? MAX_THREADS : NAN, NAN, NAN};
    cJSON *to = json_member(item, "to");
    if (!settings_read(reader, item, table, range) ||
        (to && !open_ended && !read_range_number(reader, to, &range->to)))
        return false;
    if (isnan(range->from) || isnan(range->to) || range->from > range->to)
        return reader_fail(reader, item, "a range needs \"from\" and a \"to\" that is not smaller");
    if (!isnan(range->step) && !isnan(range->times))
        return reader_fail(reader, item, "a range takes \"step\" or \"times\", not both");
    if (range->step <= 0)
        return reader_expected(reader, json_member(item, "step"), "a number above 0");
    if (range->times <= 1 || (range->times > 1 && range->from <= 0))
        return reader_fail(reader, item, "\"times\" must be above 1, and \"from\" above 0");
    if (isnan(range->step))
        range->step = 1;
    return true;
}

static bool add_range(Reader *reader, cJSON *item, const Axis *axis, AxisValues *values) {
    int bound = axis->role == AXIS_IS_THREADS ? machine_bound(json_member(item, "to")) : 0;
    Range range;
    if (!read_range(reader, item, bound, &range))
        return false;
    bool geometric = !isnan(range.times);
    double span = geometric ? log(range.to / range.from) / log(range.times)
                            : (range.to - range.from) / range.step;
    double count = floor(span + 1e-9) + 1;
    if (!claim_values(reader, item, count))
        return false;
    for (int i = 0; i < (int)count; i++) {
        cJSON number = {.type = cJSON_Number, .valueint = item->valueint};
        number.valuedouble =
            geometric ? range.from * pow(range.times, i) : range.from + i * range.step;
        if (number.valuedouble != floor(number.valuedouble)) { /* 0.3, not 0.30000000000000004 */
            char rounded[32];
            snprintf(rounded, sizeof rounded, "%.12g", number.valuedouble);
            number.valuedouble = strtod(rounded, NULL);
        }
        AxisValue *value = add_value(reader, &number, axis, values);
        if (!value)
            return false;
        value->y = bound ? bound : value->y;
    }
    return !bound || add_value(reader, json_member(item, "to"), axis, values);
}

static bool read_values(Reader *reader, cJSON *item, const Axis *axis, AxisValues *values) {
    if (cJSON_IsArray(item) && !item->child)
        return reader_expected(reader, item, "at least one value");
    if (axis->type == AXIS_BOX && !cJSON_IsArray(item->child))
        return add_value(reader, item, axis, values);
    EACH_OF_ONE_OR_MANY (member, item) {
        bool ok = cJSON_IsObject(member)
                      ? add_range(reader, member, axis, values)
                      : claim_values(reader, member, 1) && add_value(reader, member, axis, values);
        if (!ok)
            return false;
    }
    return true;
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
        list_push(&sweep->arena, &sweep->axes, (Axis){.name = name, .key = name, .tuning = tuning});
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
        if (item && !read_values(reader, item, axis, &axis->given))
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
                      AxisValues *lists) {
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
        if (!read_values(reader, item, &reader->sweep->axes.items[axis], &lists[axis]))
            return false;
    }
    return true;
}

void axes_drop_unused(Reader *reader, const cJSON *config) {
    Sweep *sweep = reader->sweep;
    size_t kept = 0;
    for (size_t from = 0; from < sweep->axes.count; from++) {
        const Axis *axis = &sweep->axes.items[from];
        bool used = false;
        LIST_EACH (each, sweep->variants) {
            Variant *variant = *each;
            uint32_t bit = variant_uses(variant, (int)from);
            variant->axes = (variant->axes & ~(1u << from)) | bit << kept;
            variant->defaults[kept] = variant->defaults[from];
            used = used || bit;
        }
        if (used)
            sweep->axes.items[kept++] = *axis;
        else if (axis->given.count)
            reader_warn(reader, axis_item(config, axis),
                        arena_printf(&sweep->arena,
                                     "no variant mentions {%s}, so this axis is not swept",
                                     axis->name));
    }
    sweep->axes.count = kept;
}
