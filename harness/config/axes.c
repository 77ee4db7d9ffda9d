/* The axes of a config: the user's own beside the declared ones, and their values. */
#include "config/parts.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { GOOD_DIGITS = 12 };

/* The count of CPUs that the item names, if the axis takes one. */
static CpuCount cpu_count_named(const Axis *axis, const cJSON *item) {
    const char *word = axis->role == AXIS_IS_THREADS ? cJSON_GetStringValue(item) : NULL;
    return string_equal(word, "cores") ? CPUS_PHYSICAL
           : string_equal(word, "max") ? CPUS_LOGICAL
                                       : CPUS_NONE;
}

static bool read_box(Reader *reader, const cJSON *item, const Axis *axis, AxisValue *value) {
    Arena *arena = &reader->sweep->arena;
    if (!cJSON_IsArray(item) || cJSON_GetArraySize(item) != 4)
        return reader_expected(reader, item, "[xmin, xmax, ymin, ymax]");
    Strings edges = {0};
    for (const cJSON *edge = item->child; edge; edge = edge->next) {
        double number;
        if (!scalar_number(edge, &number))
            return reader_expected(reader, edge, "a number");
        list_push(arena, &edges, axis_number(arena, number).text);
    }
    return axis_parse(arena, axis, strings_joined(arena, &edges, ","), value) ||
           reader_fail(reader, item, "expected %s", axis_expectation(arena, axis));
}

static bool read_value(Reader *reader, const cJSON *item, const Axis *axis, AxisValue *value) {
    Arena *arena = &reader->sweep->arena;
    if (axis->type == AXIS_BOX)
        return read_box(reader, item, axis, value);
    const char *text = scalar_text(reader, item);
    if (text && axis_parse(arena, axis, text, value))
        return axis->type != AXIS_ANY || check_digits_kept(reader, item);
    if (text && axis->type == AXIS_CHOICE) {
        const char *word = arena_copy(arena, text, strcspn(text, axis->chunked ? "," : ""));
        if (!strings_contain(&axis->choices, word))
            return reader_unknown(reader, item, "value", word, &axis->choices);
    }
    return reader_expected(reader, item, axis_expectation(arena, axis));
}

static bool claim_room(Reader *reader, const cJSON *item, double count) {
    if (count + (double)reader->axis_values > MAX_CASES + 1000.0)
        return reader_fail(reader, item, "too many values: the limit is %d cases", MAX_CASES);
    reader->axis_values += (size_t)count;
    return true;
}

static bool add_value(Reader *reader, const cJSON *item, const Axis *axis, GivenValues *values) {
    GivenValue given = {.value = {.text = "", .number = NAN},
                        .stands_for = cpu_count_named(axis, item)};
    if (!claim_room(reader, item, 1) ||
        (!given.stands_for && !read_value(reader, item, axis, &given.value)))
        return false;
    list_push(&reader->sweep->arena, values, given);
    return true;
}

typedef struct {
    double from, to;
    bool multiplies;
    double step, times; /* only one of them applies */
    CpuCount ends_at;   /* if this is set, `to` is the axis's largest count */
} Range;

static bool read_range(Reader *reader, cJSON *item, const Axis *axis, Range *range) {
    static const Setting table[] = {{"from", read_number, offsetof(Range, from)},
                                    {"to", NULL, 0},
                                    {"step", read_number, offsetof(Range, step)},
                                    {"times", read_number, offsetof(Range, times)},
                                    {0}};
    cJSON *to = json_member(item, "to"), *step = json_member(item, "step");
    *range = (Range){.to = axis->most,
                     .multiplies = json_member(item, "times") != NULL,
                     .step = 1,
                     .ends_at = cpu_count_named(axis, to)};
    if (!settings_read(reader, item, table, range) ||
        (to && !range->ends_at && !read_number(reader, to, &range->to)))
        return false;
    if (!json_member(item, "from") || !to || range->from > range->to)
        return reader_fail(reader, item, "a range needs \"from\" and a \"to\" that is not smaller");
    if (step && range->multiplies)
        return reader_fail(reader, item, "a range takes \"step\" or \"times\", not both");
    if (range->step <= 0)
        return reader_expected(reader, step, "a number above 0");
    if (range->multiplies && (range->times <= 1 || range->from <= 0))
        return reader_fail(reader, item, "\"times\" must be above 1, and \"from\" above 0");
    return true;
}

/* Rounds a range's value, so that it is 0.3 and not 0.30000000000000004. A sum that began below
 * zero has lost digits, so the size of the start says how many are kept. */
static double range_value(const Range *range, int index) {
    double number = range->multiplies ? range->from * pow(range->times, index)
                                      : range->from + index * range->step;
    if (number == floor(number))
        return number;
    double lost = fmax(0, floor(log10(fabs(range->from))) - floor(log10(fabs(number))));
    if (lost >= GOOD_DIGITS)
        return 0;
    char rounded[32];
    snprintf(rounded, sizeof rounded, "%.*g", GOOD_DIGITS - (int)lost, number);
    return strtod(rounded, NULL);
}

static bool add_range(Reader *reader, cJSON *item, const Axis *axis, GivenValues *values) {
    Arena *arena = &reader->sweep->arena;
    Range range;
    if (!read_range(reader, item, axis, &range))
        return false;
    double steps = range.multiplies ? log(range.to / range.from) / log(range.times)
                                    : (range.to - range.from) / range.step;
    double count = floor(steps + 1e-9) + 1;
    if (!claim_room(reader, item, count))
        return false;
    for (int i = 0; i < (int)count; i++) {
        double number = range_value(&range, i);
        ShortText text = number_text(number);
        GivenValue given = {.at_most = range.ends_at};
        if (axis->type == AXIS_ANY && fabs(number) >= 0x1p53)
            return reader_fail(reader, item, "a number this large would lose digits");
        if (!axis_parse(arena, axis, text.string, &given.value))
            return reader_fail(reader, item, "expected %s, found %s", axis_expectation(arena, axis),
                               text.string);
        list_push(arena, values, given);
    }
    return !range.ends_at || add_value(reader, json_member(item, "to"), axis, values);
}

static bool read_member(Reader *reader, cJSON *item, LinkedValues *members) {
    Arena *arena = &reader->sweep->arena;
    LinkedValue member = {.name = arena_string(arena, item->string)};
    if (!check_identifier(reader, item, member.name) ||
        !read_any_text(reader, item, &member.value.text))
        return false;
    if (!number_parse(member.value.text, &member.value.number))
        member.value.number = NAN;
    list_push(arena, members, member);
    return true;
}

/* The value is the object's "name", and all its members are linked to that. */
static bool add_linked(Reader *reader, cJSON *item, const Axis *axis, const HashIndex *earlier,
                       GivenValues *values) {
    LinkedValues *members = arena_new(&reader->sweep->arena, LinkedValues);
    GivenValue given = {0};
    if (!claim_room(reader, item, 1) ||
        !read_value(reader, json_member(item, "name"), axis, &given.value))
        return false;
    for (cJSON *member = item->child; member; member = member->next)
        if (!read_member(reader, member, members))
            return false;
    if (hash_index_get(earlier, hash_string(0, given.value.text)))
        return reader_fail(reader, json_member(item, "name"), "two values are named \"%.80s\"",
                           given.value.text);
    given.value.linked = members;
    list_push(&reader->sweep->arena, values, given);
    return true;
}

/* A member of `model` that `item` lacks, or NULL. */
static const char *lacking_member(const cJSON *item, const cJSON *model) {
    for (const cJSON *member = json_member(model, "name") ? model->child : NULL; member;
         member = member->next)
        if (!json_member(item, member->string))
            return member->string;
    return NULL;
}

/* A placeholder such as {job.steps} has to mean something for every value of its axis. */
static bool check_same_members(Reader *reader, const cJSON *item, const cJSON *first) {
    const char *lacking = lacking_member(item, first);
    if (!lacking) {
        lacking = lacking_member(first, item);
        item = first;
    }
    return !lacking || reader_fail(reader, item,
                                   "this value lacks the \"%.80s\" that another one has", lacking);
}

/* Appends one value, a range, an object with linked values, or a list of those. */
static bool values_read(Reader *reader, cJSON *item, const Axis *axis, GivenValues *values) {
    if (cJSON_IsArray(item) && !item->child)
        return reader_expected(reader, item, "at least one value");
    if (axis->type == AXIS_BOX && !cJSON_IsArray(item->child))
        return add_value(reader, item, axis, values);
    HashIndex texts SCOPED(hash_index_release) = {0};
    size_t indexed = 0;
    EACH_OF_ONE_OR_MANY (member, item) {
        for (; json_member(member, "name") && indexed < values->count; indexed++)
            hash_index_add(&texts, hash_string(0, values->items[indexed].value.text));
        bool ok = !cJSON_IsObject(member)       ? add_value(reader, member, axis, values)
                  : json_member(member, "name") ? add_linked(reader, member, axis, &texts, values)
                                                : add_range(reader, member, axis, values);
        if (!ok || (member != item && !check_same_members(reader, member, item->child)))
            return false;
    }
    return true;
}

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
        const Axis *last = &reader->sweep->axes.items[--reader->sweep->axes.count];
        memmove(axis, axis + 1, (size_t)(last - axis) * sizeof *axis);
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

static bool add_revision_axis(Reader *reader, cJSON *config) {
    Axis axis;
    return !json_member(config, "revisions") ||
           (revisions_read(reader, config, &axis) &&
            axes_append(reader, json_member(config, "revisions"), &axis));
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
    if (!add_own_axes(reader, config, false) || !add_own_axes(reader, config, true) ||
        !add_revision_axis(reader, config))
        return false;
    put_problem_axes_first(reader->sweep);
    LIST_EACH (axis, reader->sweep->axes) {
        cJSON *item = axis_item(config, axis);
        if (item && axis->role != AXIS_IS_REVISION &&
            !values_read(reader, item, axis, &axis->given))
            return false;
    }
    return true;
}

int axes_find(Sweep *sweep, const char *name, Strings *known) {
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
    *axis = axes_find(reader->sweep, item->valuestring, &known);
    return *axis >= 0 || reader_unknown(reader, item, "or unused axis", item->valuestring, &known);
}

bool axes_read_by_key(Reader *reader, cJSON *object, Strings other_keys, GivenValues *lists) {
    if (!cJSON_IsObject(object))
        return reader_expected(reader, object, "an object in { }");
    for (cJSON *item = object->child; item; item = item->next) {
        Strings known = other_keys;
        if (strings_contain(&known, item->string))
            continue;
        int axis = axes_find(reader->sweep, item->string, &known);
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
